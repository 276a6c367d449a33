package names

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/kubesynth/kubesynth/internal/gen/gonames"
	"github.com/kubesynth/kubesynth/internal/gen/model"
)

// Rest is the field of an open struct for the entries that have no field of their own.
const Rest = "AdditionalProperties"

// Keyed names all that is in the packages of one folder, whose constructs have an inline attribute
// and, as their GoName, the text to take a name from.
//
// Users' code outlives the schema that it was written for. So each place has a name that follows
// from its own path, whichever other place declares its type.
func Keyed(packages []*model.Package) {
	taken := newNamespace()
	// stems start the names of the types and the constants below each struct.
	stems := map[*model.Struct][]string{}
	for _, pkg := range packages {
		c := pkg.Construct
		name := gonames.Key(c.GoName)
		c.Constructor, c.Config.GoName, c.Config.Package = taken.claim("New"+name, "_"), taken.claim(name+"Config", "_"), pkg
		if c.GoName = name; strings.HasSuffix(name, "Config") {
			c.GoName += "Resource" // The plain name is for the config of a construct that may come later.
		}
		c.GoName, stems[c.Config] = taken.claim(c.GoName, "_"), []string{name}
	}
	nested := model.KeyedStructs(packages)
	for _, pkg := range packages {
		pkg.Construct.Config.Walk(func(s *model.Struct) {
			if s.Package.ImportPath != "" {
				return
			}
			pkg.Structs = append(pkg.Structs, s)
			keyedMembers(s)
			for _, field := range s.Fields {
				addCollections(field.Type)
				stems[field.Type.Innermost()] = append(slices.Clip(stems[s]), field.GoName)
			}
		})
	}
	for _, s := range nested {
		name := strings.Join(stems[s], "")
		if strings.HasSuffix(name, "List") {
			name += "Struct"
		}
		if !taken.isFree(name, Companions(s)) {
			name = strings.Join(stems[s], "_")
		}
		s.GoName = taken.claim(name, "_", Companions(s)...)
	}
	for _, pkg := range packages {
		for _, s := range pkg.Structs {
			keyedConstants(s, strings.Join(stems[s], ""), taken)
		}
	}
}

// keyedMembers names a struct's fields and accessors. Of two keys with one name, the plainer keeps it.
func keyedMembers(s *model.Struct) {
	reserved := reservedIn(s)
	reserved[Rest] = true
	var keyed []*model.Field
	for _, field := range s.Fields {
		if s.Keyed || field.Inline {
			keyed = append(keyed, field)
		} else {
			field.GoName = reserved.claim(gonames.Exported(field.Name), "Attribute")
		}
	}
	slices.SortFunc(keyed, func(a, b *model.Field) int { return byPlainness(a.Name, b.Name) })
	taken := newNamespace()
	for _, field := range keyed {
		name := gonames.Key(field.Name)
		if reserved[name] {
			name += "Attribute"
		} else if taken[name] {
			name = gonames.KeyInFull(field.Name)
		}
		field.GoName = taken.claim(name, "_")
	}
	for name := range reserved {
		taken[name] = true
	}
	accessors(s, taken)
}

func byPlainness(a, b string) int {
	oddness := func(text string) (sum int) {
		for i, r := range text {
			if r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) || i == 0 && unicode.IsUpper(r) {
				sum++
			}
		}
		return sum
	}
	return cmp.Or(oddness(a)-oddness(b), strings.Compare(a, b))
}

func keyedConstants(s *model.Struct, stem string, taken namespace) {
	for _, field := range s.Fields {
		values := slices.SortedStableFunc(slices.Values(field.Values), func(a, b any) int { return byPlainness(fmt.Sprint(a), fmt.Sprint(b)) })
		for _, value := range slices.Compact(values) {
			name := taken.claim(stem+field.GoName+gonames.Value(fmt.Sprint(value)), "_")
			s.Package.Constants = append(s.Package.Constants, model.Constant{GoName: name, Value: value, Field: s.GoName + "." + field.GoName})
		}
	}
}

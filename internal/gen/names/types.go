package names

import (
	"cmp"
	"go/token"
	"slices"
	"strconv"
	"strings"

	"github.com/kubesynth/kubesynth/internal/gen/gonames"
	"github.com/kubesynth/kubesynth/internal/gen/model"
)

// namespace holds the names that are taken in one scope.
type namespace map[string]bool

func newNamespace(names ...string) namespace {
	taken := namespace{}
	for _, name := range names {
		taken[name] = true
	}
	return taken
}

func (taken namespace) isFree(name string, suffixes []string) bool {
	return !taken[name] && !slices.ContainsFunc(suffixes, func(suffix string) bool { return taken[name+suffix] })
}

// claim takes the name, with as many pads at its end as make it free with each of the suffixes too.
func (taken namespace) claim(name, pad string, suffixes ...string) string {
	for !taken.isFree(name, suffixes) {
		name += pad
	}
	taken[name] = true
	for _, suffix := range suffixes {
		taken[name+suffix] = true
	}
	return name
}

// Types names the types, members and constants of a package whose construct, if any, has its name.
func Types(pkg *model.Package) {
	taken := newNamespace()
	switch {
	case pkg.Construct != nil:
		name := pkg.Construct.GoName
		pkg.Construct.Constructor = "New" + name
		taken = newNamespace(name, "New"+name, name+"Config")
		pkg.Construct.Config.Package, pkg.Construct.Config.GoName = pkg, name+"Config"
		pkg.Structs = []*model.Struct{pkg.Construct.Config}
		nestedTypes(pkg, taken, name, pkg.Construct.Config)
		if call := pkg.Construct.Call; call != nil {
			nestedTypes(pkg, taken, name, call.Outputs)
		}
	case pkg.Functions != nil:
		for _, function := range pkg.Functions {
			function.GoName = taken.claim(gonames.Exported(function.Name), "A")
		}
		for _, function := range pkg.Functions {
			parameters(function)
			nestedTypes(pkg, taken, "", function.Parameters)
		}
	}
	for _, s := range pkg.Structs {
		taken[s.GoName] = true
	}
	for _, s := range pkg.Structs {
		if s.Shared == nil {
			members(s)
			constants(s, taken)
		}
	}
}

// nestedTypes names each struct after its path. In a collision the shorter path, and then the
// one that sorts first, keeps the plain name.
func nestedTypes(pkg *model.Package, taken namespace, prefix string, root *model.Struct) {
	var nested []*model.Struct
	root.Walk(func(s *model.Struct) {
		if s != root {
			nested = append(nested, s)
		}
		for _, field := range s.Fields {
			addCollections(field.Type)
		}
	})
	pkg.Structs = append(pkg.Structs, nested...)
	slices.SortFunc(nested, func(a, b *model.Struct) int { return cmp.Or(len(a.Path)-len(b.Path), slices.Compare(a.Path, b.Path)) })
	for _, s := range nested {
		name := gonames.Exported(prefix + "_" + strings.Join(s.Path, "_"))
		if strings.HasSuffix(strings.ToLower(name), "list") {
			name += "Struct"
		}
		s.Package, s.GoName = pkg, taken.claim(name, "A", Companions(s)...)
	}
}

// Companions returns what follows a struct's name in the names of its reference and its collections.
func Companions(s *model.Struct) []string {
	suffixes := []string{"OutputReference"}
	for _, collection := range s.Collections {
		suffixes = append(suffixes, Suffix(collection))
	}
	return suffixes
}

// addCollections notes on a struct, and on the shared type behind it, the List and Map types that it needs.
func addCollections(t *model.Type) {
	inner := t.Innermost()
	for ; inner != nil && t.Elem != nil; t = t.Elem {
		for _, s := range []*model.Struct{inner, inner.Declared()} {
			if !slices.ContainsFunc(s.Collections, func(known *model.Type) bool { return Suffix(known) == Suffix(t) }) {
				s.Collections = append(s.Collections, t)
			}
		}
	}
}

// Suffix returns what follows a struct's name in the name of a collection of it: List, Map, MapList and so on.
func Suffix(t *model.Type) string {
	switch {
	case t.Elem == nil:
		return ""
	case t.Kind == model.Map:
		return Suffix(t.Elem) + "Map"
	default:
		return Suffix(t.Elem) + "List"
	}
}

func constants(s *model.Struct, taken namespace) {
	for _, field := range s.Fields {
		for _, value := range field.Enum {
			if name := gonames.Constant(s.Subject, field.Name, value); field.Settable && name != "" && !taken[name] {
				taken[name] = true
				s.Package.Constants = append(s.Package.Constants, model.Constant{GoName: name, Value: value, Field: s.GoName + "." + field.GoName})
			}
		}
	}
}

func parameters(function *model.Function) {
	taken := newNamespace("impl", "tf", "cdktf", "any")
	for i, field := range function.Parameters.Fields {
		name := gonames.Exported(field.Name)
		if name = strings.ToLower(name[:1]) + name[1:]; !token.IsIdentifier(name) {
			name = "argument" + strconv.Itoa(i+1)
		}
		field.GoName = taken.claim(name, "Value")
	}
}

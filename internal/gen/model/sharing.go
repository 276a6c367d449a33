package model

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/gen/gonames"
	"github.com/kubesynth/kubesynth/internal/gen/profile"
)

// Share gives every struct its subject and facts, and turns the members of each family into
// aliases of one type. It returns the families' packages. A member whose fields differ from those
// of most others stays a type of its own.
func Share(packages []*Package, known *profile.Profile) []*Package {
	sharer := &sharer{Profile: known, shapes: map[*Struct]int{}, shapeIDs: map[string]int{},
		members: map[string][]*Struct{}, shared: map[string]*Struct{}, homes: map[string]*Package{}}
	var configs []*Struct
	for _, pkg := range packages {
		if construct := pkg.Construct; construct != nil {
			subject := "provider"
			if construct.Role != Provider {
				subject = construct.Role.Prefix() + construct.TypeName
			}
			sharer.identify(construct.Config, subject)
			configs = append(configs, construct.Config)
		}
	}
	for _, config := range configs {
		sharer.link(config)
	}
	homes := slices.SortedFunc(maps.Values(sharer.homes), func(a, b *Package) int { return strings.Compare(a.Name, b.Name) })
	for _, home := range homes {
		slices.SortFunc(home.Structs, func(a, b *Struct) int { return strings.Compare(a.GoName, b.GoName) })
	}
	return homes
}

type sharer struct {
	*profile.Profile
	shapes   map[*Struct]int
	shapeIDs map[string]int
	// members are the structs with a family's subject, and shared the type made for each subject.
	members map[string][]*Struct
	shared  map[string]*Struct
	homes   map[string]*Package
}

func (sh *sharer) identify(s *Struct, subject string) {
	s.Subject = subject
	var shape strings.Builder
	for _, field := range s.Fields {
		field.Facts = sh.Facts(subject, field.Name)
		for _, sentence := range sh.Misleading {
			field.Description = strings.ReplaceAll(field.Description, " "+sentence, "")
		}
		fmt.Fprint(&shape, field.Name, " ", field.Wrapper, field.Settable, field.Required, field.Block, field.Sensitive, field.MinItems, field.MaxItems)
		for t := field.Type; t != nil; t = t.Elem {
			fmt.Fprint(&shape, " ", t.Kind)
		}
		if inner := field.Type.Innermost(); inner != nil {
			place := subject + "." + field.Name
			if field.Block {
				place = sh.Subject(place, fieldNames(inner))
			}
			sh.identify(inner, place)
			fmt.Fprint(&shape, " ", sh.shapes[inner])
		}
		shape.WriteByte(';')
	}
	id, known := sh.shapeIDs[shape.String()]
	if !known {
		id = len(sh.shapeIDs)
		sh.shapeIDs[shape.String()] = id
	}
	sh.shapes[s] = id
	if family, name, _ := strings.Cut(subject, "."); sh.Families[family] != "" && !strings.Contains(name, ".") {
		sh.members[subject] = append(sh.members[subject], s)
	}
}

func fieldNames(s *Struct) []string {
	names := make([]string, len(s.Fields))
	for i, field := range s.Fields {
		names[i] = field.Name
	}
	return names
}

// typical returns the member of a family that its shared type is made from: of the most common
// shape, and of those the least deeply nested. It is nil for a subject outside the families.
func (sh *sharer) typical(subject string) *Struct {
	members := sh.members[subject]
	if len(members) > 1 {
		counts := map[int]int{}
		for _, member := range members {
			counts[sh.shapes[member]]++
		}
		members = []*Struct{slices.MinFunc(members, func(a, b *Struct) int {
			return cmp.Or(counts[sh.shapes[b]]-counts[sh.shapes[a]], len(a.Path)-len(b.Path))
		})}
		sh.members[subject] = members
	}
	if members == nil {
		return nil
	}
	return members[0]
}

// familyType returns the shared type that a struct is an instance of, or nil.
func (sh *sharer) familyType(s *Struct) *Struct {
	typical := sh.typical(s.Subject)
	if typical == nil || sh.shapes[typical] != sh.shapes[s] {
		return nil
	}
	if sh.shared[s.Subject] == nil {
		family, name, _ := strings.Cut(s.Subject, ".")
		if sh.homes[family] == nil {
			sh.homes[family] = &Package{Name: family, Doc: sh.Families[family]}
		}
		sh.shared[s.Subject] = sh.declare(typical, sh.homes[family], name)
	}
	return sh.shared[s.Subject]
}

// declare copies a struct into a family's package.
func (sh *sharer) declare(original *Struct, home *Package, name string) *Struct {
	declared := *original
	declared.Package, declared.GoName, declared.Shared, declared.Fields = home, name, nil, nil
	declared.Description = cmp.Or(sh.Describe(original.Subject, ""), original.Description)
	home.Structs = append(home.Structs, &declared)
	for _, originalField := range original.Fields {
		field := *originalField
		field.Description = cmp.Or(sh.Describe(original.Subject, field.Name), field.Description)
		if inner := field.Type.Innermost(); inner != nil {
			shared := sh.familyType(inner)
			if shared == nil {
				shared = sh.declare(inner, home, name+gonames.Join(field.Name))
			}
			field.Type = withStruct(field.Type, shared)
		}
		declared.Fields = append(declared.Fields, &field)
	}
	return &declared
}

func withStruct(t *Type, s *Struct) *Type {
	if t.Elem == nil {
		return &Type{Kind: Object, Struct: s}
	}
	return &Type{Kind: t.Kind, Elem: withStruct(t.Elem, s)}
}

func (sh *sharer) link(s *Struct) {
	if s.Shared == nil {
		s.Shared = sh.familyType(s)
	}
	for i, field := range s.Fields {
		if inner := field.Type.Innermost(); inner != nil {
			if s.Shared != nil {
				inner.Shared = s.Shared.Fields[i].Type.Innermost()
			}
			sh.link(inner)
		}
	}
}

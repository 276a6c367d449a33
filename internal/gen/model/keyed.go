package model

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Inline is an attribute that is dynamic to Terraform, and to which a construct gives Go types.
// Its fields stand among those of the config, and its objects are keyed structs.
type Inline struct {
	// Attribute is its name, and Result that of the attribute which references read.
	Attribute, Result string
	// Marker is the generic type that ties the config to Schema, and Version the constant by which
	// its package shows that it is recent enough. Each is an import path, a dot and a name.
	Marker, Version string
	// Schema is text for the runtime.
	Schema string
}

// KeyedStructs returns the keyed structs below the configs of some packages, and gives each its package.
// Their order is that of their claims to a name or a shape: the shortest path first.
func KeyedStructs(packages []*Package) (structs []*Struct) {
	for _, pkg := range packages {
		pkg.Construct.Config.Walk(func(s *Struct) {
			if s.Keyed {
				s.Package, structs = pkg, append(structs, s)
			}
		})
	}
	slices.SortStableFunc(structs, func(a, b *Struct) int { return cmp.Or(len(a.Path)-len(b.Path), slices.Compare(a.Path, b.Path)) })
	return structs
}

// ShareKeyed makes each keyed struct in the packages of one folder an alias of the first that has
// its shape. A shape leaves out the docs, so that a new wording splits no type.
func ShareKeyed(packages []*Package) {
	shapes := shapes{byStruct: map[*Struct]int{}, byText: map[string]int{}}
	first := map[int]*Struct{}
	for _, s := range KeyedStructs(packages) {
		if s.Shared = first[shapes.of(s)]; s.Shared == nil {
			first[shapes.of(s)] = s
		} else {
			s.Shared.Aliases = append(s.Shared.Aliases, s)
		}
	}
}

// shapes numbers structs so that those which can be one Go type are equal.
type shapes struct {
	byStruct map[*Struct]int
	byText   map[string]int
}

func (sh shapes) of(s *Struct) int {
	if sh.byStruct[s] != 0 {
		return sh.byStruct[s]
	}
	var text strings.Builder
	fmt.Fprint(&text, s.Open)
	for _, field := range s.Fields {
		fmt.Fprintf(&text, ";%q %t", field.Name, field.Required)
		for t := field.Type; t != nil; t = t.Elem {
			fmt.Fprint(&text, " ", t.Kind, t.Go)
		}
		if inner := field.Type.Innermost(); inner != nil {
			fmt.Fprint(&text, " #", sh.of(inner))
		}
	}
	if sh.byText[text.String()] == 0 {
		sh.byText[text.String()] = len(sh.byText) + 1
	}
	sh.byStruct[s] = sh.byText[text.String()]
	return sh.byStruct[s]
}

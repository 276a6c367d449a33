package tree

import (
	"reflect"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/core/schema"
	"github.com/kubesynth/kubesynth/internal/tokens"
)

// A keyed struct gives Go types to a value that is dynamic to Terraform. Its node is a map, as that
// value's would be, and also has a plan and entries with fields, as an object's has.

func (n *Node) isKeyed() bool { return n.kind == mapKind && n.typ.Kind == schema.Object }

// makeKeyed turns an object that has its fields into a map.
func (n *Node) makeKeyed(pointer reflect.Value) {
	plan := n.typ.Struct
	n.kind = mapKind
	for _, entry := range n.children {
		entry.key = tokens.Literal(entry.field.Name)
	}
	if plan.Rest != nil && !plan.Rest.Of(pointer).IsNil() {
		n.addRest(plan.Rest.Of(pointer))
	}
	for key, text := range plan.Presets {
		if n.child(key) == nil {
			preset := &Node{typ: schema.Any, field: plan.Field(key), parent: n, key: key, preset: true}
			preset.fillString(tokens.Literal(text))
			n.children = append(n.children, preset)
		}
	}
	slices.SortStableFunc(n.children, func(a, b *Node) int { return strings.Compare(a.key, b.key) })
}

// addRest adds the entries that have no field.
func (n *Node) addRest(value reflect.Value) {
	plan := n.typ.Struct
	rest := &Node{typ: plan.Rest.Type, field: plan.Rest, parent: n}
	if rest.fill(value); rest.unknown {
		rest.fail("is an expression, whose entries cannot stand beside the other fields", "Give a map with an expression in each entry.")
		n.children = append(n.children, rest)
	}
	for _, entry := range rest.Items() {
		key, _ := entry.Key()
		if _, preset := plan.Presets[key]; preset || plan.Field(key) != nil {
			entry.children = nil
			entry.fail("is not an additional entry", "Set the field of that name, or remove it.")
		} else {
			entry.parent = n
		}
		n.children = append(n.children, entry)
	}
}

// IsPreset reports whether the value is an entry that a keyed struct has without the program's setting it.
func (n *Node) IsPreset() bool { return n != nil && n.preset }

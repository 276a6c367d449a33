package tree

import (
	"fmt"
	"slices"

	"github.com/kubesynth/kubesynth/internal/core/schema"
)

// Follow returns the value at a path that a user's rule wrote in Go's spelling. Like At, it makes an
// absent node for what is not set, and stops at an unknown one.
func (n *Node) Follow(inGo string) (*Node, error) {
	path, valid := ParsePath(inGo)
	if !valid {
		return nil, fmt.Errorf(`%q is not a path such as Port[0].Name or Limits["cpu"]`, inGo)
	}
	for i, step := range path {
		if n = n.follow(step); n == nil {
			return nil, fmt.Errorf("the block has no field %s", path[:i+1])
		}
	}
	return n, nil
}

func (n *Node) follow(step any) *Node {
	name, isName := step.(string)
	switch kind := n.typ.Kind; {
	case n.unknown:
		return n
	case kind == schema.Object && isName:
		return n.followField(name)
	case kind == schema.Dynamic, kind == schema.List && !isName, kind == schema.Map && isName:
		return n.Descend(step)
	}
	return nil
}

func (n *Node) followField(goName string) *Node {
	fields := n.typ.Struct
	at := slices.IndexFunc(fields.Fields, func(field *schema.Field) bool { return field.GoName == goName })
	switch {
	case at >= 0:
		next := n.At(fields.Fields[at].Name)
		if next.IsAbsent() && n.Root().from != nil && next.field.Twin == nil { // What the user wrote cannot have it.
			next.replace()
		}
		return next
	case fields.Inline() != nil:
		return n.At(fields.Inline().Name).follow(goName)
	case fields.Rest == nil:
		return nil
	case fields.Rest.GoName == goName: // Its entries are the struct's.
		return n
	}
	return n.Descend(goName)
}

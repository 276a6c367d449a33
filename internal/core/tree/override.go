package tree

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kubesynth/kubesynth/internal/core/schema"
)

// Override makes the value at the dotted path of a cdktf override unknown. A tree so changed serves checks only.
func (n *Node) Override(path string) { n.OverrideSteps(strings.Split(path, ".")) }

// OverrideSteps is Override for a path whose keys may hold dots.
func (n *Node) OverrideSteps(path []string) {
	step, rest := path[0], path[1:]
	var next *Node
	switch n.kind {
	case objectKind:
		if step == "dynamic" && n.typ.Struct.Field(step) == nil {
			n.overrideBlocks(strings.Join(rest[:min(1, len(rest))], ""))
			return
		}
		if n.typ.Struct.Field(step) == nil {
			return
		}
		next = n.adopt(n.At(step))
	case listKind:
		if index, err := strconv.Atoi(step); err == nil && index >= 0 && index < len(n.children) {
			next = n.children[index]
		}
	case mapKind:
		at := slices.IndexFunc(n.children, func(entry *Node) bool { return entry.key == step })
		if at >= 0 {
			next = n.children[at]
		} else {
			next = n.adopt(&Node{typ: schema.Any, field: n.typ.Struct.Field(step), parent: n, key: step})
		}
	default:
	}
	switch {
	case next == nil:
		n.replace()
	case len(rest) > 0:
		next.OverrideSteps(rest)
	default:
		next.replace()
	}
}

// overrideBlocks handles a dynamic block in an override. Without a name, it may add to any
// block field that has room.
func (n *Node) overrideBlocks(name string) {
	for _, field := range n.typ.Struct.Fields {
		hasRoom := field.Type.Kind != schema.Object || n.child(field.Name).IsAbsent()
		if field.Name == name || name == "" && field.Block && hasRoom {
			n.adopt(n.At(field.Name)).replace()
		}
	}
}

func (n *Node) adopt(child *Node) *Node {
	if !slices.Contains(n.children, child) {
		n.children = append(slices.Clip(n.children), child)
	}
	return child
}

// replace clears all that is known of the old value, once an override has taken its place.
func (n *Node) replace() {
	n.kind, n.unknown, n.children, n.collection, n.template = expressionKind, true, nil, nil, ""
}

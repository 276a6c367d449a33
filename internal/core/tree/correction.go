package tree

import (
	"cmp"
	"maps"
	"slices"

	"github.com/kubesynth/kubesynth/internal/core/schema"
)

// Correction is what a config needs so that its provider does what the config says. Its methods
// change a tree and record the edit, so that another tree of the same config can get it too.
type Correction struct {
	edits []edit
	// Ignored has the paths for ignore_changes: corrected values that a deployed object cannot take.
	Ignored []string
	// Arguments are added to the body, and need no field in the config's type.
	Arguments map[string]any
}

type edit struct {
	path   []step
	action action
	value  any // JSON data
}

type action uint8

const (
	set action = iota
	remove
	mask
	unfold
)

// step leads to a field by its name, to an entry by its key, or else to a child by its index.
type step struct {
	name, key *string
	index     int
}

// Set gives JSON data to a field or an entry. At and Descend give the node of one that is unset.
func (c *Correction) Set(at *Node, value any) { c.add(at, edit{action: set, value: value}) }

// Remove unsets a field or an entry.
func (c *Correction) Remove(at *Node) { c.add(at, edit{action: remove}) }

// Mask has Terraform treat a value of dynamic type as sensitive. Rules can still read it.
func (c *Correction) Mask(at *Node) { c.add(at, edit{action: mask}) }

// Open returns a block for editing: the content of a dynamic one, which is what it makes of one that an expression fills.
func (c *Correction) Open(block *Node) *Node {
	if block != nil && block.kind == spreadKind && block.typ.Kind == schema.Object && block.isBlock() {
		c.add(block, edit{action: unfold})
	}
	return block.Content()
}

func (c *Correction) add(at *Node, e edit) {
	for ; at.parent != nil; at = at.parent {
		switch {
		case at.parent.kind == mapKind:
			e.path = append(e.path, step{key: new(at.key)})
		case at.field != nil:
			e.path = append(e.path, step{name: &at.field.Name})
		default:
			e.path = append(e.path, step{index: slices.Index(at.parent.children, at)})
		}
	}
	slices.Reverse(e.path)
	c.edits = append(c.edits, e)
	e.apply(at)
}

// Apply makes the edits in a tree of the config that lacks its overrides. It returns the nodes of the
// corrected tree whose values have no place there, since only an override has the block that holds them.
func (c *Correction) Apply(root, corrected *Node) (unplaced []*Node) {
	for _, e := range c.edits {
		if !e.apply(root) && e.action == set && corrected != nil {
			unplaced = append(unplaced, corrected.reach(e.path, false))
		}
	}
	return unplaced
}

// WriteToJSON makes the edits in the body that the corrected tree was read from, and touches nothing
// else of it. It serves values that were set or masked in blocks which the body has.
func (c *Correction) WriteToJSON(root *Node, body map[string]any) {
	for _, e := range c.edits {
		var holder any = body
		last := len(e.path) - 1
		for _, s := range e.path[:last] {
			if name := cmp.Or(s.name, s.key); name != nil {
				holder = holder.(map[string]any)[*name]
			} else {
				holder = holder.([]any)[s.index]
			}
		}
		holder.(map[string]any)[*cmp.Or(e.path[last].name, e.path[last].key)] = root.reach(e.path, false).JSON(Encoding{masks: true})
	}
	maps.Copy(body, c.Arguments)
}

// Body returns a corrected config in Terraform's JSON syntax.
func (c *Correction) Body(root *Node, encoding Encoding) map[string]any {
	encoding.masks = true
	body := root.Body(encoding)
	maps.Copy(body, c.Arguments)
	if c.Ignored != nil { // cdktf appends the program's own.
		body["lifecycle"] = map[string]any{"ignore_changes": Normalize(c.Ignored)}
	}
	return body
}

func (e edit) apply(root *Node) bool {
	n := root.reach(e.path, e.action == set)
	switch {
	case n == nil:
		return false
	case e.action == unfold:
		n.unfold()
	case e.action == mask:
		n.masked, n.sensitive = true, true
	case e.action == remove:
		n.parent.children = slices.DeleteFunc(slices.Clone(n.parent.children), func(child *Node) bool { return child == n })
	default:
		typ := n.typ
		*n = Node{typ: typ, field: n.field, parent: n.parent, key: n.key, index: n.index, sensitive: n.sensitive}
		n.read(e.value)
		n.typ = typ
	}
	return true
}

// reach follows a path, and returns nil where it ends. With create it adds the fields and entries that are missing.
func (n *Node) reach(path []step, create bool) *Node {
	for _, s := range path {
		if create && n.IsAbsent() && s.name != nil {
			n.kind = objectKind
		} else if create && n.IsAbsent() && s.key != nil {
			n.kind = mapKind
		}
		var next *Node
		switch {
		case s.name != nil && n.kind == objectKind:
			if next = n.child(*s.name); next == nil && create {
				next = n.adopt(n.At(*s.name))
			}
		case s.key != nil && n.kind == mapKind:
			if at := slices.IndexFunc(n.children, func(entry *Node) bool { return entry.key == *s.key }); at >= 0 {
				next = n.children[at]
			} else if create {
				next = n.adopt(&Node{typ: elementType(n.typ), parent: n, key: *s.key})
			}
		case s.name == nil && s.key == nil && s.index < len(n.children):
			next = n.children[s.index]
		}
		if n = next; n == nil {
			return nil
		}
	}
	return n
}

func elementType(typ *schema.Type) *schema.Type {
	if typ.Elem == nil {
		return schema.Any
	}
	return typ.Elem
}

// Package tree is the one form of a value. Its readers take a Go struct, Terraform's JSON syntax and a
// plan. JSON, HCL and every rule read the result, or a tree that is derived from it and leads back to it.
//
// The methods that read a Node accept nil, which is a value that was not set. Reading into an
// unknown value gives an unknown value, so a rule can follow a path and ask once at its end.
package tree

import (
	"slices"
	"strconv"

	"github.com/kubesynth/kubesynth/internal/core/schema"
	"github.com/kubesynth/kubesynth/internal/tokens"
)

type kind uint8

const (
	absentKind kind = iota
	nullKind
	stringKind
	numberKind
	boolKind
	listKind
	mapKind
	objectKind
	// expressionKind is a token for a number or a collection, or an overridden value.
	expressionKind
	// repeatKind is a dynamic block. Its one child is the content.
	repeatKind
	// spreadKind is one or more blocks that an expression fills.
	spreadKind
	// faultKind is a value that cannot be encoded.
	faultKind
)

// Node is one value.
type Node struct {
	kind      kind
	unknown   bool
	truth     bool
	sensitive bool
	// open marks an object that has an entry whose key is unknown.
	open     bool
	masked   bool // see Correction.Mask
	resolved bool // it was a reference to a literal
	implied  bool
	preset   bool
	index    int32 // in the parent's list
	typ      *schema.Type
	field    *schema.Field // nil for the root, an element or an entry
	parent   *Node

	key      string // in the parent's map, as a template
	template string // a string as written, an expression, or a repeat's iterator
	text     string // what a known string evaluates to, the digits that a number was derived from, or a fault's message
	number   float64
	children []*Node
	// collection is what a repeat or a spread runs over.
	collection *Node
	// source is an expression in the encoding that it came in.
	source any
	// from is the value that a derived one was made of.
	from *Node
	// origin may be set on a root.
	origin *Origin
}

// IsAbsent reports whether the value is certainly unset or null.
func (n *Node) IsAbsent() bool { return n == nil || n.kind <= nullKind }

// IsNull reports whether the value is an explicit null.
func (n *Node) IsNull() bool { return n != nil && n.kind == nullKind }

// IsUnknown reports whether only Terraform can tell the value, or even whether there is one:
// a token, a template with an expression, a dynamic block or an overridden path.
func (n *Node) IsUnknown() bool { return n != nil && n.unknown }

// IsKnown reports whether the value is certainly set. What it contains may still be unknown.
func (n *Node) IsKnown() bool { return !n.IsAbsent() && !n.unknown }

// Text returns a known string as Terraform evaluates it.
func (n *Node) Text() (text string, known bool) {
	if n.is(stringKind) {
		return n.text, true
	}
	return "", false
}

// Number returns a known number.
func (n *Node) Number() (number float64, known bool) {
	if n.is(numberKind) {
		return n.number, true
	}
	return 0, false
}

// Bool returns a known bool.
func (n *Node) Bool() (truth, known bool) {
	if n.is(boolKind) {
		return n.truth, true
	}
	return false, false
}

// AsText returns a known string, number or bool as Terraform converts it to a string.
func (n *Node) AsText() (text string, known bool) {
	switch {
	case n.is(numberKind) && n.text == "":
		return strconv.FormatFloat(n.number+0, 'f', -1, 64), true // Adding 0 takes the sign from -0.
	case n.is(boolKind):
		return strconv.FormatBool(n.truth), true
	case n.is(stringKind), n.is(numberKind):
		return n.text, true
	}
	return "", false
}

func (n *Node) is(wanted kind) bool { return n != nil && n.kind == wanted && !n.unknown }

// IsList reports whether the value is a known list or set.
func (n *Node) IsList() bool { return n.is(listKind) }

// IsMap reports whether the value is a known map.
func (n *Node) IsMap() bool { return n.is(mapKind) }

// HasKeys reports whether the value is a known map or object.
func (n *Node) HasKeys() bool { return n.is(mapKind) || n.is(objectKind) }

// Get returns a field of an object by its name. Further names go deeper.
func (n *Node) Get(names ...string) *Node {
	for _, name := range names {
		if n == nil || n.unknown {
			return n
		}
		n = n.member(name)
	}
	return n
}

// member is child, except that an unknown key may be any field.
func (n *Node) member(name string) *Node {
	found := n.child(name)
	if found == nil && n.open {
		return &Node{kind: expressionKind, unknown: true, typ: schema.Any, field: n.typ.Struct.Field(name), parent: n, key: name}
	}
	return found
}

func (n *Node) child(name string) *Node {
	for _, child := range n.children {
		if child.field != nil && child.field.Name == name {
			return child
		}
	}
	return nil
}

// At is Get for reporting: for an unset field it makes an absent node that has the field's path.
func (n *Node) At(names ...string) *Node {
	for _, name := range names {
		if n == nil || n.unknown {
			return n
		}
		next := n.member(name)
		if next == nil {
			field := n.typ.Struct.Field(name)
			if field == nil {
				return n
			}
			next = &Node{typ: field.Type, field: field, parent: n}
		}
		n = next
	}
	return n
}

// Items returns the elements of a list, the entries of a map sorted by key, or the set fields of
// an object. It is empty for an unknown value. An unknown element of a block list may stand for
// any number of blocks.
func (n *Node) Items() []*Node {
	if n == nil || n.unknown {
		return nil
	}
	return n.children
}

// Len returns the number of Items, and whether the real number is certainly the same.
// An absent value has none.
func (n *Node) Len() (count int, known bool) {
	known = !n.IsUnknown()
	for _, item := range n.Items() {
		if item.kind == repeatKind || item.kind == spreadKind || item.kind == faultKind {
			known = false
		} else {
			count++
		}
	}
	return count, known
}

// Key returns the key of a map's entry, or the name of a field.
func (n *Node) Key() (key string, known bool) {
	if n.field != nil {
		return n.field.Name, true
	}
	return tokens.Text(n.key)
}

// Keys returns the known keys of what a map or an object has set, in order, and whether those are all.
func (n *Node) Keys() (keys []string, all bool) {
	all = !n.IsUnknown()
	for _, entry := range n.Items() {
		if key, known := entry.Key(); !known {
			all = false
		} else if !entry.IsAbsent() && n.kind != listKind {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys, all
}

// Lookup returns a map's entry, or an object's field. The result is unknown if an unknown key might be the one.
func (n *Node) Lookup(key string) *Node {
	if n == nil || n.unknown {
		return n
	}
	var possible *Node
	for _, entry := range n.children {
		switch text, known := entry.Key(); {
		case !known:
			possible = &Node{kind: expressionKind, unknown: true, typ: entry.typ, parent: n, key: entry.key}
		case text == key && n.kind != listKind:
			return entry
		}
	}
	return possible
}

// Field returns the field that holds this value, or nil for the root, an element or an entry.
func (n *Node) Field() *schema.Field {
	if n == nil {
		return nil
	}
	return n.field
}

// Schema returns that of a known object or keyed struct, or nil.
func (n *Node) Schema() *schema.Struct {
	if n.is(objectKind) || n.is(mapKind) && n.isKeyed() {
		return n.typ.Struct
	}
	return nil
}

// Parent returns the value that holds this one, or nil for the root.
func (n *Node) Parent() *Node { return n.parent }

// Owner returns the nearest object that contains this value, or nil for the root.
func (n *Node) Owner() *Node {
	for n != nil {
		if n = n.parent; n != nil && n.kind == objectKind {
			return n
		}
	}
	return nil
}

// Root returns the config, or the block on which Validate was called.
func (n *Node) Root() *Node {
	for n != nil && n.parent != nil {
		n = n.parent
	}
	return n
}

// Fault says why the value cannot be encoded, and how to mend that. Both are empty for a sound value.
func (n *Node) Fault() (message, remedy string) {
	if n.kind != faultKind {
		return "", ""
	}
	return n.text, n.template
}

// Templates returns the value and the key as they were written, where they are strings.
func (n *Node) Templates() (value, key string) {
	if n.kind == stringKind {
		value = n.template
	}
	return value, n.key
}

// Walk visits the node and all below it, the content and collection of dynamic blocks included.
func (n *Node) Walk(visit func(*Node)) {
	visit(n)
	if n.collection != nil {
		n.collection.Walk(visit)
	}
	for _, child := range n.children {
		child.Walk(visit)
	}
}

// InIterator reports whether the value is in the content of a dynamic block with that iterator.
func (n *Node) InIterator(name string) bool {
	for ; n.parent != nil; n = n.parent {
		if n.parent.kind == repeatKind && n.parent.template == name && n.parent.collection != n {
			return true
		}
	}
	return false
}

// Type returns what the value may hold.
func (n *Node) Type() *schema.Type { return n.typ }

package tree

import (
	"math"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/core/schema"
	"github.com/kubesynth/kubesynth/internal/tokens"
)

// The functions here build a tree out of another, from the leaves up. Where nobody wrote a value, from is nil.

// Scalar returns a text, a float64 or a bool. A number keeps the digits that it was written with.
func Scalar(value any, from *Node) *Node {
	n := &Node{typ: schema.Any, from: from}
	switch value := value.(type) {
	case string:
		n.kind, n.text, n.template = stringKind, value, tokens.Literal(value)
	case float64:
		n.kind, n.number = numberKind, value
		if digits, _ := from.Text(); math.Abs(value) >= largestExact {
			n.text = digits
		}
	case bool:
		n.kind, n.truth = boolKind, value
	}
	return n
}

// Opaque returns a value of which nothing is known but the template that it may have been written as.
func Opaque(from *Node) *Node {
	n := &Node{typ: schema.Any, kind: expressionKind, unknown: true, from: from}
	if from.IsUnknown() {
		var spread bool
		if n.template, spread = from.Expression(); spread {
			n.kind = spreadKind
		}
		n.sensitive = strings.Contains(n.template, "sensitive(")
	}
	return n
}

// Repeated returns any number of elements. content is what each holds, or nil if that is unknown too.
func Repeated(from, content *Node) *Node {
	n := Opaque(from)
	if n.kind = spreadKind; content != nil {
		n.kind, n.children, n.collection, content.parent = repeatKind, []*Node{content}, from.collection, n
	}
	return n
}

// Collect returns a list, a map or an object, as the type says.
func Collect(typ *schema.Type, from *Node, members []*Node) *Node {
	n := &Node{typ: typ, from: from, kind: mapKind, children: members}
	switch typ.Kind {
	case schema.List:
		n.kind = listKind
	case schema.Object:
		n.kind = objectKind
	default:
	}
	for i := range members {
		n.take(i)
	}
	return n
}

func (n *Node) take(index int) {
	member := n.children[index]
	member.parent, member.index = n, int32(index) //nolint:gosec // No input is that long.
	if _, known := member.Key(); !known && n.kind == objectKind {
		n.open = true
	}
}

// AsField makes the value an object's field, for Collect.
func (n *Node) AsField(field *schema.Field) *Node {
	n.field = field
	return n
}

// AsEntry gives the value a key, which is a template, for Collect.
func (n *Node) AsEntry(key string) *Node {
	n.field, n.key = nil, key
	return n
}

// Copy derives the same value, without the null entries of its maps.
func Copy(from *Node) *Node {
	if from.unknown {
		return Opaque(from).AsEntry(from.key).AsField(from.field)
	}
	n := &Node{typ: from.typ, field: from.field, from: from, kind: from.kind, key: from.key, template: from.template, text: from.text, number: from.number, truth: from.truth}
	for _, member := range from.children {
		if !member.IsAbsent() || n.kind == listKind {
			n.children = append(n.children, Copy(member))
			n.take(len(n.children) - 1)
		}
	}
	return n
}

// AsImplied marks a zero value that a reader takes for one that is left out. [Node.Data] leaves it out again.
func (n *Node) AsImplied() *Node {
	n.implied = true
	return n
}

// Put gives a derived map or object a member, in place of any that has its key. It makes the absent values above it.
func (n *Node) Put(member *Node) {
	key, known := member.Key()
	n.PutWhere(member, func(other *Node) bool {
		otherKey, otherKnown := other.Key()
		return known && otherKnown && otherKey == key
	})
}

// PutWhere is Put in place of the first member that passes a test, or else at the end. It serves a list too.
func (n *Node) PutWhere(member *Node, isReplaced func(*Node) bool) {
	if n.unknown {
		return
	}
	if n.IsAbsent() {
		n.kind = Collect(n.typ, nil, nil).kind
		n.parent.Put(n)
	}
	n.implied = false
	at := slices.IndexFunc(n.children, isReplaced)
	if at < 0 {
		at, n.children = len(n.children), append(n.children, nil)
	}
	n.children[at] = member
	n.take(at)
}

// IsImplied reports whether the value has that mark.
func (n *Node) IsImplied() bool { return n.implied }

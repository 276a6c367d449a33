package tree

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kubesynth/kubesynth/internal/core/schema"
	"github.com/kubesynth/kubesynth/internal/tokens"
)

// Path leads to a value. Each step is a *schema.Field, a key (string) or an index (int).
// It is printed only for a message.
type Path []any

// Path returns the steps from the root.
func (n *Node) Path() Path {
	if n == nil || n.parent == nil {
		return nil
	}
	above := n.parent.Path()
	switch parent := n.parent; {
	case parent.kind == repeatKind || parent.kind == spreadKind || n.preset && n.field == nil:
		return above
	case n.field != nil:
		return append(above, n.field)
	case parent.kind != mapKind && n.key == "":
		return append(above, int(n.index))
	case parent.typ.Struct != nil && parent.typ.Struct.Rest != nil:
		above = append(above, parent.typ.Struct.Rest)
	}
	if key, known := n.Key(); known {
		return append(above, key)
	}
	return append(above, tokens.Elide(n.key))
}

// With returns a longer path that shares no memory with p.
func (p Path) With(steps ...any) Path { return slices.Concat(p, steps) }

// Keys returns the path with each field's name in its place.
func (p Path) Keys() (keys Path) {
	for _, step := range p {
		if field, isField := step.(*schema.Field); !isField {
			keys = append(keys, step)
		} else if field.Name != "" { // A struct's map of further entries has none.
			keys = append(keys, field.Name)
		}
	}
	return keys
}

// Names returns the fields' names and the keys, without the indexes.
func (p Path) Names() (names []string) {
	for _, step := range p.Keys() {
		if name, isName := step.(string); isName {
			names = append(names, name)
		}
	}
	return names
}

// HasPrefix reports whether the path leads to another's value, or into it.
func (p Path) HasPrefix(outer Path) bool {
	own, others := p.Keys(), outer.Keys()
	return len(others) <= len(own) && slices.Equal(own[:len(others)], others)
}

var plainKey = regexp.MustCompile(`^[\w-]+$`)

// String writes the path as YAML and Terraform do, as in spec.containers[0].resources.limits["nvidia.com/gpu"].
func (p Path) String() string {
	var text strings.Builder
	for _, step := range p.Keys() {
		if key, isKey := step.(string); isKey && plainKey.MatchString(key) {
			text.WriteString("." + key)
		} else {
			fmt.Fprintf(&text, "[%#v]", step)
		}
	}
	return strings.TrimPrefix(text.String(), ".")
}

// InGo writes the path as Go does, as in Spec.Container[0].Resources.Limits["cpu"].
func (p Path) InGo() string {
	var text strings.Builder
	for _, step := range p {
		if field, isField := step.(*schema.Field); !isField {
			fmt.Fprintf(&text, "[%#v]", step)
		} else if field.GoName != "" { // An inline field has none.
			text.WriteString("." + field.GoName)
		}
	}
	return strings.TrimPrefix(text.String(), ".")
}

// pathStep matches a name, an index or a quoted key.
var pathStep = regexp.MustCompile(`^(?:\.?([\pL\pN_-]+)|\[(\d+)\]|\[("(?:[^"\\]|\\.)*")\])`)

// ParsePath reads a path that a user wrote, as for ignore_changes. It is valid if all of the text is one.
func ParsePath(text string) (path Path, valid bool) {
	for text != "" {
		step := pathStep.FindStringSubmatch(text)
		if step == nil {
			return path, false
		}
		if index, err := strconv.Atoi(step[1] + step[2]); err == nil {
			path = append(path, index)
		} else {
			key, _ := strconv.Unquote(step[3])
			path = append(path, step[1]+key)
		}
		text = text[len(step[0]):]
	}
	return path, true
}

// Descend follows a path. Like At, it makes an absent node for what is not set, and stops at an unknown one.
func (n *Node) Descend(path ...any) *Node {
	for _, step := range path {
		if n.IsUnknown() {
			break
		}
		switch step := step.(type) {
		case *schema.Field:
			n = n.At(step.Name)
		case string:
			n = n.Entry(step)
		case int:
			if n.kind == listKind && step >= 0 && step < len(n.children) {
				n = n.children[step]
			} else {
				n = &Node{typ: elementType(n.typ), parent: n, index: int32(step)} //nolint:gosec // It is only printed.
			}
		}
	}
	return n
}

// Entry is Lookup for reporting: it makes an absent node for what is not set. Below an unknown value
// it makes an unknown one, which has that value's path but not its template.
func (n *Node) Entry(key string) *Node {
	switch {
	case n == nil:
		return nil
	case n.unknown:
		return &Node{kind: expressionKind, unknown: true, typ: schema.Any, field: n.field, parent: n.parent, key: n.key, index: n.index, from: n.from}
	}
	if found := n.Lookup(key); found != nil {
		return found
	}
	if field := n.typ.Struct.Field(key); field != nil {
		return &Node{typ: field.Type, field: field, parent: n}
	}
	return &Node{typ: elementType(n.typ), parent: n, key: tokens.Literal(key)}
}

// Compare orders paths as a walk of their tree does.
func (p Path) Compare(other Path) int {
	return slices.CompareFunc(p.Keys(), other.Keys(), func(a, b any) int {
		first, _ := a.(int)
		second, _ := b.(int)
		return cmp.Or(cmp.Compare(first, second), cmp.Compare(fmt.Sprint(a), fmt.Sprint(b)))
	})
}

// Argument returns the path of a Go field that is not in a config's tree, such as DependsOn.
func Argument(goName string) Path { return Path{&schema.Field{Name: goName, GoName: goName}} }

// Beside returns an absent node that has the path of an [Argument] of a config.
func (n *Node) Beside(goName string) *Node {
	return &Node{typ: schema.Any, field: Argument(goName)[0].(*schema.Field), parent: n}
}

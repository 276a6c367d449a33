package tree

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"github.com/kubesynth/kubesynth/internal/core/schema"
	"github.com/kubesynth/kubesynth/internal/tokens"
)

// Path returns the Go field path from the root, such as Spec.Container[0].Image.
func (n *Node) Path() string {
	if n.InView() {
		return n.viewPath()
	}
	if n == nil || n.parent == nil {
		return ""
	}
	above := n.parent.Path()
	switch parent := n.parent; {
	case parent.kind == repeatKind || parent.kind == spreadKind:
		return above
	case n.field != nil:
		return schema.Join(above, n.field.GoName)
	case parent.typ.Kind == schema.Object:
		return parent.typ.GoPath(above, n.key)
	case parent.kind == mapKind || n.key != "":
		return fmt.Sprintf("%s[%q]", above, n.key)
	default:
		return fmt.Sprintf("%s[%d]", above, n.index)
	}
}

// IsSensitive reports whether the value, or one that contains it, must not be printed.
func (n *Node) IsSensitive() bool {
	for ; n != nil; n = n.parent {
		if n.concealed || n.field != nil && n.field.Sensitive {
			return true
		}
	}
	return false
}

// Display returns a string, a number or a bool as Go source, cut to fit a message. It is empty
// for any other value, and for a sensitive one.
func (n *Node) Display() string {
	const longest = 80
	if n == nil || n.IsSensitive() {
		return ""
	}
	if n.InView() {
		return n.origin.Display()
	}
	switch n.kind {
	case stringKind:
		shown := tokens.Elide(n.template)
		if runes := []rune(shown); len(runes) > longest {
			return strconv.Quote(string(runes[:longest])) + "..."
		}
		return strconv.Quote(shown)
	case numberKind:
		return strconv.FormatFloat(n.number, 'f', -1, 64)
	case boolKind:
		return strconv.FormatBool(n.truth)
	default:
		return ""
	}
}

// pathStep matches a field, an index or a quoted key.
var pathStep = regexp.MustCompile(`^(?:\.?(\w+)|\[(\d+)\]|\[("(?:[^"\\]|\\.)*")\])`)

// Follow is the reverse of Path. Like At, it makes an absent node for what is not set, and stops at an unknown one.
func (n *Node) Follow(path string) (*Node, error) {
	for rest := path; rest != "" && !n.unknown; {
		step := pathStep.FindStringSubmatch(rest)
		if step == nil {
			return nil, fmt.Errorf(`%q is not a path such as Port[0].Name or Limits["cpu"]`, path)
		}
		if n = n.follow(step[1], step[2], step[3]); n == nil {
			return nil, fmt.Errorf("the block has no field %s", path[:len(path)-len(rest)+len(step[0])])
		}
		rest = rest[len(step[0]):]
	}
	return n, nil
}

func (n *Node) follow(goName, index, quotedKey string) *Node {
	if n.unknown {
		return n
	}
	absent := &Node{typ: cmp.Or(n.typ.Elem, schema.Any), parent: n}
	switch kind := n.typ.Kind; {
	case goName != "" && n.InView():
		return n.followInView(goName)
	case goName != "" && kind == schema.Object:
		if at := slices.IndexFunc(n.typ.Struct.Fields, func(field *schema.Field) bool { return field.GoName == goName }); at >= 0 {
			return n.At(n.typ.Struct.Fields[at].Name)
		}
		if inline := n.typ.Struct.Inline(); inline != nil {
			return n.At(inline.Name).follow(goName, "", "")
		}
		if rest := n.typ.Struct.Rest; rest != nil && rest.GoName == goName {
			return n // Its entries are the struct's.
		}
	case index != "" && (kind == schema.List || kind == schema.Dynamic):
		at, _ := strconv.ParseInt(index, 10, 32)
		if n.kind == listKind && int(at) < len(n.children) {
			return n.children[at]
		}
		absent.index = int32(at)
		return absent
	case quotedKey != "" && (kind == schema.Map || kind == schema.Dynamic || kind == schema.Object && n.typ.Struct.Keyed):
		absent.key, _ = strconv.Unquote(quotedKey)
		return cmp.Or(n.Lookup(absent.key), absent)
	}
	return nil
}

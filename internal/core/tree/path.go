package tree

import (
	"fmt"
	"strconv"
)

// Path returns the Go field path from the root, such as Spec.Container[0].Image.
func (n *Node) Path() string {
	if n == nil || n.parent == nil {
		return ""
	}
	above := n.parent.Path()
	switch n.parent.kind {
	case listKind:
		return fmt.Sprintf("%s[%d]", above, n.index)
	case mapKind:
		return fmt.Sprintf("%s[%q]", above, n.key)
	case repeatKind, spreadKind:
		return above
	default:
		if above != "" {
			above += "."
		}
		return above + n.field.GoName
	}
}

// IsSensitive reports whether the value, or one that contains it, must not be printed.
func (n *Node) IsSensitive() bool {
	for ; n != nil; n = n.parent {
		if n.field != nil && n.field.Sensitive {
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
	switch n.kind {
	case stringKind:
		if runes := []rune(n.template); len(runes) > longest {
			return strconv.Quote(string(runes[:longest])) + "..."
		}
		return strconv.Quote(n.template)
	case numberKind:
		return strconv.FormatFloat(n.number, 'f', -1, 64)
	case boolKind:
		return strconv.FormatBool(n.truth)
	default:
		return ""
	}
}

package tree

import (
	"reflect"
	"regexp"
	"strconv"

	"github.com/kubesynth/kubesynth/internal/core/schema"
	"github.com/kubesynth/kubesynth/internal/tokens"
)

// Unknown stands in plain data for what only Terraform can tell.
type Unknown struct {
	// Template is the value as written, such as "nginx:${var.tag}". It may be empty, and is for a sensitive one.
	Template string
	// Spread marks a list element that stands for any number of elements, or none.
	Spread bool
	// Sensitive marks a value that must not be shown, even if its source knows it.
	Sensitive bool
}

// UnknownKey stands for any number of further keys in a map.
const UnknownKey = "${...}"

// wideInteger matches what exactNumber writes.
var wideInteger = regexp.MustCompile(`^\$\{(-?[1-9]\d{15,})\}$`)

// WideInteger returns the number in a template that holds one which a float64 would round.
func WideInteger(template string) (number int64, is bool) {
	if digits := wideInteger.FindStringSubmatch(template); digits != nil {
		number, err := strconv.ParseInt(digits[1], 10, 64)
		return number, err == nil
	}
	return 0, false
}

// Data returns the value for a library that takes plain data: nil, bool, float64, an int64 too wide
// for that, string as Terraform evaluates it, []any, map[string]any and [Unknown].
func (n *Node) Data() any {
	switch {
	case n.IsAbsent():
		return nil
	case n.unknown:
		template, spread := n.Expression()
		if number, isWide := WideInteger(template); isWide {
			return number
		}
		if n.IsSensitive() {
			return Unknown{Spread: spread, Sensitive: true}
		}
		return Unknown{Template: template, Spread: spread && n.field == nil && n.key == ""}
	case n.kind == listKind:
		list := make([]any, len(n.children))
		for i, element := range n.children {
			list[i] = element.Data()
		}
		return list
	case n.HasKeys():
		entries := make(map[string]any, len(n.children))
		for _, entry := range n.children {
			if key, known := entry.Key(); !known {
				entries[UnknownKey] = Unknown{}
			} else if !entry.implied {
				entries[key] = entry.Data()
			}
		}
		return entries
	case n.kind == stringKind:
		return n.text
	}
	return n.JSON(Encoding{})
}

// FromData is the reverse of [Node.Data].
func FromData(data any) *Node {
	root := &Node{typ: schema.Any}
	root.read(Escaped(data))
	return root
}

// Escaped returns plain data with each text as the template that evaluates to it.
func Escaped(data any) any {
	return MapText(data, func(text string) string {
		if text == UnknownKey {
			return text
		}
		return tokens.Literal(text)
	})
}

// MapText returns a copy of JSON data in which each string and each key has been through a function.
func MapText(data any, change func(string) string) any {
	return MapLeaves(data, change, func(leaf any) any {
		if text, isText := leaf.(string); isText {
			return change(text)
		}
		return leaf
	})
}

// MapLeaves returns a copy of JSON data in which each key, and each value that holds no other, has been through a function.
func MapLeaves(data any, changeKey func(string) string, change func(any) any) any {
	switch data := data.(type) {
	case []any:
		list := make([]any, len(data))
		for i, element := range data {
			list[i] = MapLeaves(element, changeKey, change)
		}
		return list
	case map[string]any:
		entries := make(map[string]any, len(data))
		for key, entry := range data {
			entries[changeKey(key)] = MapLeaves(entry, changeKey, change)
		}
		return entries
	}
	return change(data)
}

func (n *Node) fillUnknown(value Unknown) {
	n.kind, n.unknown, n.template, n.sensitive = expressionKind, true, value.Template, value.Sensitive
	if value.Spread {
		n.kind = spreadKind
	}
}

// Equals reports whether two values have the same [Node.Data].
func (n *Node) Equals(other *Node) bool { return reflect.DeepEqual(n.Data(), other.Data()) }

package model

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/tokens"
)

// Truth is the answer to a question that an unknown value may leave open.
type Truth uint8

// The answers, in the order in which min is "and" and max is "or".
const (
	No Truth = iota
	Maybe
	Yes
)

func truth(b bool) Truth {
	if b {
		return Yes
	}
	return No
}

// Value is a place in an object's body, and what is there. Every step from an absent value leads
// to an absent one, and every step from an unknown value to an unknown one.
type Value struct {
	object *Object
	raw    any
	// The step from parent is a list's index, or else name, read as index says.
	parent *Value
	name   string
	index  int
}

const (
	dottedFields = -1 - iota
	oneKey
)

// onStep is set by the test that holds every path to the API's types.
var onStep func(Value)

func (v Value) step(raw any, name string, index int) Value {
	next := Value{v.object, raw, &v, name, index}
	if onStep != nil {
		onStep(next)
	}
	return next
}

func child(raw any, key string) any {
	switch raw := raw.(type) {
	case Unknown:
		return Unknown{}
	case map[string]any:
		value, set := raw[key]
		if !set && raw[UnknownKey] != nil {
			return Unknown{}
		}
		return value
	}
	return nil
}

// Get follows fields, as in "spec.template.spec".
func (v Value) Get(fields string) Value {
	raw := v.raw
	for rest := fields; rest != "" && raw != nil; {
		var field string
		field, rest, _ = strings.Cut(rest, ".")
		raw = child(raw, field)
	}
	return v.step(raw, fields, dottedFields)
}

// Key returns a map's entry, whose key may hold dots.
func (v Value) Key(key string) Value { return v.step(child(v.raw, key), key, oneKey) }

// Items yields a list's elements. One unknown element stands for those of an unknown list.
func (v Value) Items() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		if v.IsUnknown() {
			yield(v.step(Unknown{Spread: true}, "", 0))
		}
		list, _ := v.raw.([]any)
		for i, item := range list {
			if !yield(v.step(item, "", i)) {
				return
			}
		}
	}
}

// Keys returns a map's known keys in order, and whether those are all.
func (v Value) Keys() (keys []string, all bool) {
	entries, _ := v.raw.(map[string]any)
	keys = slices.Sorted(maps.Keys(entries))
	keys = slices.DeleteFunc(keys, func(key string) bool { return key == UnknownKey || entries[key] == nil })
	return keys, !v.IsUnknown() && entries[UnknownKey] == nil
}

// Object returns the object that the value is in.
func (v Value) Object() *Object { return v.object }

// IsAbsent reports whether the value is certainly not set.
func (v Value) IsAbsent() bool { return v.raw == nil }

// IsUnknown reports whether only Terraform can tell the value, and whether it is set.
func (v Value) IsUnknown() bool {
	_, unknown := v.raw.(Unknown)
	return unknown
}

// IsSet reports whether the value is certainly set. What it holds may be unknown.
func (v Value) IsSet() bool { return !v.IsAbsent() && !v.IsUnknown() }

// Or returns the value, or the other if it is absent.
func (v Value) Or(other Value) Value {
	if v.IsAbsent() {
		return other
	}
	return v
}

// Text returns a known scalar as Terraform converts it to a string, and "" for anything else.
func (v Value) Text() string { return text(v.raw) }

func text(raw any) string {
	switch raw := raw.(type) {
	case string:
		return raw
	case float64:
		return strconv.FormatFloat(raw, 'f', -1, 64)
	case bool:
		return strconv.FormatBool(raw)
	}
	return ""
}

// Int returns a known whole number, or fallback for an absent value.
func (v Value) Int(fallback int) (n int, known bool) {
	if v.IsAbsent() {
		return fallback, true
	}
	n, err := strconv.Atoi(v.Text())
	return n, err == nil
}

// Is compares the value's Text, which is "" for an absent one, with some choices.
func (v Value) Is(choices ...string) Truth {
	if v.IsUnknown() {
		return Maybe
	}
	return truth(slices.Contains(choices, v.Text()))
}

// Contains reports whether a list has an element.
func (v Value) Contains(element string) (found Truth) {
	for item := range v.Items() {
		found = max(found, item.Is(element))
	}
	return found
}

// Strings calls visit for each known string at or below the value, in no order, with the keys that lead to it.
func (v Value) Strings(visit func(keys []string, text string)) { visitStrings(v.raw, nil, visit) }

func visitStrings(raw any, keys []string, visit func([]string, string)) {
	switch raw := raw.(type) {
	case string:
		visit(keys, raw)
	case []any:
		for _, item := range raw {
			visitStrings(item, keys, visit)
		}
	case map[string]any:
		for key, item := range raw {
			visitStrings(item, append(keys, key), visit)
		}
	}
}

// Template returns an unknown value as it was written, or "".
func (v Value) Template() string {
	unknown, _ := v.raw.(Unknown)
	return unknown.Template
}

// Source returns a known scalar as source text, and "" for anything else.
func (v Value) Source() string {
	if text, ok := v.raw.(string); ok {
		return strconv.Quote(text)
	}
	return v.Text()
}

// Path returns the strings and ints that lead from the body to the value.
func (v Value) Path() []any {
	if v.parent == nil {
		return nil
	}
	path := v.parent.Path()
	switch v.index {
	case dottedFields:
		for field := range strings.FieldsFuncSeq(v.name, func(c rune) bool { return c == '.' }) {
			path = append(path, field)
		}
		return path
	case oneKey:
		return append(path, v.name)
	}
	return append(path, v.index)
}

// Locate returns how the user spelt the value's field, and where.
func (v Value) Locate() (written string, at diag.Position) {
	path := v.Path()
	if v.object.Locate != nil {
		return v.object.Locate(path)
	}
	var yaml strings.Builder
	for _, step := range path {
		if key, ok := step.(string); ok && key != "" && !strings.ContainsAny(key, "./[]\" \n") {
			yaml.WriteString("." + key)
		} else {
			fmt.Fprintf(&yaml, "[%#v]", step)
		}
	}
	return strings.TrimPrefix(yaml.String(), "."), v.object.Position
}

// Name is a name, a namespace or a label's value. An unknown one keeps the template that it was
// written as, so that two uses of one variable are still equal.
type Name string

const (
	unknownMark = "\x00"
	// Any stands for every stack or namespace in a [Scope].
	Any = "\x01"
)

func nameOf(raw any) Name {
	if unknown, ok := raw.(Unknown); ok {
		return Name(unknownMark + unknown.Template)
	}
	return Name(text(raw))
}

// Known reports whether the name is known before Terraform runs.
func (n Name) Known() bool { return !strings.HasPrefix(string(n), unknownMark) }

// String returns a known name, or else its template.
func (n Name) String() string {
	if n == unknownMark {
		return "(unknown)"
	}
	return tokens.Elide(strings.TrimPrefix(string(n), unknownMark))
}

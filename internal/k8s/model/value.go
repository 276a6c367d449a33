package model

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/kubesynth/kubesynth/internal/core/tree"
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

// Value is a node of an object's body. Every step from an absent value leads to an absent one, and
// every step from an unknown value to an unknown one.
type Value struct {
	*tree.Node
	object *Object
}

// Object returns the object that the value is in.
func (v Value) Object() *Object { return v.object }

// Get follows fields, as in "spec.template.spec".
func (v Value) Get(fields string) Value {
	for rest := fields; rest != ""; {
		var field string
		field, rest, _ = strings.Cut(rest, ".")
		v = v.Key(field)
	}
	return v
}

// Key returns a map's entry, whose key may hold dots.
func (v Value) Key(key string) Value { return Value{v.Entry(key), v.object} }

// Items yields a list's elements. One unknown element stands for those of an unknown list.
func (v Value) Items() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		if v.IsUnknown() {
			yield(v.Key(""))
		}
		for _, item := range v.Node.Items() {
			if !v.IsList() || !yield(Value{item, v.object}) {
				return
			}
		}
	}
}

// Or returns the value, or the other if it is absent.
func (v Value) Or(other Value) Value {
	if v.IsAbsent() {
		return other
	}
	return v
}

// Text returns a known scalar as Terraform converts it to a string, and "" for anything else.
func (v Value) Text() string {
	text, _ := v.AsText()
	return text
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

// Template returns an unknown value as it was written, or "".
func (v Value) Template() string {
	if !v.IsUnknown() {
		return ""
	}
	unknown, _ := v.Data().(tree.Unknown)
	return unknown.Template
}

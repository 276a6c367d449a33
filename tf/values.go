package tf

import (
	"github.com/kubesynth/kubesynth/internal/tokens"
)

// Literal returns text that reaches the provider unchanged. Every other string is a Terraform
// template, in which "${" and "%{" start an expression. References inside the text still resolve.
func Literal(text string) *string { return new(tokens.Literal(text)) }

// List returns the value of a list or set field. With no elements it is empty, which differs from unset.
func List[T string | float64 | bool](elements ...T) *[]*T {
	list := make([]*T, len(elements))
	for i, element := range elements {
		list[i] = &element
	}
	return &list
}

// Map returns the value of a map field.
func Map[T string | float64 | bool](entries map[string]T) *map[string]*T {
	pointers := make(map[string]*T, len(entries))
	for key, entry := range entries {
		pointers[key] = &entry
	}
	return &pointers
}

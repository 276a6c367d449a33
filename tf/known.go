package tf

import (
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/tokens"
)

// Known returns the value of a field, if it is set and does not depend on Terraform. A reference to
// a value that the program gave a Kubernetes resource, such as namespace.Metadata().Name(), is known.
func Known[T string | float64 | int | bool](field *T) (value T, known bool) {
	var held any
	switch n := resolved(field); any(value).(type) {
	case string:
		held, known = n.Text()
	case float64:
		held, known = n.Number()
	case int:
		var number float64
		number, known = n.Number()
		held = int(number)
	default:
		held, known = n.Bool()
	}
	return held.(T), known
}

// KnownPrefix returns the text that a field certainly starts with, and whether that is all of it.
// For "docker.io/app:${var.tag}" it is "docker.io/app:".
func KnownPrefix(field *string) (prefix string, whole bool) {
	n := resolved(field)
	if text, known := n.Text(); known {
		return text, true
	}
	template, _ := n.Templates()
	return tokens.Prefix(template), false
}

func resolved(field any) *tree.Node {
	n := tree.Build(field)
	n.ResolveReferences(func(string, *tree.Node) {})
	return n
}

package updates

import (
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/k8s/syntax"
)

type node = tree.Node

func text(n *node) string { return model.Value{Node: n}.Text() }

// IsZero reports whether a value is what a state has for a field that is not set.
func IsZero(n *node) bool {
	if n.IsList() || n.IsMap() {
		return len(n.Items()) == 0
	}
	scalar := n.IsKnown() && !n.HasKeys()
	return n.IsAbsent() || scalar && isZeroScalar(n.Data())
}

func isZeroScalar(value any) bool {
	return value == nil || value == "" || value == 0.0 || value == false
}

// Items returns the elements of a list. One object counts as a list of one.
func Items(n *node) []*node {
	if n.HasKeys() {
		return []*node{n}
	}
	return n.Items()
}

// item returns an element, or nil.
func item(list []*node, index int) *node {
	if index < len(list) {
		return list[index]
	}
	return nil
}

// sameScalar compares two values of a field, which may be nil, as the server does.
func sameScalar(a, b *node, field *fields.Field) bool {
	if text(a) == text(b) {
		return true
	}
	order, valid := compareQuantities(text(a), text(b))
	return field != nil && field.API.Shape == fields.Quantity && valid && order == 0
}

func compareQuantities(a, b string) (order int, valid bool) {
	first, firstValid := syntax.ParseQuantity(a)
	second, secondValid := syntax.ParseQuantity(b)
	return first.Cmp(second), firstValid && secondValid
}

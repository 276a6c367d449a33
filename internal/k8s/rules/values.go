package rules

import (
	"slices"

	"github.com/kubesynth/kubesynth/internal/core/schema"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
)

type node = tree.Node

// The provider cannot tell a zero value from an unset one, so has and lacks do not either.
// Both are false of an unknown value.

// has reports whether a value is certainly set to something other than "", 0, false or no items.
func has(n *node) bool {
	if n.IsList() || n.IsMap() {
		count, _ := n.Len()
		return count > 0
	}
	return n.IsKnown() && !lacks(n)
}

// lacks reports whether a value is certainly unset, "", 0, false or without items.
func lacks(n *node) bool {
	if n.IsAbsent() {
		return true
	}
	if text, known := n.Text(); known {
		return text == ""
	}
	if number, known := n.Number(); known {
		return number == 0 && (n.Field() == nil || n.Field().Type != schema.Any) // In a count or a percentage, 0 is a value.
	}
	if truth, known := n.Bool(); known {
		return !truth
	}
	return (n.IsList() || n.IsMap()) && len(n.Items()) == 0
}

// is reports whether a string is certainly one of some values. An unset string is "".
func is(n *node, values ...string) bool {
	text, known := textOr(n, "")
	return known && slices.Contains(values, text)
}

// isNot reports whether a string is certainly none of some values. An unset string is "".
func isNot(n *node, values ...string) bool { return !n.IsUnknown() && !is(n, values...) }

// textOr returns a string, or the fallback if it is unset.
func textOr(n *node, fallback string) (text string, known bool) {
	if n.IsAbsent() {
		return fallback, true
	}
	return n.AsText()
}

// numberOr returns a number, or the fallback if it is unset.
func numberOr(n *node, fallback float64) (number float64, known bool) {
	if n.IsAbsent() {
		return fallback, true
	}
	return n.Number()
}

// same reports whether two values are certainly equal. An unset one counts as the fallback.
func same(a, b *node, fallback string) bool {
	x, xKnown := textOr(a, fallback)
	y, yKnown := textOr(b, fallback)
	return xKnown && yKnown && x == y
}

// differ reports whether two values are certainly set and not equal.
func differ(a, b *node) bool { return a.IsKnown() && b.IsKnown() && !same(a, b, "") }

// first returns the first item of a list, or the list itself if that is unknown.
func first(list *node) *node {
	if items := list.Items(); len(items) > 0 {
		return items[0]
	}
	if list.IsUnknown() {
		return list
	}
	return nil
}

// distinct counts the different strings in a set, which Terraform rids of repeats.
func distinct(set *node) (count int, known bool) {
	items := set.Items()
	for i, item := range items {
		if !item.IsKnown() {
			return 0, false
		}
		if !slices.ContainsFunc(items[:i], func(earlier *node) bool { return same(earlier, item, "") }) {
			count++
		}
	}
	return count, !set.IsUnknown()
}

// contains reports whether a list certainly holds a string.
func contains(list *node, wanted string) bool {
	return slices.ContainsFunc(list.Items(), func(item *node) bool {
		text, known := item.Text()
		return known && text == wanted
	})
}

// find returns the block of a list that has a name at a path. If there is none, certain says
// that no unknown block or name can be it either.
func find(list *node, name string, path ...string) (block *node, certain bool) {
	certain = !list.IsUnknown()
	for _, item := range list.Items() {
		text, known := textOr(item.Get(path...), "")
		if known && text == name {
			return item, true
		}
		certain = certain && known
	}
	return nil, certain
}

// kindOf returns the API type of a known block in a body, the kind of one in a config, or "".
func kindOf(block *node) string {
	if plan := block.Schema(); plan != nil {
		return fields.Kind(plan.Subject)
	}
	return ""
}

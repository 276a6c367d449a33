package rules

import (
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/core/schema"
	"github.com/kubesynth/kubesynth/internal/k8s/facts"
)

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
		return number == 0
	}
	if truth, known := n.Bool(); known {
		return !truth
	}
	return (n.IsList() || n.IsMap()) && len(n.Items()) == 0
}

// blank reports whether a block holds nothing but empty text and empty collections. Unless one
// of its fields has a default, the provider reads such a block as nil.
func blank(block *node) bool {
	return block.Plan() != nil && !slices.ContainsFunc(block.Items(), func(value *node) bool {
		kind := value.Field().Type.Kind
		return !lacks(value) || value.IsKnown() && (kind == schema.Number || kind == schema.Bool)
	})
}

// textOr returns a string, or the fallback if it is unset.
func textOr(n *node, fallback string) (text string, known bool) {
	if n.IsAbsent() {
		return fallback, true
	}
	return n.Text()
}

// numberOr returns a 32-bit field as the provider sends it, or the fallback if it is unset.
func numberOr(n *node, fallback float64) (number float64, known bool) {
	if n.IsAbsent() {
		return fallback, true
	}
	number, known = n.Number()
	return cutTo32Bits(number), known
}

func cutTo32Bits(number float64) float64 { return float64(int32(int64(number))) }

// same reports whether two values are certainly equal. An unset one counts as the fallback.
func same(a, b *node, fallback string) bool {
	if x, known := a.Number(); known {
		y, known := b.Number()
		return known && x == y
	}
	x, xKnown := textOr(a, fallback)
	y, yKnown := textOr(b, fallback)
	return xKnown && yKnown && x == y
}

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

// kindOf returns the kind of a known block, or "".
func kindOf(block *node) string {
	if plan := block.Plan(); plan != nil {
		return facts.Kind(plan.Subject)
	}
	return ""
}

// condition is a test that holds only when it certainly does.
type condition func(n *node) bool

// isSet holds when the value at a dotted path is not a zero value.
func isSet(path string) condition {
	steps := strings.Split(path, ".")
	return func(n *node) bool { return has(n.Get(steps...)) }
}

// isUnset holds when the value at a dotted path is unset or a zero value.
func isUnset(path string) condition {
	steps := strings.Split(path, ".")
	return func(n *node) bool { return lacks(n.Get(steps...)) }
}

// isOmitted holds when the value at a dotted path is not even a zero value.
func isOmitted(path string) condition {
	steps := strings.Split(path, ".")
	return func(n *node) bool { return n.Get(steps...).IsAbsent() }
}

// is holds when the string at a dotted path is one of some values. An unset string is "".
func is(path string, values ...string) condition { return compare(path, values, true) }

// isNot holds when the string at a dotted path is none of some values. An unset string is "".
func isNot(path string, values ...string) condition { return compare(path, values, false) }

func compare(path string, values []string, wanted bool) condition {
	steps := strings.Split(path, ".")
	return func(n *node) bool {
		text, known := textOr(n.Get(steps...), "")
		return known && slices.Contains(values, text) == wanted
	}
}

func and(a, b condition) condition { return func(n *node) bool { return a(n) && b(n) } }

func or(a, b condition) condition { return func(n *node) bool { return a(n) || b(n) } }

// ownedBy holds for a block directly inside a block of a kind.
func ownedBy(kind string) condition {
	return func(n *node) bool { return kindOf(n.Owner()) == kind }
}

// within holds anywhere in a resource of some kinds.
func within(kinds ...string) condition {
	return func(n *node) bool { return slices.Contains(kinds, kindOf(n.Root())) }
}

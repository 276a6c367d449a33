package updates

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/k8s/fields"
)

// A difference is a value of After, which may be unset, that an update changes.
type difference struct {
	at *node
	// field has the names in its path, joined by dots.
	field string
	// certain is false where the new value is unknown.
	certain bool
}

// differsIn returns a difference in a field such as "spec.selector", or nil. It prefers a certain one.
func (c *Change) differsIn(field string, except ...string) (found *difference) {
	if !c.compared {
		c.compared = true
		c.compareObjects(c.Before.Body, c.After.Body)
	}
	for i, d := range c.differences {
		within := func(outer string) bool { return strings.HasPrefix(d.field+".", outer+".") }
		if within(field) && !slices.ContainsFunc(except, within) && (found == nil || d.certain && !found.certain) {
			found = &c.differences[i]
		}
	}
	return found
}

func (c *Change) compareObjects(before, after *node) {
	block := fields.BlockIn(cmp.Or(after.Schema(), before.Schema()))
	for _, key := range allKeys(before, after) {
		field, _ := block.APIField(key)
		old, now := before.Lookup(key), after.Entry(key)
		if old.IsAbsent() && isImplied(now, block, field) || now.IsAbsent() && isImplied(old, block, field) {
			continue
		}
		c.compare(old, now, field)
	}
}

// isImplied reports whether an object means the same without one of its values.
func isImplied(value *node, block *fields.Block, field *fields.Field) bool {
	switch {
	case field == nil || value.IsAbsent():
		return IsZero(value)
	case field.API.Pointer && field.API.Shape == fields.Bool: // Here a default is usually the provider's alone.
		return isServerDefault(block, field, value, value.Parent())
	case field.Child != nil:
		return value.IsKnown() && len(value.Items()) == 0
	default:
		return IsZero(value) && !field.API.Pointer || isDefault(block, field, value, value.Parent())
	}
}

func (c *Change) compare(before, after *node, field *fields.Field) {
	switch olds, nows := before.Items(), after.Items(); {
	case after.IsUnknown():
		c.addDifference(after, false)
	case (before.IsList() || after.IsList()) && len(olds) != len(nows):
		c.addDifference(after, !slices.ContainsFunc(nows, (*node).IsUnknown))
	case before.IsList() || after.IsList():
		for i := range nows {
			c.compare(olds[i], nows[i], field)
		}
	case !before.HasKeys() && !after.HasKeys():
		if before.IsAbsent() != after.IsAbsent() || !sameScalar(before, after, field) {
			c.addDifference(after, true)
		}
	case field != nil && field.API.Map:
		for _, key := range allKeys(before, after) {
			c.compare(before.Lookup(key), after.Entry(key), field)
		}
	default:
		c.compareObjects(before, after)
	}
}

func (c *Change) addDifference(at *node, certain bool) {
	c.differences = append(c.differences, difference{at, fieldPath(at), certain})
}

// fieldPath returns the names that lead to a value, as in "spec.port.name".
func fieldPath(n *node) string { return strings.Join(n.Path().Names(), ".") }

func allKeys(a, b *node) []string {
	first, _ := a.Keys()
	second, _ := b.Keys()
	return slices.Compact(slices.Sorted(slices.Values(append(first, second...))))
}

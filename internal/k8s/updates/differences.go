package updates

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
)

// Difference is one value that two trees do not share. Either side may be absent.
type Difference struct {
	// Path has an [ItemKey] in place of an index, where a list's items have keys.
	Path     tree.Path
	Old, New *tree.Node
	// Reordered is set if they are lists whose common items stand in another order.
	Reordered bool
}

// Compare returns the differences as people look for them, with the items of a list matched wherever they stand.
func Compare(before, after *tree.Node) []Difference {
	c := comparison{matchItems: true}
	c.objects(nil, before, after)
	return c.found
}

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
		var byIndex comparison
		byIndex.objects(nil, c.Before.Body, c.After.Body)
		for _, d := range byIndex.found {
			isOpen := d.New.IsUnknown() || d.New.IsList() && slices.ContainsFunc(d.New.Items(), (*node).IsUnknown)
			c.differences = append(c.differences, difference{d.New, fieldPath(d.New), !isOpen})
		}
		c.compared = true
	}
	for i, d := range c.differences {
		within := func(outer string) bool { return strings.HasPrefix(d.field+".", outer+".") }
		if within(field) && !slices.ContainsFunc(except, within) && (found == nil || d.certain && !found.certain) {
			found = &c.differences[i]
		}
	}
	return found
}

// A comparison takes two values for equal if the API server would. Like the server, it compares lists by index, unless matchItems is set.
type comparison struct {
	matchItems bool
	found      []Difference
}

func (c *comparison) objects(path tree.Path, before, after *node) {
	block := fields.BlockIn(cmp.Or(after.Schema(), before.Schema()))
	implied := isImplied
	if c.matchItems {
		implied = goesWithoutSaying
	}
	for _, key := range allKeys(before, after) {
		field, _ := block.APIField(key)
		old, now := before.Lookup(key), after.Entry(key)
		if old.IsAbsent() && implied(now, block, field) || now.IsAbsent() && implied(old, block, field) {
			continue
		}
		found := len(c.found)
		c.values(path.With(key), old, now, field)
		if c.matchItems && len(c.found) == found && old.IsAbsent() != now.IsAbsent() && countsWhenEmpty(field) {
			c.add(path.With(key), old, now)
		}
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

func (c *comparison) values(path tree.Path, before, after *node, field *fields.Field) {
	switch olds, nows := before.Items(), after.Items(); {
	case after.IsUnknown():
		c.add(path, before, after)
	case (before.IsList() || after.IsList()) && c.matchItems:
		c.matched(path, before, after, field)
	case (before.IsList() || after.IsList()) && len(olds) != len(nows):
		c.add(path, before, after)
	case before.IsList() || after.IsList():
		for i := range nows {
			c.values(path.With(i), olds[i], nows[i], field)
		}
	case !before.HasKeys() && !after.HasKeys():
		if before.IsAbsent() != after.IsAbsent() || !sameScalar(before, after, field) || c.matchItems && field == nil && !before.Equals(after) {
			c.add(path, before, after)
		}
	case c.matchItems && before.HasKeys() != after.HasKeys() && !before.IsAbsent() && !after.IsAbsent():
		c.add(path, before, after)
	case field != nil && field.API.Map:
		for _, key := range allKeys(before, after) {
			c.values(path.With(key), before.Lookup(key), after.Entry(key), field)
		}
	default:
		c.objects(path, before, after)
	}
}

func (c *comparison) add(path tree.Path, before, after *node) {
	c.found = append(c.found, Difference{Path: path, Old: before, New: after})
}

// fieldPath returns the names that lead to a value, as in "spec.port.name".
func fieldPath(n *node) string { return strings.Join(n.Path().Names(), ".") }

func allKeys(a, b *node) []string {
	first, _ := a.Keys()
	second, _ := b.Keys()
	return slices.Compact(slices.Sorted(slices.Values(append(first, second...))))
}

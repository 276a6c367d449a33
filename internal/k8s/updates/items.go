package updates

import (
	"slices"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
)

// ItemKey is a step of a path that picks a list's item by the value of one of its fields.
type ItemKey struct{ Field, Value string }

// GoString is how a path prints it.
func (k ItemKey) GoString() string { return k.Field + "=" + diag.Printable(k.Value) }

// keyFields tell the items of Kubernetes' lists apart, and most of those in custom resources. The first that does so is taken.
var keyFields = []string{"mountPath", "name", "containerPort", "port", "path", "host", "key", "topologyKey", "ip", "type", "secretName"}

// keyOfItems returns the field by which two lists can be matched, or "".
func keyOfItems(olds, nows []*node) string {
	tellsApart := func(name string, items []*node) bool {
		seen := map[string]bool{"": true}
		for _, each := range items {
			key := each.Lookup(name)
			if seen[text(key)] || key.IsSensitive() {
				return false
			}
			seen[text(key)] = true
		}
		return true
	}
	for _, name := range keyFields {
		if tellsApart(name, olds) && tellsApart(name, nows) {
			return name
		}
	}
	return ""
}

// matched compares two lists, of which one may be absent. One of plain values differs as a whole.
func (c *comparison) matched(path tree.Path, before, after *node, field *fields.Field) {
	olds, nows := before.Items(), after.Items()
	same := func(old, now *node) bool {
		inner := comparison{matchItems: true}
		inner.values(nil, old, now, field)
		return inner.found == nil
	}
	if !before.IsList() && !before.IsAbsent() || !after.IsList() && !after.IsAbsent() {
		c.add(path, before, after)
		return
	}
	if !slices.ContainsFunc(slices.Concat(olds, nows), (*node).HasKeys) {
		if !slices.EqualFunc(olds, nows, same) {
			c.add(path, before, after)
		}
		return
	}
	step := func(_ *node, index int) any { return index }
	key := keyOfItems(olds, nows)
	if key != "" {
		step = func(item *node, _ int) any { return ItemKey{key, text(item.Lookup(key))} }
		same = func(old, now *node) bool { return step(old, 0) == step(now, 0) }
	}
	partners, unpaired := pair(olds, nows, same)
	paired := slices.DeleteFunc(slices.Clone(partners), func(partner int) bool { return partner < 0 })
	// Without keys, as many that go as come are taken for edits.
	edited := key == "" && len(olds) == len(nows)
	for i, now := range nows {
		switch {
		case partners[i] >= 0:
			c.values(path.With(step(now, i)), olds[partners[i]], now, field)
		case edited:
			c.values(path.With(i), olds[unpaired[0]], now, field)
			unpaired = unpaired[1:]
		case key != "" && key != "name" && slices.Contains(unpaired, i): // A port or a host is a value as much as a key.
			c.values(path.With(step(now, i)), olds[i], now, field)
			unpaired = slices.DeleteFunc(unpaired, func(old int) bool { return old == i })
		default:
			c.add(path.With(step(now, i)), nil, now)
		}
	}
	for _, i := range unpaired {
		c.add(path.With(step(olds[i], i)), olds[i], nil)
	}
	if isSet := field != nil && field.Terraform != nil && field.Terraform.Set; !isSet && !slices.IsSorted(paired) {
		c.found = append(c.found, Difference{Path: path, Old: before, New: after, Reordered: true})
	}
}

// pair returns for each new item the index of its old one, or -1, and the indexes of the old ones that are left.
func pair(olds, nows []*node, same func(old, now *node) bool) (partners, unpaired []int) {
	for i := range olds {
		unpaired = append(unpaired, i)
	}
	for _, now := range nows {
		partner := -1
		if at := slices.IndexFunc(unpaired, func(i int) bool { return same(olds[i], now) }); at >= 0 {
			partner = unpaired[at]
			unpaired = slices.Delete(unpaired, at, at+1)
		}
		partners = append(partners, partner)
	}
	return partners, unpaired
}

package updates

import (
	"cmp"
	"slices"

	"github.com/kubesynth/kubesynth/internal/core/schema"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
)

// An edit is the outermost thing that an update of a typed resource sets, changes or removes.
type edit struct {
	// at is the value in After, which may be unset.
	at      *node
	outcome fields.Outcome
	// certain is false where the new value is unknown.
	certain bool
}

func (e edit) isInClaimTemplate() bool {
	return e.at.Path().HasPrefix(tree.Path{"spec", "volume_claim_template"})
}

// edits returns those with an outcome, one for each field.
func (c *Change) edits(outcome fields.Outcome) (found []edit) {
	if c.Action != Update || c.IsManifest() {
		return nil
	}
	walk := editWalk{c.Resource.Type, func(e edit) {
		if e.outcome == outcome && !slices.ContainsFunc(found, func(earlier edit) bool { return fieldPath(earlier.at) == fieldPath(e.at) }) {
			found = append(found, e)
		}
	}}
	walk.block(c.Terraform.Before, c.Terraform.After, c.Resource.Root())
	return found
}

type editWalk struct {
	resourceType string
	visit        func(edit)
}

func (w editWalk) block(before, after *node, block *fields.Block) {
	for _, field := range block.Fields {
		if field.Terraform == nil || field.API.Name == "" && !field.Inline {
			continue
		}
		old, now := before.Get(field.Terraform.Name), after.Get(field.Terraform.Name)
		if !isEdit(old, now, block, field) {
			continue
		}
		now = after.At(field.Terraform.Name)
		if field.Child != nil && len(Items(old)) == len(Items(now)) && !now.IsUnknown() && !slices.ContainsFunc(Items(now), (*node).IsUnknown) {
			w.blocks(old, now, field)
			continue
		}
		isSet := func(value, holder *node) bool {
			return !isDefault(block, field, value, holder) && (!IsZero(value) || !value.IsAbsent() && !isZeroScalar(field.Default))
		}
		update := fields.UpdateOf(w.resourceType, fieldPath(now))
		outcome := update.Change
		switch {
		case !isSet(old, before):
			outcome = cmp.Or(update.Set, outcome)
		case !isSet(now, after) && update.Remove != fields.Stays:
			outcome = cmp.Or(update.Remove, outcome)
		}
		w.visit(edit{now, outcome, !isOpen(now)})
		// The plan is no replacement, so what the block holds decides.
		if field.Child != nil && (outcome == fields.Varies || outcome == fields.Replaces || outcome == fields.Untried) && !isOpen(now) {
			w.blocks(old, now, field)
		}
	}
}

func isEdit(old, now *node, block *fields.Block, field *fields.Field) bool {
	switch {
	case field.Computed && now.IsAbsent(), field.NeverSent && now.IsUnknown(): // A policy's uid and generation are unknown in each update, though nobody sets them.
		return false
	case field.API.List && IsZero(now) && old.IsList() && isServerDefault(block, field, old, old.Parent()): // The server makes the same list again.
		return false
	}
	return !sameArgument(old, now, field)
}

// blocks compares two lists by index. Of a set, it pairs up the elements that the other side lacks.
func (w editWalk) blocks(old, now *node, field *fields.Field) {
	olds, nows := Items(old), Items(now)
	if field.Terraform.Set {
		olds, nows = without(olds, nows, field), without(nows, olds, field)
	}
	for i := range max(len(olds), len(nows)) {
		after := item(nows, i)
		if after == nil && field.Terraform.Type.Kind == schema.List {
			after = now.Descend(len(Items(now)) + i - len(nows))
		}
		w.block(item(olds, i), cmp.Or(after, now), field.Child)
	}
}

func without(list, others []*node, field *fields.Field) []*node {
	return slices.DeleteFunc(slices.Clone(list), func(element *node) bool {
		return slices.ContainsFunc(others, func(other *node) bool { return sameArgument(element, other, field) })
	})
}

// sameArgument compares as the provider does, for which a zero value is none.
func sameArgument(a, b *node, field *fields.Field) bool {
	switch {
	case IsZero(a) && IsZero(b):
		return true
	case a.IsUnknown() || b.IsUnknown():
		return false
	case a.HasKeys() || b.HasKeys():
		return (field.Child != nil && a.HasKeys() == b.HasKeys() || field.Child == nil && len(a.Items()) == len(b.Items())) &&
			!slices.ContainsFunc(allKeys(a, b), func(key string) bool {
				return !sameArgument(a.Lookup(key), b.Lookup(key), cmp.Or(field.Child.Field(key), field))
			})
	case a.IsList() || b.IsList():
		return slices.EqualFunc(a.Items(), b.Items(), func(a, b *node) bool { return sameArgument(a, b, field) })
	default:
		return sameScalar(a, b, field)
	}
}

// isOpen reports whether a value is unknown, or one of the items or entries that it holds itself. A block's fields do not count.
func isOpen(n *node) bool {
	return n.IsUnknown() || n.Schema() == nil && slices.ContainsFunc(n.Items(), (*node).IsUnknown)
}

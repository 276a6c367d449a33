package updates

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/core/schema"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
)

// A place is in a typed resource. path is as in "spec.port[0].name", and field the same without indexes.
type place struct{ path, field string }

func (p place) enter(field *fields.Field) place {
	if p.path == "" {
		return place{field.Terraform.Name, field.Terraform.Name}
	}
	return place{p.path + "." + field.Terraform.Name, p.field + "." + field.Terraform.Name}
}

func (p place) index(field *fields.Field, i int) place {
	if field.Terraform.Type.Kind == schema.List {
		p.path += fmt.Sprintf("[%d]", i)
	}
	return p
}

func (p place) within(field string) bool { return strings.HasPrefix(p.field+".", field+".") }

// An edit is the outermost thing that an update of a typed resource sets, changes or removes.
type edit struct {
	place
	outcome fields.Outcome
	// certain is false where the new value is unknown.
	certain bool
}

// edits returns those with an outcome, one for each field.
func (c *Change) edits(outcome fields.Outcome) (found []edit) {
	if c.Action != Update || c.IsManifest() {
		return nil
	}
	walk := editWalk{c.Resource.Type, func(e edit) {
		if e.outcome == outcome && !slices.ContainsFunc(found, func(earlier edit) bool { return earlier.field == e.field }) {
			found = append(found, e)
		}
	}}
	walk.block(c.Terraform.Before, c.Terraform.After, c.Resource.Root(), place{})
	return found
}

type editWalk struct {
	resourceType string
	visit        func(edit)
}

func (w editWalk) block(before, after map[string]any, block *fields.Block, outer place) {
	for _, field := range block.Fields {
		if field.Terraform == nil || field.API.Name == "" && !field.Inline {
			continue
		}
		old, now := before[field.Terraform.Name], after[field.Terraform.Name]
		// A policy's uid and generation are unknown in each update, though nobody sets them.
		if field.Computed && now == nil || field.NeverSent && isUnknown(now) || sameArgument(old, now, field) {
			continue
		}
		at, olds, nows := outer.enter(field), items(old), items(now)
		if field.Child != nil && len(olds) == len(nows) && !isUnknown(now) && !slices.ContainsFunc(nows, isUnknown) {
			w.blocks(olds, nows, field, at)
			continue
		}
		isSet := func(value any, holder map[string]any) bool {
			return !isDefault(block, field, value, holder) && (!IsZero(value) || value != nil && !IsZero(field.Default))
		}
		update := fields.UpdateOf(w.resourceType, at.field)
		outcome := update.Change
		switch {
		case !isSet(old, before):
			outcome = cmp.Or(update.Set, outcome)
		case !isSet(now, after) && update.Remove != fields.Stays:
			outcome = cmp.Or(update.Remove, outcome)
		}
		w.visit(edit{at, outcome, !holdsUnknown(now)})
		// The plan is no replacement, so what the block holds decides.
		if field.Child != nil && (outcome == fields.Varies || outcome == fields.Replaces || outcome == fields.Untried) && !holdsUnknown(now) {
			w.blocks(olds, nows, field, at)
		}
	}
}

// blocks compares two lists by index. Of a set, it pairs up the elements that the other side lacks.
func (w editWalk) blocks(olds, nows []any, field *fields.Field, at place) {
	if field.Terraform.Set {
		olds, nows = without(olds, nows, field), without(nows, olds, field)
	}
	for i := range max(len(olds), len(nows)) {
		w.block(item(olds, i), item(nows, i), field.Child, at.index(field, i))
	}
}

func without(list, others []any, field *fields.Field) []any {
	return slices.DeleteFunc(slices.Clone(list), func(element any) bool {
		return slices.ContainsFunc(others, func(other any) bool { return sameArgument(element, other, field) })
	})
}

// sameArgument compares as the provider does, for which a zero value is none.
func sameArgument(a, b any, field *fields.Field) bool {
	switch first, second := asMap(a), asMap(b); {
	case IsZero(a) && IsZero(b):
		return true
	case isUnknown(a) || isUnknown(b):
		return false
	case first != nil || second != nil:
		return (field.Child != nil || len(first) == len(second)) && !slices.ContainsFunc(allKeys(first, second), func(key string) bool {
			return !sameArgument(first[key], second[key], cmp.Or(field.Child.Field(key), field))
		})
	case items(a) != nil || items(b) != nil:
		return slices.EqualFunc(items(a), items(b), func(a, b any) bool { return sameArgument(a, b, field) })
	default:
		return sameScalar(a, b, field)
	}
}

func holdsUnknown(value any) bool {
	for _, entry := range asMap(value) {
		if isUnknown(entry) {
			return true
		}
	}
	list, _ := value.([]any)
	return isUnknown(value) || slices.ContainsFunc(list, isUnknown)
}

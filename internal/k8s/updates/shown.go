package updates

import (
	"slices"

	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
)

// Differences returns what an update, a replacement or any step of a patch does to the object, without what only seems to differ in a plan.
func (p *Plan) Differences(c *Change) []Difference {
	if c.IsPatch() || c.IsDirect() {
		return c.Between(c.Before, c.After)
	}
	r := &run{Plan: p, change: c}
	found := slices.DeleteFunc(Compare(c.Before.Body, c.After.Body), func(d Difference) bool {
		// Kubernetes ignores the name of a Job's template, where package kube keeps a fingerprint.
		return r.isLeftToServer(d) || c.After.Kind == model.Job && d.Path.HasPrefix(tree.Path{"spec", "template", "metadata", "name"})
	})
	// Of a write-only value, a plan shows only the revision.
	for _, field := range c.Resource.Root().Fields {
		old, now := c.Terraform.Before.Get(field.WriteOnly+"_revision"), c.Terraform.After.Get(field.WriteOnly+"_revision")
		if field.WriteOnly == "" || IsZero(now) {
			continue
		}
		path, secret := tree.Path{field.API.Name}, tree.FromData(tree.Unknown{Sensitive: true})
		if found = slices.DeleteFunc(found, func(d Difference) bool { return d.Path.HasPrefix(path) }); !sameArgument(old, now, field) {
			found = append(found, Difference{Path: path, Old: secret, New: secret})
		}
	}
	return found
}

// isLeftToServer reports whether After lacks a value only because the server, or a controller, is the one to give it.
func (r *run) isLeftToServer(d Difference) bool {
	c := r.change
	if !d.New.IsAbsent() {
		return false
	}
	if c.IsManifest() { // An apply removes only what an earlier one has written, but a list may be written as a whole.
		_, isField := d.Path[len(d.Path)-1].(string)
		return (isField || c.Action == Replace) && c.Terraform.Before.Get("manifest").Descend(d.Old.Path().Keys()...).IsAbsent()
	}
	for old := d.Old; c.Action == Replace && old.Parent() != nil; old = old.Parent() {
		name, _ := old.Key()
		block := fields.BlockIn(old.Parent().Schema())
		field, _ := block.APIField(name)
		if field == nil || !field.Computed {
			continue
		}
		key, written := keyOf(block, field), old.Written()
		if key == "meta.ObjectMeta.name" || d.Old.HasKeys() && d.Parts() == nil || r.mayBeAssigned(key, written, written.Owner()) {
			return true
		}
	}
	return false
}

// Parts returns a difference for each field or item of a value that is added or removed as a whole.
func (d Difference) Parts() []Difference {
	c := comparison{matchItems: true}
	c.values(d.Path, d.Old, d.New, nil)
	return c.found
}

// IsDefault reports whether an object certainly means the same without one of its fields.
func IsDefault(value *tree.Node) bool {
	name, _ := value.Key()
	block := fields.BlockIn(value.Parent().Schema())
	field, _ := block.APIField(name)
	return goesWithoutSaying(value, block, field)
}

// goesWithoutSaying is isImplied for people, from whom nothing may be hidden that could matter.
func goesWithoutSaying(value *node, block *fields.Block, field *fields.Field) bool {
	switch {
	case value.IsAbsent() || field == nil:
		return value.IsAbsent()
	case field.Child != nil && countsWhenEmpty(field):
		return false
	case (field.API.KeepsZero || field.Fill != nil) && field.Child == nil && !IsZero(value): // What the provider fills in is not what none means.
		return isServerDefault(block, field, value, value.Parent())
	}
	return isImplied(value, block, field)
}

// countsWhenEmpty reports whether an empty value may differ from none, as a selector that selects all does, or any field without a schema.
func countsWhenEmpty(field *fields.Field) bool {
	return field == nil || field.Child != nil && field.API.Pointer && !field.API.List && !field.EmptyIsUnset
}

package direct

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubesynth/kubesynth/internal/cli/cluster"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/load/plan"
	"github.com/kubesynth/kubesynth/internal/k8s/merge"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/k8s/updates"
)

// OutdoesProvider reports whether the provider's own update would leave another object than a tried edit does.
func (e *Edit) OutdoesProvider(ctx context.Context, planned *plan.Plan) bool {
	c := e.change
	switch {
	case c.Action != updates.Update, e.IsHidden(), e.regrowth != nil, e.Reroutes, e.Contested != nil, e.AtRisk() != nil:
		return true
	case e.IsDone():
		return planned.Differences(c) != nil && (c.IsManifest() || !e.NeedsRecord(planned))
	case !c.IsManifest():
		return planned.Mishandles(c)
	case e.Open:
		return true
	}
	// The provider fails an apply whose answer differs from its plan, as by a default in a new field.
	own := cluster.Applying(c)
	if !merge.Holds(e.next, e.request.Want) || !merge.Holds(own.Body, e.Next()) {
		return true
	}
	applied, _, err := e.server.DryRun(ctx, cluster.RefTo(e.live), own)
	return err != nil || !merge.Equal(merge.Written(applied.Object), e.Next())
}

// Fights reports whether the provider has an update for an object that is as it should be, and must be held back.
func (e *Edit) Fights(planned *plan.Plan) bool {
	return e.change.Action != updates.Keep && (e.change.Action == updates.Replace || planned.Differences(e.change) != nil || e.AtRisk() != nil)
}

// NeedsRecord reports whether the plan has a change only because the state's record is of an earlier configuration.
func (e *Edit) NeedsRecord(planned *plan.Plan) bool {
	c := e.change
	switch _, isRevised := c.Revision(); {
	case c.LacksSchema():
		return !merge.Equal(c.Terraform.Before.Get("manifest").Data(), e.Next())
	case c.IsManifest():
		return c.Action == updates.Replace || !c.Terraform.Before.Get("manifest").Equals(c.Terraform.After.Get("manifest")) && e.Fights(planned)
	case c.Action != updates.Update || isRevised:
		return isRevised
	}
	// The provider reads a key of Kubernetes' own domain only if the record has it.
	return slices.ContainsFunc(planned.Differences(c), func(d updates.Difference) bool { return d.Old.IsAbsent() && d.Path.HasPrefix(tree.Path{"metadata"}) })
}

// AtRisk returns a value of another's that the provider's update would erase, or nil.
func (e *Edit) AtRisk() *merge.Value {
	if at := slices.IndexFunc(e.Kept, e.isAtRisk); at >= 0 {
		return &e.Kept[at]
	}
	return nil
}

// isAtRisk reports whether the provider's update would erase another's value, or fail on it.
func (e *Edit) isAtRisk(v merge.Value) bool {
	c, path := e.change, make([]any, len(v.Names))
	for i, name := range v.Names {
		path[i] = name
	}
	has := func(o *model.Object, path ...any) bool { return !o.Body.Descend(path...).IsAbsent() }
	isKey := len(path) == 3 && path[0] == "metadata"
	switch {
	case v.Writer == "" && !v.IsItem && !isKey, v.OfStatus && !isKey:
		return false
	case c.IsManifest():
		return !isKey && (v.IsItem || !has(c.After, path...))
	case path[0] != "metadata":
		return v.IsItem || !has(c.After, path...)
	case cluster.IsPut(c.After.Kind.Name), has(c.Before, path...):
		return true
	}
	// The provider writes a whole map where it has seen none.
	return isKey && v.Writer != "" && !v.OfStatus && !has(c.Before, path[:2]...) && has(c.After, path[:2]...)
}

// Folded is [merge.Request.Folded] for the object as it is after the edit.
func (e *Edit) Folded(live *unstructured.Unstructured) []any {
	request, operation := e.request, "Update"
	if request.Live = live.Object; e.change.IsManifest() {
		operation = "Apply"
	}
	return request.Folded(operation)
}

package diff

import (
	"cmp"
	"slices"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/k8s/updates"
)

// object returns the lines about what the program has changed in an object, and about what others have.
func (p printer) object(c *updates.Change, writers Writers) (edits, drift []string) {
	switch {
	case c.Action == updates.Create && c.Applied != nil && !c.Applied.Get("spec.ttlSecondsAfterFinished").IsAbsent():
		return []string{"! its last run has ended, and has been cleared away"}, nil
	case c.Action == updates.Create && c.Applied != nil && !c.IsPatch():
		return nil, []string{"+ it is missing from the cluster"}
	case c.Action == updates.Create && c.After.MakesPods() && !c.IsPatch():
		for _, container := range c.After.Containers() {
			edits = append(edits, "+ image: "+cut(p.flow(container.Get("image").Node), 0))
		}
		return edits, nil
	case c.IsPatch() && (c.Action == updates.Create || c.Action == updates.Delete):
	case c.Action != updates.Update && c.Action != updates.Replace:
		return nil, nil
	}
	return p.differences(c, writers)
}

func (p printer) differences(c *updates.Change, writers Writers) (edits, drift []string) {
	var drifted, edited []updates.Difference
	if c := cmp.Or(c.Overridden, c); c.Applied != nil && c.Before != nil && c.After != nil {
		drifted, edited = c.Between(c.Applied, c.Before), c.Between(c.Applied, c.After)
		// A manifest's plan takes over what others have added.
		edited = slices.DeleteFunc(edited, func(d updates.Difference) bool { return d.New.Equals(c.Before.Body.Descend(d.Path...)) })
	}
	managed := sync.OnceValue(func() []metav1.ManagedFieldsEntry {
		if writers == nil {
			return nil
		}
		return writers(c)
	})
	for _, d := range p.plan.Differences(c) {
		if c.Object().Kind == model.Secret && !d.Path.HasPrefix(tree.Path{"metadata"}) && len(d.Path) > 1 {
			d.Old, d.New = hidden(d.Old), hidden(d.New)
		}
		overlaps := func(other updates.Difference) bool {
			return d.Path.HasPrefix(other.Path) || other.Path.HasPrefix(d.Path)
		}
		// A plan does not show all that a person has added.
		if !slices.ContainsFunc(drifted, overlaps) && (!c.IsDirect() || !isPersons(managed(), d)) {
			edits = append(edits, p.lines(d, "")...)
			continue
		}
		note := whoChanged(managed(), d)
		if slices.ContainsFunc(edited, overlaps) {
			edits = append(edits, p.lines(d, "also "+note)...)
		} else {
			drift = append(drift, p.lines(d, note)...)
		}
	}
	return edits, drift
}

func hidden(value *tree.Node) *tree.Node {
	if value.IsAbsent() {
		return nil
	}
	return tree.FromData(tree.Unknown{Sensitive: true})
}

package updates

import (
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
)

// Between is [Compare] for two versions of the change's object. For a patch one may be nil, and the paths are those in the object that it patches.
func (c *Change) Between(before, after *model.Object) (found []Difference) {
	if !c.IsPatch() {
		return Compare(before.Body, after.Body)
	}
	var old, now *node
	if before != nil {
		old = before.Body
	}
	if after != nil {
		now = after.Body
	}
	for _, d := range Compare(old, now) {
		if place := patchedPlace(c.Object(), d.Path[0]); place != nil {
			d.Path = place.With(d.Path[1:]...)
			found = append(found, d)
		}
	}
	return found
}

// patchedPlace returns where a field of a patch goes, or nil for one that only says which object is meant.
func patchedPlace(patch *model.Object, field any) tree.Path {
	template := tree.Path{"spec", "template"}
	if patch.Kind == model.CronJob {
		template = tree.Path{"spec", "jobTemplate", "spec", "template"}
	}
	switch field {
	case "data", "stringData":
		return tree.Path{field}
	case "labels", "annotations":
		return tree.Path{"metadata", field}
	case "templateAnnotations":
		return template.With("metadata", "annotations")
	case "taints":
		return tree.Path{"spec", "taints"}
	case "env":
		if name := patch.Get("initContainer").Text(); name != "" {
			return template.With("spec", "initContainers", ItemKey{"name", name}, field)
		}
		return template.With("spec", "containers", ItemKey{"name", patch.Get("container").Text()}, field)
	}
	return nil
}

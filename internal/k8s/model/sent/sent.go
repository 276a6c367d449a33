// Package sent works out, from a resource's config, the object that the provider will send.
package sent

import (
	"slices"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
)

// Objects collects what the resources of an app do to a cluster.
type Objects struct {
	// Declared are the objects, in the order in which they were added.
	Declared []*model.Declaration
	// Patches change objects that something else creates. Their bodies are not objects.
	Patches []*model.Declaration
}

// Add fills in a declaration's Body, Locate, Waits and Ignored from a resource's config and the
// paths in its ignore_changes, and keeps it. It keeps nothing of the tree.
//
// It reports false, and does nothing, for a config that leaves no trace in the cluster: a data source,
// a token request, or a resource of another provider.
func (o *Objects) Add(d *model.Declaration, config *tree.Node, ignoreChanges []string) bool {
	if config.Plan() == nil {
		return false
	}
	resource := fields.ResourceOf(config.Plan().Subject)
	switch {
	case resource == nil || resource.Effect == fields.Requests:
		return false
	case resource.Type == fields.ManifestType:
		declareManifest(d, config, ignoreChanges)
	default:
		declareTyped(d, config, calledBy(resource, config), ignoreChanges)
	}
	if resource.Effect == fields.Patches {
		o.Patches = append(o.Patches, d)
	} else {
		o.Declared = append(o.Declared, d)
	}
	return true
}

// calledBy returns the resource whose API a config leads the provider to call.
func calledBy(resource *fields.Resource, config *tree.Node) *fields.Resource {
	if resource.Type == "kubernetes_horizontal_pod_autoscaler" && (!lacks(config.Get("spec", "metric")) || !lacks(config.Get("spec", "behavior"))) {
		return fields.ResourceOf(resource.Type + "_v2beta2")
	}
	return resource
}

func declareTyped(d *model.Declaration, config *tree.Node, resource *fields.Resource, ignoreChanges []string) {
	root := resource.Root()
	t := translation{path: make([]step, 0, 16)}
	d.Body = map[string]any{}
	if resource.Kind != "" {
		d.Body["apiVersion"], d.Body["kind"] = resource.APIVersion, resource.Kind
	}
	t.fill(d.Body, config, root)
	moves := t.moves
	d.Locate = func(path []any) (string, diag.Position) { return goPath(root, moves, path), d.Position }
	d.Waits = waits(config, root)
	for _, path := range ignoreChanges {
		if field, inAPI := apiPath(root, path); inAPI {
			d.Ignored = append(d.Ignored, field)
		}
	}
}

// waits reports whether the provider certainly waits for pods to run, or for a claim to be bound.
func waits(config *tree.Node, root *fields.Block) bool {
	if root.Field("target_state") != nil {
		states := config.Get("target_state")
		return !states.IsUnknown() && !slices.ContainsFunc(states.Items(), func(state *tree.Node) bool {
			text, known := state.Text()
			return !known || text == "Pending"
		})
	}
	for _, name := range [...]string{"wait_for_rollout", "wait_for_completion", "wait_until_bound"} {
		if field := root.Field(name); field != nil {
			return attribute(config.Get(name), field) == true
		}
	}
	return false
}

// Package sent derives, from a resource's config, the object that the provider will send.
package sent

import (
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/core/inspect"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
)

// Body returns a config, or a block of one, in the API's spelling. It is nil for what has no
// counterpart there, such as a data source or a resource of another provider.
func Body(config *tree.Node) *tree.Node {
	if config.Schema() == nil {
		return nil
	}
	subject := config.Schema().Subject
	if subject == fields.ManifestType {
		return withCopyMarked(OfManifest(config.At("manifest")))
	}
	block := fields.BlockOf(subject)
	resource := fields.ResourceOf(subject)
	if resource != nil {
		resource = calledBy(resource, config)
		block = resource.Root()
	}
	if block == nil || block.APIType == "" {
		return nil
	}
	var members []*tree.Node
	if resource != nil && resource.Kind != "" {
		members = []*tree.Node{tree.Scalar(resource.APIVersion, nil).AsEntry("apiVersion"), tree.Scalar(resource.Kind, nil).AsEntry("kind")}
	}
	return withCopyMarked(tree.Collect(block.Body, config, appendFields(members, config, block, block)))
}

// withCopyMarked marks the annotation in which kubectl keeps a copy of a whole Secret.
func withCopyMarked(body *tree.Node) *tree.Node {
	if body.Schema().Subject == "core.Secret" {
		if copied := body.Get("metadata", "annotations").Lookup("kubectl.kubernetes.io/last-applied-configuration"); copied.IsKnown() {
			copied.Written().MarkSensitive()
		}
	}
	return body
}

// calledBy returns the resource whose API a config leads the provider to call.
func calledBy(resource *fields.Resource, config *tree.Node) *fields.Resource {
	if resource.Type == "kubernetes_horizontal_pod_autoscaler" && (!lacks(config.Get("spec", "metric")) || !lacks(config.Get("spec", "behavior"))) {
		return fields.ResourceOf(resource.Type + "_v2beta2")
	}
	return resource
}

// Declare returns what a resource has the provider send, or nil unless it is one of the Kubernetes provider's.
func Declare(r *inspect.Resource, config *tree.Node) *model.Declaration {
	if config.Schema() == nil || r.MovedTo != "" {
		return nil
	}
	resource := fields.ResourceOf(config.Schema().Subject)
	if resource == nil {
		return nil
	}
	root := calledBy(resource, config).Root()
	d := &model.Declaration{Resource: r, Body: Body(config), Effect: resource.Effect, Waits: !r.Deployed && waits(config, root)}
	for _, text := range r.IgnoreChanges {
		if path, inAPI := ignoredPath(root, text); inAPI {
			d.Ignored = append(d.Ignored, path.Names())
		}
	}
	for _, item := range config.Get("computed_fields").Items() {
		if text, _ := item.Text(); text != "" {
			path, _ := tree.ParsePath(text)
			d.Ignored = append(d.Ignored, path.Names())
		}
	}
	return d
}

// DeclareAll is [Declare] for those of some resources that it serves.
func DeclareAll(resources []*inspect.Resource) (declarations []*model.Declaration) {
	for _, r := range resources {
		if d := Declare(r, r.Config()); d != nil {
			declarations = append(declarations, d)
		}
	}
	return declarations
}

// ignoredPath spells an entry of ignore_changes as the API does. It is empty for "all".
func ignoredPath(root *fields.Block, text string) (_ tree.Path, inAPI bool) {
	path, _ := tree.ParsePath(strings.Trim(text, "${}"))
	switch {
	case len(path) == 0:
		return nil, false
	case path[0] == "all":
		return nil, true
	case root.APIType == "":
		return path[1:], path[0] == "manifest" || path[0] == "object"
	}
	path, inAPI = root.APIPath(path)
	return path, inAPI && len(path) > 0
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
	for _, name := range fields.Waits {
		if field := root.Field(name); field != nil {
			return attribute(config.Get(name), field) == true
		}
	}
	return false
}

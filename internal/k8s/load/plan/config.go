// Package plan reads what terraform show -json prints: the objects that will exist, and what changes.
package plan

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/inspect"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/model/release"
	"github.com/kubesynth/kubesynth/internal/k8s/model/synthesized"
	"github.com/kubesynth/kubesynth/internal/k8s/updates"
)

// Resources returns each Kubernetes resource that will exist after the apply, as its configuration has it.
// Unless reveal is set, what the plan marks as sensitive is unknown.
func Resources(from File, reveal bool) (resources []*inspect.Resource, err error) {
	file, name, err := readPlan(from)
	if err != nil {
		return nil, err
	}
	configs := file.configs()
	for _, change := range file.ResourceChanges {
		resource := fields.ResourceOf(change.Type)
		if change.Type == release.Type {
			chart, _ := synthesized.Dig(change.Change.after().Value, "chart").(string)
			resources = append(resources, PartsAsResources(filepath.Dir(from.Name), chart, "", change.Address)...)
		}
		if resource == nil || change.Mode != "managed" || change.Deposed != "" {
			continue
		}
		after, written := change.Change.after(), configs[updates.WithoutKeys(change.Address)]
		if after.Value == nil {
			continue
		}
		config := (&reader{inRoot: change.ModuleAddress == ""}).read(after, written.Expressions, resource, name)
		if !reveal {
			hideSensitive(config, &tree.Correction{})
		}
		resources = append(resources, newResource(change.Address, resource, written.Provider, config))
	}
	return resources, nil
}

func newResource(address string, resource *fields.Resource, provider string, config *tree.Node) *inspect.Resource {
	return &inspect.Resource{
		Subject: address, Address: address, Type: resource.Type, Cluster: synthesized.ClusterOf(provider), Synthesized: true, Config: inspect.Fixed(config),
	}
}

// A reader turns a planned resource back into a config.
type reader struct {
	edits  tree.Correction
	inRoot bool
	// whole keeps what the plan has from the server.
	whole bool
}

func (r *reader) read(planned tree.Planned, expressions map[string]any, resource *fields.Resource, file string) *tree.Node {
	if marks, _ := planned.Sensitive.(map[string]any); resource.Type == fields.ManifestType {
		delete(marks, "object") // It is marked as a whole, for the sake of what is marked in the manifest.
	}
	config := tree.FromPlan(planned, resource.Root().Config).SetOrigin(tree.InTerraform(diag.Position{File: file}))
	r.prune(config, expressions, resource.Root())
	return config
}

// prune takes out what the plan has from the server, or will have. The expressions tell that from
// what the user wrote. They are nil in a dynamic block, which plans do not describe.
func (r *reader) prune(n *tree.Node, expressions map[string]any, block *fields.Block) {
	for _, value := range n.Items() {
		argument := value.Field()
		switch field, written := block.Field(argument.Name), expressions[argument.Name]; {
		case field.Computed && value.IsUnknown() && (argument.Block || !r.mayBeUnknown(written)),
			isLiveNodePort(written) && (value.IsUnknown() || !r.whole),
			!argument.Block && field.Computed && expressions != nil && written == nil && !r.whole:
			r.edits.Remove(value)
		case argument.Block:
			blocks := updates.Items(value)
			for i, each := range blocks {
				r.prune(each, describedBlock(written, i, len(blocks), field), field.Child)
			}
		}
	}
	for _, field := range block.Fields {
		if field.WriteOnly != "" && expressions[field.WriteOnly] != nil && n.Get(field.WriteOnly).IsAbsent() {
			r.edits.Set(n.At(field.WriteOnly), tree.Unknown{Sensitive: true})
		}
	}
}

// mayBeUnknown is false of an expression that Terraform could evaluate, and so found to be null.
func (r *reader) mayBeUnknown(expression any) bool {
	described, isWritten := expression.(map[string]any)
	_, isConstant := described["constant_value"]
	references, _ := described["references"].([]any)
	onlyVariables := r.inRoot && len(references) > 0 && !slices.ContainsFunc(references, func(reference any) bool {
		text, _ := reference.(string)
		return !strings.HasPrefix(text, "var.")
	})
	return isWritten && !isConstant && !onlyVariables
}

// isLiveNodePort is true of an expression that a synth wrote to keep what the server chose.
func isLiveNodePort(expression any) bool {
	references, _ := synthesized.Dig(expression, "references").([]any)
	return slices.ContainsFunc(references, func(reference any) bool {
		text, _ := reference.(string)
		return strings.HasPrefix(text, synthesized.LiveService)
	})
}

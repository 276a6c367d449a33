// Package synthesized reads a stack's Terraform JSON: the objects that it declares, and the
// references in it that lead to literals.
package synthesized

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/inspect"
	"github.com/kubesynth/kubesynth/internal/core/order"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
)

// GuardPrefix starts the address of each resource that a synth adds, and that Terraform keeps in its state.
const GuardPrefix = "terraform_data.kubesynth_"

// Stack is one cdk.tf.json, which decodes into it.
type Stack struct {
	Resource, Data         map[string]map[string]map[string]any
	Locals, Module, Output map[string]any

	ID string `json:"-"`
	// Dependencies returns, in a new slice, the stacks whose outputs it may read.
	Dependencies func() []*Stack `json:"-"`
	// resolved has the value of each reference that has been looked up, and nil for one that is not known.
	resolved map[string]any
}

// Resources returns the stack's Kubernetes resources, in the order of their addresses.
func (s *Stack) Resources(file string) (resources []*inspect.Resource) {
	origin := tree.InTerraform(diag.Position{File: file})
	for _, resourceType := range slices.Sorted(maps.Keys(s.Resource)) {
		resource := fields.ResourceOf(resourceType)
		if resource == nil {
			continue
		}
		for _, name := range slices.Sorted(maps.Keys(s.Resource[resourceType])) {
			body, address := s.Resource[resourceType][name], resourceType+"."+name
			resolved, _ := s.Resolve(body).(map[string]any)
			if resource.Kind == model.Service.Name {
				withoutLiveNodePorts(resolved)
			}
			provider, _ := body["provider"].(string)
			path, _ := Dig(body, "//", "metadata", "path").(string)
			resources = append(resources, &inspect.Resource{
				Stack: s.ID, Subject: cmp.Or(path, address), Address: address, Type: resourceType,
				Synthesized: true, Cluster: ClusterOf(provider), Repeated: IsRepeated(body), IgnoreChanges: ignoreChanges(body),
				Config: inspect.Fixed(tree.FromJSON(resolved, resource.Root().Config).SetOrigin(origin)),
			})
		}
	}
	return resources
}

// Block returns the block or the local at an address, or nil.
func (s *Stack) Block(address string) any {
	first, rest, _ := strings.Cut(address, ".")
	switch first {
	case "local":
		return s.Locals[rest]
	case "module":
		return s.Module[rest]
	case "data":
		dataType, name, _ := strings.Cut(rest, ".")
		return s.Data[dataType][name]
	default:
		return s.Resource[first][rest]
	}
}

// IsRepeated reports whether a resource's body has count or for_each.
func IsRepeated(body map[string]any) bool { return body["count"] != nil || body["for_each"] != nil }

func ignoreChanges(body map[string]any) (paths []string) {
	order.EachString(Dig(body, "lifecycle", "ignore_changes"), func(path string) { paths = append(paths, path) })
	return paths
}

// ClusterOf returns the alias in a provider's address, such as "kubernetes.prod".
func ClusterOf(provider string) string {
	return strings.TrimPrefix(strings.TrimPrefix(provider, "kubernetes"), ".")
}

// Dig follows keys through JSON objects. It returns nil where there is no such path.
func Dig(value any, keys ...string) any {
	for _, key := range keys {
		object, _ := value.(map[string]any)
		value = object[key]
	}
	return value
}

// List returns the blocks that a JSON value has: itself, its elements, or none.
func List(blocks any) []any {
	if list, isList := blocks.([]any); isList || blocks == nil {
		return list
	}
	return []any{blocks}
}

// FirstBlock returns the first of [List], or nil.
func FirstBlock(blocks any) any { return Element(List(blocks), "0") }

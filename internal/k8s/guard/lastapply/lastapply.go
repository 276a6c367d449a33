// Package lastapply adds to a stack's JSON what an update needs to know of the last apply. The
// provider carries some old values over into the new object, where no value in a config can stop it.
//
// The ids and keys of its blocks are in users' state, and must never change.
package lastapply

import (
	"maps"
	"slices"

	"github.com/kubesynth/kubesynth/internal/core/inspect"
	"github.com/kubesynth/kubesynth/internal/k8s/model/synthesized"
)

const (
	secret             = "kubernetes_secret"
	service            = "kubernetes_service"
	clusterRole        = "kubernetes_cluster_role"
	roleBinding        = "kubernetes_role_binding"
	clusterRoleBinding = "kubernetes_cluster_role_binding"
)

// Outline returns what Add reads of each type, beside a resource's name, provider, lifecycle and repetition.
func Outline() map[string][]string {
	outline := map[string][]string{}
	for unversioned, paths := range map[string][]string{
		secret:             {"data", "data_wo_revision", "binary_data_wo_revision"},
		service:            {"spec.type", "spec.port", "spec.dynamic.port"},
		clusterRole:        {"rule", "aggregation_rule"},
		roleBinding:        {"subject"},
		clusterRoleBinding: {"subject"},

		"kubernetes_service_account": {"image_pull_secret"},
		"kubernetes_deployment":      {"spec.template.metadata"},
		"kubernetes_stateful_set":    {"spec.template.metadata"},
		"kubernetes_daemon_set":      {"spec.template.metadata"},
	} {
		outline[unversioned], outline[unversioned+"_v1"] = paths, paths
	}
	return outline
}

// Add adds what a stack needs to its guards. The settings are the stack's own.
func Add(stack *synthesized.Stack, settings inspect.Settings, guards *inspect.Guards) {
	addRemovals(stack, settings, guards)
	addReplacements(stack, guards)
	addNodePorts(stack, guards)
	addPullSecrets(stack, settings, guards)
}

type body = map[string]any

// A block is a resource, or a block in one.
type block struct {
	body
	// address is the resource's, and path leads from there to the block.
	address string
	path    []any
}

// resourcesOf returns the resources of a type and of its _v1 twin, in a fixed order.
func resourcesOf(stack *synthesized.Stack, unversioned string) (found []block) {
	for _, typeName := range []string{unversioned, unversioned + "_v1"} {
		for _, id := range slices.Sorted(maps.Keys(stack.Resource[typeName])) {
			found = append(found, block{body: stack.Resource[typeName][id], address: typeName + "." + id})
		}
	}
	return found
}

// blocksIn returns the blocks under some keys, each of which may hold an object or a list of them.
func (b block) blocksIn(keys ...string) (blocks []block) {
	if len(keys) == 0 {
		return []block{b}
	}
	switch value := b.body[keys[0]].(type) {
	case body:
		return b.inner(value, keys[0]).blocksIn(keys[1:]...)
	case []any:
		for i, element := range value {
			if element, isBlock := element.(body); isBlock {
				blocks = append(blocks, b.inner(element, keys[0], i).blocksIn(keys[1:]...)...)
			}
		}
	}
	return blocks
}

func (b block) inner(its body, steps ...any) block {
	return block{its, b.address, slices.Concat(b.path, steps)}
}

func (b block) set(guards *inspect.Guards, argument string, value any) {
	guards.Edits = append(guards.Edits, inspect.Edit{Address: b.address, Path: b.inner(nil, argument).path, Value: value, Written: b.body[argument]})
}

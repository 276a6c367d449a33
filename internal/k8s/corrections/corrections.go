// Package corrections writes the right value where the provider would send something that a config
// does not say, or would read back something else. It serves typed configs and loaded YAML alike.
//
// A correction is made only where the trap is, so that any other resource keeps its JSON. What no
// value can mend is an error in package rules.
package corrections

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/kubesynth/kubesynth/internal/core/inspect"
	"github.com/kubesynth/kubesynth/internal/core/schema"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
)

type node = tree.Node

// correction edits one known block, whose own blocks have been corrected.
type correction func(block *node, e *editor)

type row struct {
	// kinds are those of the blocks, as fields.Kind names them. Spaces separate names.
	kinds   string
	correct correction
	// atLoad is set if a config from YAML holds the result. The other rows follow the program's edits of that config.
	atLoad bool
}

var table = []row{
	// The provider sends something else than Kubernetes' default.
	{podSpec, inheritNonRoot, true},
	{podSpec, liftNonRoot, false},
	{podSpec, withholdToken, false},
	{"role_binding", subjectNamespaces, true},
	{"stateful_set.spec", fill("revision_history_limit"), true},
	{"replication_controller.spec", gracePeriod, true},
	{"jobspec.JobSpec", indexLimits, true},
	{"horizontal_pod_autoscaler.spec.behavior.scale_down", scaleDownWindow, true},
	{"endpoint_slice.endpoint.condition", endpointConditions, true},
	{"storage_class", fill("allow_volume_expansion"), true},

	// The provider keeps the value of whatever port had this place in the list.
	{"service.spec", targetPorts, false},

	// The server fills in or drops a value, so that every plan would show a change.
	{"podspec.Affinity", dropEmpty("node_affinity pod_affinity pod_anti_affinity"), false},
	{podSpec, dropEmpty("affinity dns_config security_context"), false},
	{fields.Webhooks, dropEmpty("namespace_selector object_selector"), false},
	{"volume.ClaimTemplate", dropEmpty("metadata"), false},
	{"podspec.Container", dropEmpty("termination_message_path"), false},
	{"secret", dropEmpty("type"), false},
	{"service.spec", dropEmpty("cluster_ips"), false},
	{"network_policy.spec.ingress.ports network_policy.spec.egress.ports", dropEmpty("protocol"), false},
	{"podspec.HttpGet", httpPath, true},
	{"volume.Volume", volumeSource, true},
	{"pod", completeRequests, false},
	{"replication_controller", templateLabels, true},
	{"config_map secret", canonicalBase64, false},
	{"manifest", dropNulls, false},

	// Plans would print secrets.
	{"manifest", maskSecret, true},
	{"manifest", maskObject, false},
}

// Apply corrects the tree of a config or a block.
func Apply(config *tree.Node, known inspect.Context) *tree.Correction {
	e := &editor{known: known}
	e.visit(config)
	return &e.Correction
}

// Loaded gives the arguments of a resource that comes from YAML the values that keep its meaning, and returns them.
func Loaded(resourceType string, arguments map[string]any) map[string]any {
	config := tree.FromJSON(arguments, fields.ResourceOf(resourceType).Root().Config)
	e := &editor{loading: true}
	e.visit(config)
	e.WriteToJSON(config, arguments) // Nothing is ignored, since a loaded object has these values from its start.
	return arguments
}

func (e *editor) visit(n *node) {
	n = n.Content()
	for _, child := range n.Items() {
		if field := child.Field(); field == nil || field.Block {
			e.visit(child)
		}
	}
	if plan := n.Schema(); plan != nil {
		for _, row := range rowsOf(plan) {
			if row.atLoad || !e.loading {
				row.correct(n, e)
			}
		}
	}
}

var byPlan sync.Map // *schema.Struct to []row

func rowsOf(plan *schema.Struct) []row {
	if found, ok := byPlan.Load(plan); ok {
		return found.([]row)
	}
	var found []row
	for _, row := range table {
		// Another provider's blocks have no subject.
		if slices.Contains(strings.Fields(row.kinds), fields.Kind(plan.Subject)) {
			found = append(found, row)
		}
	}
	byPlan.Store(plan, found)
	return found
}

// An editor's own Set and Remove are for edits that leave a deployed object as it is.
type editor struct {
	tree.Correction
	known   inspect.Context
	loading bool
}

// mend gives a field a value that changes the object. A deployed object that would be replaced for
// it, or cannot take it, keeps the value that it has until something else replaces it.
func (e *editor) mend(block *node, name string, value any) {
	at := block.At(name)
	if at == block { // This version of the provider lacks the field.
		return
	}
	switch fields.UpdateOf(block.Root().Schema().Subject, strings.Join(at.Path().Names(), ".")).Set {
	case fields.Replaces, fields.Refused, fields.Ignored:
		if at.IsAtFixedPlace() && !at.InDynamicBlock() {
			e.Ignored = append(e.Ignored, ignorePath(at.Path()))
		}
	default:
	}
	e.Set(at, value)
}

// unsetTo is mend for a field that may be set.
func (e *editor) unsetTo(block *node, name string, value any) {
	if block.IsKnown() && block.Get(name).IsAbsent() {
		e.mend(block, name, value)
	}
}

// nullTo is unsetTo that also serves an expression in a dynamic block, which is null for an element that lacks an optional member.
func (e *editor) nullTo(block *node, name string, value any) {
	if own := block.Get(name); block.IsKnown() && own.IsUnknown() && own.InDynamicBlock() && block.Attribute(name) != nil {
		e.mend(block, name, fmt.Sprintf("${%[1]s != null ? %[1]s : %s}", own.Inline(), inline(value)))
	} else {
		e.unsetTo(block, name, value)
	}
}

func inline(value any) string { return tree.BuildDynamic(value).Inline() }

// ignorePath spells a path as ignore_changes does, to which one block is a list.
func ignorePath(path tree.Path) string {
	var steps tree.Path
	for _, step := range path {
		steps = append(steps, step)
		if field, isField := step.(*schema.Field); isField && field.Type.Kind == schema.Object {
			steps = append(steps, 0)
		}
	}
	return steps.String()
}

// fill writes the value that the table of fields has for one that is left out.
func fill(name string) correction {
	return func(block *node, e *editor) { e.unsetTo(block, name, fillOf(block, name)) }
}

func fillOf(block *node, name string) any {
	return tree.Normalize(fields.BlockOf(block.Schema().Subject).Field(name).Fill)
}

// blocksIn returns the known blocks of some lists, with the content of each dynamic one. all is false if there may be others.
func blocksIn(owner *node, lists ...string) (blocks []*node, all bool) {
	all = true
	for _, name := range lists {
		all = all && !owner.Get(name).IsUnknown()
		for _, item := range owner.Get(name).Items() {
			if block := item.Content(); block.IsKnown() {
				blocks = append(blocks, block)
			} else {
				all = false
			}
		}
	}
	return blocks, all
}

// open returns the blocks of some lists for editing, also those that an expression fills.
func (e *editor) open(owner *node, lists ...string) []*node {
	for _, name := range lists {
		for _, item := range owner.Get(name).Items() {
			e.Open(item)
		}
	}
	blocks, _ := blocksIn(owner, lists...)
	return blocks
}

// isEmpty reports whether a value is certainly unset, "", or holds only such values.
func isEmpty(n *node) bool {
	if text, isText := n.Text(); isText {
		return text == ""
	}
	if n.IsList() || n.IsMap() {
		return len(n.Items()) == 0
	}
	return n.IsAbsent() || n.Schema() != nil && !slices.ContainsFunc(n.Items(), func(value *node) bool {
		return !isEmpty(value) || value.Schema() != nil
	})
}

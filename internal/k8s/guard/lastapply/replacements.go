package lastapply

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/core/inspect"
	"github.com/kubesynth/kubesynth/internal/core/order"
	"github.com/kubesynth/kubesynth/internal/k8s/model/synthesized"
	"github.com/kubesynth/kubesynth/internal/tokens"
)

// memory has an instance for each fact.
const memory = synthesized.GuardPrefix + "last_apply"

// A fact is something about an object that the provider cannot change in place, in one direction or both.
//
// Terraform replaces the object when the fact's instance is updated, but not when it is created.
// So a stack that gains the instances replaces nothing.
type fact struct {
	name  string
	holds bool
	// replaces is set if the object cannot be updated to the present value from the other one.
	replaces bool
}

var factsOfType = []struct {
	typeName string
	facts    func(block) []fact
}{
	{secret, secretFacts},
	{clusterRole, clusterRoleFacts},
	{roleBinding, bindingFacts},
	{clusterRoleBinding, bindingFacts},
}

func secretFacts(r block) []fact {
	data, isMap := r.body["data"].(body)
	isUnset := r.body["data"] == nil
	return []fact{
		// Going there would leave the old values in the state, and coming back would empty the Secret.
		{isWriteOnly, r.body["data_wo_revision"] != nil || r.body["binary_data_wo_revision"] != nil, !r.ignores("data_wo_revision")},
		// The provider takes unset data for "keep the keys". Those that another writer has put there must stay.
		{"has data", !isUnset && (!isMap || len(data) > 0) && !r.ignores("data"), isUnset && !r.ignores("data")},
	}
}

func clusterRoleFacts(r block) []fact {
	aggregates := r.mayHave("aggregation_rule")
	return []fact{
		// The provider takes no rules for "keep the rules", and fails to add the first.
		{"has rules", aggregates || r.mayHave("rule"), !r.ignores("rule")},
		// It cannot remove an aggregation, which would go on granting the rules of other roles.
		{"is aggregated", aggregates, !aggregates && !r.ignores("aggregation_rule")},
	}
}

// A ServiceAccount inherits the apiGroup of the User or Group that had its place. The server refuses that, so the old subjects would stay.
func bindingFacts(r block) (facts []fact) {
	if r.blocksIn("dynamic", "subject") != nil {
		return nil
	}
	for i, subject := range r.blocksIn("subject") {
		if kind, _ := subject.body["kind"].(string); !tokens.HasExpression(kind) {
			isAccount := kind == "ServiceAccount"
			facts = append(facts, fact{fmt.Sprintf("has an account as subject %d", i), isAccount, isAccount && !r.ignores("subject")})
		}
	}
	return facts
}

func (b block) mayHave(blockName string) bool {
	_, isExpression := b.body[blockName].(string)
	return isExpression || b.blocksIn(blockName) != nil || b.blocksIn("dynamic", blockName) != nil
}

// ignores reports whether ignore_changes covers an argument, or a part of it.
func (b block) ignores(argument string) (ignored bool) {
	order.EachString(b.lifecycle().body["ignore_changes"], func(path string) {
		ignored = ignored || path == "all" || path == argument || strings.HasPrefix(path, argument+"[") || strings.HasPrefix(path, argument+".")
	})
	return ignored
}

func (b block) lifecycle() block {
	if given := b.blocksIn("lifecycle"); given != nil {
		return given[0]
	}
	return b.inner(nil, "lifecycle")
}

func addReplacements(stack *synthesized.Stack, guards *inspect.Guards) {
	holds := body{}
	for _, row := range factsOfType {
		for _, r := range resourcesOf(stack, row.typeName) {
			var triggers []any
			for _, f := range row.facts(r) {
				key := r.address + " " + f.name
				if holds[key] = f.holds; f.replaces {
					triggers = append(triggers, fmt.Sprintf("%s[%q]", memory, key))
				}
			}
			if lifecycle := r.lifecycle(); triggers != nil {
				own, _ := lifecycle.body["replace_triggered_by"].([]any)
				lifecycle.set(guards, "replace_triggered_by", slices.Concat(own, triggers))
			}
		}
	}
	if len(holds) > 0 {
		guards.Resources[memory] = body{"for_each": holds, "input": "${each.value}"}
	}
}

// IsWorkaround reports whether an entry of a resource's replace_triggered_by only makes up for an update that the
// provider cannot make: one of this package's, or the memory that package kube keeps under the resource's own id.
func IsWorkaround(trigger, id string) bool {
	return strings.HasPrefix(trigger, memory+"[") && !strings.Contains(trigger, isWriteOnly) || strings.HasPrefix(trigger, "terraform_data."+id+"[")
}

const isWriteOnly = "is write-only"

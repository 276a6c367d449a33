// Package rules declares what the Kubernetes provider and the API server refuse, and where the
// provider silently sends something other than what a config says.
//
// Rules follow provider 3.1 and Kubernetes 1.34. They judge the object that the provider sends,
// with its defaults filled in and its dropped fields left out. A rule reports only what is
// certain: whatever depends on an unknown value passes.
//
// A rule is declared with the kinds of block that it is for, and what must hold of each: either a
// requirement from requirements.go, or a plain function that reads the block with values.go and
// reports through reporter.go. A test follows every kind and field name in both through the schemas.
package rules

import (
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/check"
	"github.com/kubesynth/kubesynth/internal/k8s/facts"
)

func init() {
	register("Every resource", generalRules)
	register("Metadata and selectors", metadataRules)
	register("Pods", podRules)
	register("Scheduling", schedulingRules)
	register("Security contexts", securityRules)
	register("Containers", containerRules)
	register("Environment and resources", envRules, resourceRules)
	register("Volumes", volumeRules)
	register("Jobs and CronJobs", jobRules)
	register("Deployments, StatefulSets, DaemonSets and ReplicationControllers", workloadRules)
	register("Services and endpoints", serviceRules, endpointRules)
	register("Ingresses and NetworkPolicies", ingressRules, networkPolicyRules)
	register("ConfigMaps and Secrets", configRules)
	register("Claims, PersistentVolumes and StorageClasses", storageRules)
	register("RBAC", rbacRules)
	register("Autoscalers and disruption budgets", scalingRules)
	register("Quotas, webhooks and other resources", quotaRules, clusterRules)
	register("The provider's silent traps", trapRules)
}

// rule is an entry of the registry, with what it checks in each kind of block.
type rule struct {
	check.Rule
	clauses []clause
}

var registered []rule

func register(title string, lists ...[]rule) {
	var entries []*check.Rule
	for _, rule := range slices.Concat(lists...) {
		registered, entries = append(registered, rule), append(entries, &rule.Rule)
	}
	check.Register(title, entries...)
}

// refuse declares a rule whose findings are errors.
func refuse(name, summary string, clauses ...clause) rule {
	return rule{check.Rule{Name: name, Summary: summary}, clauses}
}

// warn declares a rule whose findings are warnings.
func warn(name, summary string, clauses ...clause) rule {
	return rule{check.Rule{Name: name, Summary: summary, Severity: diag.Warning}, clauses}
}

// clause is what a rule requires of some kinds of block, as facts.Kind names them.
type clause struct {
	kinds        []string
	requirements []requirement
	origin       origin
}

const everyKind = "*"

// on applies requirements to every block of some kinds. Spaces separate the kinds.
func on(kinds string, requirements ...requirement) clause {
	return clause{strings.Fields(kinds), requirements, apiServer}
}

// For returns the rules for the blocks of one subject.
func For(subject string) []*check.Rule {
	kind := facts.Kind(subject)
	var found []*check.Rule
	for _, rule := range registered {
		clauses := slices.DeleteFunc(slices.Clone(rule.clauses), func(c clause) bool {
			return !slices.Contains(c.kinds, kind) && !slices.Contains(c.kinds, everyKind)
		})
		if len(clauses) == 0 {
			continue
		}
		rule.Check = func(block *node, to *check.Reporter) {
			for _, clause := range clauses {
				for i := range clause.requirements {
					clause.requirements[i].run(block, reporter{to, clause.origin})
				}
			}
		}
		found = append(found, &rule.Rule)
	}
	return found
}

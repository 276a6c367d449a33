// Package rules declares what the Kubernetes provider and the API server refuse, and where the
// provider silently sends something other than what a config says.
//
// Rules follow provider 3.1 and Kubernetes 1.34. They judge the object that the provider sends,
// with its defaults filled in and its dropped fields left out. A rule reports only what is
// certain: whatever depends on an unknown value passes.
//
// They also judge a kubernetes_manifest of a built-in kind, which package lowered gives the shape of
// the typed resource. There a field that the provider lacks has its name in the API, such as "hostUsers".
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
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
)

func init() {
	register("Every resource", generalRules)
	register("Manifests", manifestRules, manifestResultRules, manifestListRules, untypedKindRules)
	register("Metadata and selectors", metadataRules, wellKnownRules)
	register("Pods", podRules, podFeatureRules)
	register("Scheduling", schedulingRules)
	register("Security contexts", securityRules)
	register("Containers", containerRules)
	register("Environment and resources", envRules, resourceRules)
	register("Volumes", volumeRules)
	register("Jobs and CronJobs", jobRules, jobPolicyRules)
	register("Deployments, StatefulSets, DaemonSets and ReplicationControllers", workloadRules)
	register("Services and endpoints", serviceRules, endpointRules)
	register("Ingresses and NetworkPolicies", ingressRules, networkPolicyRules)
	register("ConfigMaps and Secrets", configRules)
	register("Claims, PersistentVolumes and StorageClasses", storageRules)
	register("RBAC", rbacRules, grantRules)
	register("Autoscalers and disruption budgets", scalingRules)
	register("Quotas, webhooks and other resources", quotaRules, clusterRules, admissionRules)
	register("The provider's silent traps", trapRules, settlingRules)
}

// rule is an entry of the registry, with what it checks in each kind of block.
type rule struct {
	check.Rule
	clauses []clause
	// applies is set if a config that breaks the rule can be deployed.
	applies bool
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
	return rule{check.Rule{Name: name, Summary: summary}, clauses, false}
}

// warn declares a rule whose findings are warnings.
func warn(name, summary string, clauses ...clause) rule {
	return rule{check.Rule{Name: name, Summary: summary, Severity: diag.Warning}, clauses, true}
}

// trap declares a rule whose findings are errors, though the config applies.
func trap(name, summary string, clauses ...clause) rule {
	return rule{check.Rule{Name: name, Summary: summary}, clauses, true}
}

// clause is what a rule requires of some kinds of block, as fields.Kind names them.
type clause struct {
	kinds        []string
	requirements []requirement
	origin       origin
	// picks, if set, chooses fields from the table, and each is checked by eachPicked.
	picks      func(*fields.Field) bool
	eachPicked checkFunc
}

const everyKind = "*"

// on applies requirements to every block of some kinds. Spaces separate the kinds.
func on(kinds string, requirements ...requirement) clause {
	return clause{kinds: strings.Fields(kinds), requirements: requirements}
}

// For returns the rules for the blocks of one subject.
func For(subject string) []*check.Rule {
	found := rulesFor(subject, false)
	if subject == fields.ManifestType {
		found = append(found, manifestBody)
	}
	return found
}

func rulesFor(subject string, manifest bool) []*check.Rule {
	var found []*check.Rule
	kind := fields.Kind(subject)
	for _, rule := range registered {
		var clauses []clause
		for _, c := range rule.clauses {
			if !c.origin.appliesTo(manifest) || !slices.Contains(c.kinds, kind) && !slices.Contains(c.kinds, everyKind) {
				continue
			}
			if c.picks != nil {
				c.requirements = c.picked(subject)
			}
			if len(c.requirements) > 0 {
				clauses = append(clauses, c)
			}
		}
		if len(clauses) == 0 {
			continue
		}
		rule.Check = func(block *node, to *check.Reporter) {
			for i := range clauses {
				clause := &clauses[i]
				for i := range clause.requirements {
					clause.requirements[i].run(block, reporter{to, clause.origin, manifest, rule.applies})
				}
			}
		}
		found = append(found, &rule.Rule)
	}
	return found
}

func (c clause) picked(subject string) (requirements []requirement) {
	if block := fields.BlockOf(subject); block != nil {
		for _, field := range block.Fields {
			if field.Terraform != nil && c.picks(field) {
				requirements = append(requirements, checkField(field.Terraform.Name, c.eachPicked))
			}
		}
	}
	return requirements
}

// Package rules declares what the API server and the Kubernetes provider refuse in one object, and
// where the provider silently sends something other than what a config says.
//
// Rules follow provider 3.1 and Kubernetes 1.34. What the API server demands is judged on the object
// that the provider sends, in the API's spelling, whatever form the user wrote it in. Only the provider's
// own demands and quirks read the config. A rule reports only what is certain: whatever depends on an
// unknown value passes.
//
// A rule is declared with the types of block that it is for, and what must hold of each: either a
// requirement from requirements.go, or a plain function that reads the block with values.go and
// reports through reporter.go. A test follows every type and field name in both through the schemas.
package rules

import (
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/check"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
)

type section struct {
	title string
	rules []*rule
}

var sections = []section{
	{"Every resource", generalRules},
	{"Manifests", slices.Concat(manifestRules, manifestResultRules, manifestListRules, untypedKindRules)},
	{"Metadata and selectors", slices.Concat(metadataRules, wellKnownRules)},
	{"Pods", slices.Concat(podRules, podFeatureRules)},
	{"Scheduling", schedulingRules},
	{"Security contexts", securityRules},
	{"Containers", containerRules},
	{"Environment and resources", slices.Concat(envRules, resourceRules)},
	{"Volumes", volumeRules},
	{"Jobs and CronJobs", slices.Concat(jobRules, jobPolicyRules)},
	{"Deployments, StatefulSets, DaemonSets and ReplicationControllers", workloadRules},
	{"Services and endpoints", slices.Concat(serviceRules, endpointRules)},
	{"Ingresses and NetworkPolicies", slices.Concat(ingressRules, networkPolicyRules)},
	{"ConfigMaps and Secrets", configRules},
	{"Claims, PersistentVolumes and StorageClasses", storageRules},
	{"RBAC", slices.Concat(rbacRules, grantRules)},
	{"Autoscalers and disruption budgets", scalingRules},
	{"Quotas, webhooks and other resources", slices.Concat(quotaRules, clusterRules, admissionRules)},
	{"The provider's silent traps", slices.Concat(trapRules, settlingRules)},
}

// Sections returns the rules by topic.
func Sections() []check.Section {
	listed := make([]check.Section, len(sections))
	for i, s := range sections {
		listed[i].Title = s.title
		for _, rule := range s.rules {
			listed[i].Rules = append(listed[i].Rules, &rule.Rule)
		}
	}
	return listed
}

// rule is a name, and what it checks in each type of block.
type rule struct {
	check.Rule
	clauses []clause
	// applies is set if a config that breaks the rule can be deployed.
	applies bool
}

// refuse declares a rule whose findings are errors.
func refuse(name, summary string, clauses ...clause) *rule {
	return &rule{check.Rule{Name: name, Summary: summary}, clauses, false}
}

// warn declares a rule whose findings are warnings.
func warn(name, summary string, clauses ...clause) *rule {
	return &rule{check.Rule{Name: name, Summary: summary, Severity: diag.Warning}, clauses, true}
}

// trap declares a rule whose findings are errors, though the config applies.
func trap(name, summary string, clauses ...clause) *rule {
	return &rule{check.Rule{Name: name, Summary: summary}, clauses, true}
}

// judge says who makes a clause's demands.
type judge uint8

const (
	apiServer judge = iota
	providerValidator
	providerQuirk
)

// clause is what a rule requires of some types of block.
type clause struct {
	judge        judge
	kinds        []string
	requirements []requirement
	// derive, if set, returns the requirements for a block of the table of fields.
	derive func(*fields.Block) []requirement
	// only, if set, picks the blocks that the clause is for.
	only func(block *node) bool
}

const everyKind = "*"

// on is what the API server demands of each struct of some API types, such as "core.Container". Spaces separate the types.
func on(apiTypes string, requirements ...requirement) clause {
	return clause{judge: apiServer, kinds: strings.Fields(apiTypes), requirements: requirements}
}

// validator is what the provider demands of a config's blocks, even of those that it never sends.
// The kinds are as fields.Kind names them, and fields have their names in Terraform.
func validator(kinds string, requirements ...requirement) clause {
	return clause{judge: providerValidator, kinds: strings.Fields(kinds), requirements: requirements}
}

// quirk is validator for what the provider drops, fills in, fails on or crashes on as it sends a block.
func quirk(kinds string, requirements ...requirement) clause {
	return clause{judge: providerQuirk, kinds: strings.Fields(kinds), requirements: requirements}
}

// quirkWhere is quirk for each field, of any block, that has some fact in the table of fields.
func quirkWhere(picks func(*fields.Field) bool, check checkFunc) clause {
	c := quirk(everyKind, requirement{calls: check})
	c.derive = func(block *fields.Block) (requirements []requirement) {
		for _, field := range block.Fields {
			if field.Terraform != nil && picks(field) {
				requirements = append(requirements, checkField(field.Terraform.Name, check))
			}
		}
		return requirements
	}
	return c
}

// where narrows a clause to the blocks that pass a test.
func (c clause) where(test func(block *node) bool) clause {
	c.only = test
	return c
}

// in narrows a clause to the blocks in a field of one name.
func (c clause) in(field string) clause {
	return c.where(func(block *node) bool { return block.Path().Last() == field })
}

// under narrows a clause to the blocks that one of some types holds.
func (c clause) under(apiTypes ...string) clause {
	return c.where(func(block *node) bool { return slices.Contains(apiTypes, kindOf(block.Owner())) })
}

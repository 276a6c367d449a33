// Package rules declares what the Kubernetes provider and the API server refuse, and where the
// provider silently sends something other than what a config says.
//
// Rules follow provider 3.1 and Kubernetes 1.34. They judge the object that the provider sends,
// with its defaults filled in and its dropped fields left out. A rule reports only what is
// certain: whatever depends on an unknown value passes.
package rules

import (
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/check"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/facts"
)

// Group is the rules about one subject, and a section of the docs.
type Group struct {
	Title string
	Rules []Rule
}

// Groups holds every rule.
var Groups = []Group{
	{"Every resource", generalRules},
	{"Metadata and selectors", metadataRules},
	{"Pods", podRules},
	{"Scheduling", schedulingRules},
	{"Security contexts", securityRules},
	{"Containers", containerRules},
	{"Environment and resources", slices.Concat(envRules, resourceRules)},
	{"Volumes", volumeRules},
	{"Jobs and CronJobs", jobRules},
	{"Deployments, StatefulSets, DaemonSets and ReplicationControllers", workloadRules},
	{"Services and endpoints", slices.Concat(serviceRules, endpointRules)},
	{"Ingresses and NetworkPolicies", slices.Concat(ingressRules, networkPolicyRules)},
	{"ConfigMaps and Secrets", configRules},
	{"Claims, PersistentVolumes and StorageClasses", storageRules},
	{"RBAC", rbacRules},
	{"Autoscalers and disruption budgets", scalingRules},
	{"Quotas, webhooks and other resources", slices.Concat(quotaRules, clusterRules)},
	{"The provider's silent traps", trapRules},
}

func init() {
	for _, group := range Groups {
		rules := make([]*check.Rule, len(group.Rules))
		for i, rule := range group.Rules {
			rules[i] = &check.Rule{Name: rule.Name, Summary: rule.Summary, Severity: rule.Severity}
		}
		check.Register(group.Title, rules...)
	}
}

// Rule is a named requirement, with its checks for each kind of block.
type Rule struct {
	// Name is stable, since users turn rules off by it.
	Name     string
	Summary  string
	Severity diag.Severity
	places   []place
}

// place binds a check to kinds of block, as facts.Kind names them.
type place struct {
	kinds []string
	check checker
}

type node = tree.Node

// checker looks at one known value, usually a block.
type checker func(n *node, r reporter)

const everyKind = "*"

func refuse(name, summary string, places ...place) Rule {
	return Rule{Name: name, Summary: summary, places: places}
}

func warn(name, summary string, places ...place) Rule {
	return Rule{Name: name, Summary: summary, Severity: diag.Warning, places: places}
}

// on runs checks on every block of some kinds. Here and in every declaration, spaces separate names.
func on(kinds string, checks ...checker) place {
	return place{strings.Fields(kinds), all(checks)}
}

// For returns the rules for the blocks of one subject.
func For(subject string) []*check.Rule {
	kind := facts.Kind(subject)
	var found []*check.Rule
	for _, group := range Groups {
		for _, rule := range group.Rules {
			var checks []checker
			for _, place := range rule.places {
				if slices.Contains(place.kinds, kind) || slices.Contains(place.kinds, everyKind) {
					checks = append(checks, place.check)
				}
			}
			if len(checks) > 0 {
				found = append(found, rule.with(all(checks)))
			}
		}
	}
	return found
}

func (rule Rule) with(run checker) *check.Rule {
	return &check.Rule{
		Name: rule.Name, Summary: rule.Summary, Severity: rule.Severity,
		Check: func(object *node, report *check.Reporter) { run(object, reporter{to: report}) },
	}
}

// reporter passes findings on, except those about values that the API server never judges.
type reporter struct {
	to *check.Reporter
	// inProvider is set for the provider's own checks, which see the whole config.
	inProvider bool
}

func (r reporter) report(at *node, problem, remedy string) {
	if r.inProvider || !unjudged(at) {
		r.to.Report(at, problem, remedy)
	}
}

// suggest is report for a string that may be a misspelling of one of some candidates.
func (r reporter) suggest(at *node, problem, remedy string, candidates []string) {
	if r.inProvider || !unjudged(at) {
		r.to.Suggest(at, problem, remedy, candidates)
	}
}

func (r reporter) reportChoice(at *node, allowed []string) {
	if r.inProvider || !unjudged(at) {
		r.to.ReportChoice(at, allowed)
	}
}

// byProvider marks checks that the provider makes before it calls the API server.
func byProvider(checks ...checker) checker {
	run := all(checks)
	return func(n *node, r reporter) {
		r.inProvider = true
		run(n, r)
	}
}

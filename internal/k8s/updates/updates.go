// Package updates holds the rules on what a Terraform plan does to objects that already exist.
//
// A finding is an error if the apply fails, loses data, or leaves a written value without effect.
// What holds for every value of a field comes from [fields.UpdateOf]; what depends on the values is here.
package updates

import (
	"slices"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/check"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
)

// Plan is all that a Terraform plan does in Kubernetes.
type Plan struct {
	Changes []*Change
	// After links the objects that exist after the apply.
	After *model.App
	// Providers has the address of each configuration of the Kubernetes provider, each of which may be for another cluster.
	Providers []string
}

type rule struct {
	check.Rule
	// judge sees each change of a whole object.
	judge func(r *run, c *Change)
}

func newRule(name string, worst diag.Severity, summary string, judge func(*run, *Change)) *rule {
	return &rule{check.Rule{Name: name, Severity: worst, Summary: summary}, judge}
}

var rules = []*rule{addressChanged, alreadyExists, dataLoss, updateIgnored, updateRefused, claimGrowth, replacement, valueInherited, valueStays}

// These two are found by whoever asks an API server.
var (
	ServerRefused = &check.Rule{Name: "server-refused", Summary: "With `--server`, the API server accepts a dry run of each planned object."}
	ServerWarning = &check.Rule{Name: "server-warning", Severity: diag.Warning, Summary: "With `--server`, the API server has no warning about a planned object, such as Pod Security's."}
)

// These two are found in the errors of a plan, and so leave none to apply.
var (
	DataGuard    = &check.Rule{Name: "data-guard", Summary: "No guard on data has stopped the plan. `--allow` does not lift one."}
	ClusterGuard = &check.Rule{Name: "cluster-guard", Summary: "The plan is for the cluster that the stack was deployed to. `--allow` does not lift this guard."}
)

// These two are found by a deploy, which asks the cluster who has written what.
var (
	OwnedByAnother = &check.Rule{Name: "owned-by-another", Summary: "`deploy --adopt` takes no object from another stack, another Terraform state or a controller."}
	ErasesOthers   = &check.Rule{Name: "erases-others", Summary: "A deploy erases nothing that a controller has written."}
)

// ReleaseFails is found by whoever asks Helm.
var ReleaseFails = &check.Rule{Name: "release-fails", Summary: "Helm renders a release with the plan's values and the cluster, and is not at work on it already."}

// PlanFailed is found by whoever reports on several stacks.
var PlanFailed = &check.Rule{Name: "plan-failed", Summary: "Terraform can plan the stack. `--allow` does not accept this one."}

// OwnRules is found by whoever runs the program for its own rules.
var OwnRules = &check.Rule{Name: "own-rules", Summary: "The program runs, so that its own rules see the plan. It only warns if there is no program to run."}

// Rules lists the rules.
func Rules() (listed []*check.Rule) {
	for _, rule := range rules {
		listed = append(listed, &rule.Rule)
	}
	return append(listed, DataGuard, ClusterGuard, PlanFailed, OwnedByAnother, ErasesOthers, ReleaseFails, ServerRefused, ServerWarning, OwnRules)
}

// Check runs the rules. A finding's Subject is an address.
func Check(plan *Plan) []diag.Finding {
	r := &run{Plan: plan, handovers: plan.Handovers()}
	for _, c := range plan.Changes {
		if c.IsPatch() {
			continue
		}
		r.change, r.failed = c, false
		r.findLeftovers(c)
		for _, r.rule = range rules {
			if !c.IsDirect() || r.rule == dataLoss {
				r.rule.judge(r, c)
			}
		}
	}
	return r.findings
}

// A run is one check of a plan.
type run struct {
	*Plan
	handovers map[*Change]*Change

	rule   *rule
	change *Change
	// exact counts as a leftover all that the cluster does not certainly assign, for a caller who can ask it.
	exact bool
	// failed is set once the change has an error.
	failed   bool
	left     []leftover
	findings []diag.Finding
}

// report adds a finding about the current change as a whole.
func (r *run) report(message, remedy string) { r.add(r.rule.Finding(message, remedy)) }

// reportAt is report for a value of the change's After. The message continues a sentence that starts with its path.
func (r *run) reportAt(at model.Value, message, remedy string) {
	r.reportIf(true, at.Node, message, remedy)
}

// reportIf only warns of what an unknown value leaves open.
func (r *run) reportIf(certain bool, at *tree.Node, message, remedy string) {
	finding := r.rule.About(at.Where(), message, remedy)
	if !certain {
		finding.Severity, finding.Message = diag.Warning, "is known only after the apply. If it differs, it "+message
	}
	r.add(finding)
}

func (r *run) add(finding diag.Finding) {
	finding.Subject = r.change.Address
	r.findings, r.failed = append(r.findings, finding), r.failed || finding.Severity == diag.Error
}

// IsAboutProvider reports whether a rule only foresees what comes of the provider's way to make an edit.
func IsAboutProvider(name string) bool {
	return slices.ContainsFunc([]*rule{updateIgnored, updateRefused, replacement, valueInherited, valueStays}, func(r *rule) bool { return r.Name == name })
}

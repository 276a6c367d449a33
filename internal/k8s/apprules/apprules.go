// Package apprules holds the rules between an app's objects.
//
// A finding is an error only if the apply must fail, the pods can never start, or each apply undoes what a
// controller did. An object that the app lacks may be in the cluster, so naming one is reported only on a sign of a mistake.
package apprules

import (
	"cmp"
	"slices"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/check"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
)

// Options are what the user and the rules on one object have said. Each may be nil.
type Options struct {
	// Off reports whether a rule is turned off for a declaration.
	Off func(d *model.Declaration, rule string) bool
	// Faulty reports whether a declaration already has an error. Nothing that depends on it is reported.
	Faulty   func(d *model.Declaration) bool
	External []External
}

// Finding is a finding with the declaration that it is about.
type Finding struct {
	diag.Finding
	Declaration *model.Declaration
	// Breaks is the link that cannot work as written, or nil.
	Breaks *model.Link
}

// Check runs the rules. The findings are in the order of their declarations.
func Check(declarations []*model.Declaration, options Options) []Finding {
	return CheckApp(model.New(declarations, options.Faulty), options)
}

// CheckApp is [Check] for an app that is already built, and so knows what is faulty.
func CheckApp(app *model.App, options Options) []Finding {
	r := newRun(app, options)
	for _, rule := range rules {
		r.rule = rule
		rule.check(r)
	}
	if len(r.findings) > 1 {
		order := make(map[*model.Declaration]int, len(app.Objects))
		for i, o := range app.Objects {
			order[o.Declaration] = i
		}
		slices.SortStableFunc(r.findings, func(a, b Finding) int { return cmp.Compare(order[a.Declaration], order[b.Declaration]) })
	}
	return r.findings
}

type rule struct {
	name, summary string
	// severity is the worst that the rule gives.
	severity diag.Severity
	check    func(r *run)
}

var rules = []*rule{
	declaredTwice, serviceAddressTaken, defaultPriority,
	missingObject, missingKey, missingSubPath, secretUse, claimVolume,
	selectsNothing, targetPort, backendPort, policyPort, governingService,
	autoscalerConflict, autoscalerRequests, autoscalerFixedReplicas, budgetBlocksDrain,
	podSecurity, accountToken, withinLimitRange, withinQuota,
	applyOrder, definitionOrder, endlessWait,
}

func init() {
	registered := make([]*check.Rule, len(rules))
	for i, rule := range rules {
		registered[i] = &check.Rule{Name: rule.name, Summary: rule.summary, Severity: rule.severity}
	}
	check.Register("Between objects", registered...)
}

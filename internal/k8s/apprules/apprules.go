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
	"github.com/kubesynth/kubesynth/internal/core/inspect"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
)

// Finding is a finding with the object that it is about.
type Finding struct {
	diag.Finding
	Object *model.Object
	// Breaks is the link that cannot work as written, or nil.
	Breaks *model.Link
}

// Check runs the rules. The findings are in the order of their objects. Nothing is reported that depends on a faulty one.
func Check(app *model.App, external []inspect.External) []Finding {
	r := &run{App: app, external: indexExternal(external)}
	for _, r.rule = range rules {
		r.rule.check(r)
	}
	if len(r.findings) > 1 {
		order := make(map[*model.Object]int, len(app.Objects))
		for i, o := range app.Objects {
			order[o] = i
		}
		slices.SortStableFunc(r.findings, func(a, b Finding) int { return cmp.Compare(order[a.Object], order[b.Object]) })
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
	selectsNothing, targetPort, backendPort, policyPort, monitorPort, governingService,
	autoscalerConflict, autoscalerRequests, autoscalerFixedReplicas, budgetBlocksDrain,
	podSecurity, accountToken, withinLimitRange, withinQuota,
	applyOrder, definitionOrder, endlessWait,
}

// Rules lists the rules.
func Rules() (listed []*check.Rule) {
	for _, rule := range rules {
		listed = append(listed, &check.Rule{Name: rule.name, Summary: rule.summary, Severity: rule.severity})
	}
	return listed
}

package check

import (
	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/check"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/apprules"
	"github.com/kubesynth/kubesynth/internal/k8s/load/stacks"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/k8s/model/sent"
	"github.com/kubesynth/kubesynth/internal/k8s/updates"
	"github.com/kubesynth/kubesynth/kubernetes/rules"
)

// rulesOfSynth runs the rules on each resource that will exist, and then those between objects.
func rulesOfSynth(plan *stacks.Plan) (findings []diag.Finding) {
	var objects sent.Objects
	changes, faulty := map[*model.Declaration]*updates.Change{}, map[*model.Declaration]bool{}
	add := func(c *updates.Change, finding diag.Finding) {
		finding.Subject, finding.Path = c.Address, stacks.Respell(c.Resource.Root(), finding.Path)
		if c.After.Kind == model.Secret {
			finding.Value = ""
		}
		findings = append(findings, finding)
	}
	for _, c := range plan.Changes {
		if c.After == nil {
			continue
		}
		d := &model.Declaration{Cluster: c.After.Cluster, Address: c.Address}
		config := tree.FromJSON(c.Terraform.Written, c.Resource.Root().Plan)
		for _, finding := range check.Run(config, check.Options{Unmarked: rules.Kubernetes{}}) {
			add(c, finding)
			faulty[d] = faulty[d] || finding.Severity == diag.Error
		}
		objects.Add(d, config, nil)
		config.Release()

		// Order matters only among the objects that are yet to be created.
		changes[d], d.Waits = c, d.Waits && c.Creates()
		if follows := plan.Follows(c.Address); follows != nil && c.Creates() {
			d.Follows = func(other *model.Declaration) bool { return !changes[other].Creates() || follows(other) }
		}
	}
	for _, found := range apprules.Check(objects.ForRules(), apprules.Options{Faulty: func(d *model.Declaration) bool { return faulty[d] }}) {
		add(changes[found.Declaration], found.Finding)
	}
	return findings
}

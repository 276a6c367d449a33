package convert

import (
	"cmp"
	"slices"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/check"
	"github.com/kubesynth/kubesynth/internal/core/snapshot"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/apprules"
	"github.com/kubesynth/kubesynth/internal/k8s/corrections"
	"github.com/kubesynth/kubesynth/internal/k8s/load/origin"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/manifest"
)

// Check runs the rules on each object, and then those between objects. The findings speak of the
// YAML, and are ordered by file and line.
func Check(set *manifest.Set, external []apprules.External) (findings []diag.Finding) {
	declarations := make([]*model.Declaration, len(set.Objects))
	faulty := map[*model.Declaration]bool{}
	for i, o := range set.Objects {
		written, config := origin.Of(o), tree.Build(o.Config)
		declarations[i] = written.Declaration()
		corrections.Apply(config, snapshot.Context{})
		declarations[i].LeavesTokenToAccount = corrections.LeavesTokenToAccount(config)
		reported := map[string]bool{}
		for _, finding := range check.Run(config, check.Options{Own: check.OwnRuleOf(o.Config)}) {
			finding = written.Restate(finding)
			findings, reported[finding.Path] = append(findings, finding), true
			if finding.Severity == diag.Error {
				faulty[declarations[i]] = true
			}
		}
		config.Release()
		if !faulty[declarations[i]] {
			findings = append(findings, slices.DeleteFunc(written.Mended(), func(f diag.Finding) bool { return reported[f.Path] })...)
		}
	}
	options := apprules.Options{External: external, Faulty: func(d *model.Declaration) bool { return faulty[d] }}
	for _, finding := range apprules.Check(declarations, options) {
		findings = append(findings, finding.Finding)
	}
	slices.SortStableFunc(findings, func(a, b diag.Finding) int {
		return cmp.Or(cmp.Compare(a.Position.File, b.Position.File), cmp.Compare(a.Position.Line, b.Position.Line))
	})
	return findings
}

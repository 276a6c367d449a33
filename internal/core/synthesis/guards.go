package synthesis

import (
	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/inspect"
)

// Guard returns the guards of the app's stacks, by their paths. It adds its findings to those of the inspection.
func (a *App) Guard(stacks []*inspect.Outlined) (guards map[string]inspect.Guards, findings []diag.Finding) {
	guards, found := inspect.Registered.Guard(stacks, a.settings)
	for path, its := range guards {
		a.stackAt(path).Guards = its
	}
	for _, finding := range found {
		kept := a.settings.Apply(finding.Subject, finding)
		a.stackAt(finding.Subject).add(kept)
		findings = append(findings, kept...)
	}
	return guards, findings
}

package element

import (
	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/check"
	"github.com/kubesynth/kubesynth/internal/core/snapshot"
)

// Guard returns the guards of the app's stacks, by their paths. It adds its findings to those of the inspection.
func (a *App) Guard(stacks []*snapshot.Outlined) (guards map[string]snapshot.Guards, findings []diag.Finding) {
	guards, found := snapshot.Registered.Guard(stacks, a.modelSettings)
	for path, its := range guards {
		a.stackAt(path).Guards = its
	}
	for _, finding := range found {
		if options := a.options(finding.Subject); !options.Enables(check.Lookup(finding.Rule)) {
			continue
		}
		// A notice is shown as a warning, but must not stop the step that a guard has asked for.
		if finding.Severity == diag.Notice {
			finding.Severity = diag.Warning
		} else {
			finding = a.strictly(finding)
		}
		a.stackAt(finding.Subject).add([]diag.Finding{finding})
		findings = append(findings, finding)
	}
	return guards, findings
}

package element

import (
	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/check"
	"github.com/kubesynth/kubesynth/internal/core/tree"
)

// Misuse records a mistake, for the stack's next inspection to report.
func (e *Element) Misuse(at tree.Path, message, remedy string) {
	e.misuses = append(e.misuses, check.Found{Finding: check.Misuse.Finding(message, remedy), At: at})
}

// Report records a finding that has its place, for the stack's next inspection.
func (e *Element) Report(finding diag.Finding) {
	e.misuses = append(e.misuses, check.Found{Finding: finding})
}

// OverrideValue returns the tree of an override's value, and records any part that cannot be written.
func (e *Element) OverrideValue(path string, value any) *tree.Node {
	root := tree.BuildDynamic(value)
	for n := range root.Faults {
		message, remedy := n.Fault()
		finding := check.Encodable.About("the override "+path+n.Path().InGo(), message, remedy)
		_, finding.Position = e.Origin.Locate(nil)
		e.Report(finding)
	}
	return root
}

// Misuses returns what went wrong in the program's calls.
func (e *Element) Misuses() (findings []diag.Finding) {
	for _, misuse := range e.misuses {
		if misuse.At != nil {
			misuse.Finding = e.Locate(misuse.At, misuse.Finding)
		}
		findings = append(findings, misuse.Finding)
	}
	return findings
}

// Locate gives a finding about a path in the config the user's spelling and line.
func (e *Element) Locate(at tree.Path, finding diag.Finding) diag.Finding {
	finding.Path, finding.Position = e.Origin.Locate(at)
	return finding
}

// MissingConfig returns the finding about a constructor that was given nil, unless a setter has made up for that.
func (e *Element) MissingConfig() []diag.Finding {
	if !e.nilConfig || !isEmpty(e.config) {
		return nil
	}
	return []diag.Finding{e.Locate(nil, check.NilConfig(e.config.Type().Elem().String()))}
}

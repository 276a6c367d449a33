package custom

import (
	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/check"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/plugin"
	"github.com/kubesynth/kubesynth/internal/k8s/rules"
)

// Report is [Version.Check] from within a rule, for the Manifest of a kubernetes_manifest. Each
// finding has its own rule's name, so that users can turn it off.
func (v *Version) Report(manifest *tree.Node, to *check.Reporter) {
	if object, known := manifest.Data().(map[string]any); known {
		report(v.Check(object), manifest, to)
	}
}

func report(found []Finding, manifest *tree.Node, to *check.Reporter) {
	for _, finding := range found {
		at := manifest.Descend(finding.At...)
		if at.IsAbsent() && at.Field() != nil && at.Field().Required {
			continue // The rule "required" reports a generated field.
		}
		if finding.isEcho && rules.MayBeComputed(manifest.Parent(), finding.At) {
			continue
		}
		if diag.Only(diag.Error, to.At(at)) != nil && finding.Rule != plugin.CustomCEL.Name { // One mistake is one error.
			continue
		}
		if _, isText := at.Text(); isText && finding.Suggestion == "" || finding.Rule == plugin.CustomField.Name {
			at.MarkSensitive()
		}
		to.Add(at, finding.Finding)
	}
}

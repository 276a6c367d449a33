package origin

import (
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/check"
	"github.com/kubesynth/kubesynth/internal/core/inspect"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/catalog"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/load/mapping"
	"github.com/kubesynth/kubesynth/internal/k8s/model/sent"
	"github.com/kubesynth/kubesynth/internal/k8s/rules"
)

// Refusals returns the errors that synth would find in a typed resource, if the API server would take
// its object as it is written. They are then reasons to fall back.
func Refusals(r *mapping.Resource) (reasons []diag.Finding) {
	config, written := catalog.Resources[r.Type].NewConfig(), New(r)
	if tree.Decode(r.Attributes, config) != nil {
		return nil // Loading reports this.
	}
	resource := &inspect.Resource{Config: inspect.Fixed(tree.Build(config).SetOrigin(written.OfConfig()))}
	faults := diag.Only(diag.Error, resource.Judge(nil))
	if faults == nil || written.faultsAsWritten() != nil {
		return nil
	}
	for _, fault := range faults {
		reasons = append(reasons, r.Object.Finding(diag.Notice, fault.Path, "in "+r.Type+", this "+strings.TrimSuffix(fault.Message, ".")))
	}
	return reasons
}

// Mended returns a warning for each fault for which the API server would refuse the object as it
// is written. Ask it of an object whose typed config has no error: the provider fills in what is missing.
func (o *Origin) Mended() (warnings []diag.Finding) {
	if o.config.APIType == "" {
		return nil
	}
	for _, finding := range o.faultsAsWritten() {
		finding.Severity = diag.Warning
		finding.Remedy += " kubectl could not create this object, and the resource gets the provider's default."
		warnings = append(warnings, finding)
	}
	return warnings
}

// faultsAsWritten returns the errors for which the API server would refuse the object from kubectl, and those that no form is spared.
func (o *Origin) faultsAsWritten() (faults []diag.Finding) {
	config := tree.FromJSON(map[string]any{"manifest": tree.Escaped(o.manifest)}, fields.BlockOf(fields.ManifestType).Config)
	var report check.Reporter
	rules.CheckBody(sent.Body(config.SetOrigin(o.OfConfig())), &report)
	check.Config(config, &report)
	for _, found := range report.Found() {
		faults = append(faults, found.Finding)
	}
	return diag.Only(diag.Error, faults)
}

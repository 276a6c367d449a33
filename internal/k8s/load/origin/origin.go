// Package origin leads from a config that was loaded from YAML back to that YAML, so that a finding
// can name the file, the line and the field that the user wrote.
package origin

import (
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/check"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/load/document"
	"github.com/kubesynth/kubesynth/internal/k8s/load/mapping"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/kubernetes/manifest"
)

// Origin is where and how one object was written.
type Origin struct {
	subject  string
	position diag.Position
	outline  document.Outline
	manifest map[string]any
	resource *fields.Resource
	forms    []string
}

// Of returns the origin of a *manifest.Object. That package sets it, and so keeps origins out of its API.
var Of func(loaded any) *Origin

// New returns the origin of a resource.
func New(r *mapping.Resource) *Origin {
	return &Origin{r.Object.String(), r.Object.Position, r.Object.Outline, r.Manifest, fields.ResourceOf(r.Type), r.Forms}
}

// Declaration returns the object as it was read.
func (o *Origin) Declaration() *model.Declaration {
	return &model.Declaration{Body: withFloats(o.manifest).(map[string]any), Subject: o.subject, Position: o.position, Locate: o.Locate}
}

func withFloats(value any) any {
	switch value := value.(type) {
	case int64:
		return float64(value)
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = withFloats(item)
		}
		return items
	case map[string]any:
		entries := make(map[string]any, len(value))
		for key, entry := range value {
			entries[key] = withFloats(entry)
		}
		return entries
	}
	return value
}

// synonyms has the fields that loading folds into one.
var synonyms = map[any]string{"data": "stringData", "stringData": "data", "serviceAccountName": "serviceAccount"}

// Locate returns a path in the API's spelling as it is in the YAML, and its line or its nearest parent's.
func (o *Origin) Locate(path []any) (written string, at diag.Position) {
	if _, isWritten := o.outline.At(path); !isWritten {
		for i, step := range path {
			if synonym := synonyms[step]; synonym != "" {
				other := slices.Concat(path[:i], []any{synonym}, path[i+1:])
				if _, isWritten := o.outline.At(other); isWritten {
					path = other
				}
			}
		}
	}
	at = o.position
	at.Line = o.outline.Line(path)
	return document.Path(path).String(), at
}

// Mended returns a warning for each fault for which the API server would refuse the object as it
// is written. Ask it of an object whose typed config has no error: the provider fills in what is missing.
func (o *Origin) Mended() (warnings []diag.Finding) {
	if o.resource.Type == fields.ManifestType {
		return nil
	}
	for _, finding := range o.faultsAsWritten() {
		finding.Severity = diag.Warning
		finding.Remedy += " kubectl could not create this object, and the resource gets the provider's default."
		warnings = append(warnings, finding)
	}
	return warnings
}

// faultsAsWritten returns the errors for which the API server would refuse the object from kubectl.
func (o *Origin) faultsAsWritten() (faults []diag.Finding) {
	asWritten := *o
	asWritten.resource = fields.ResourceOf(fields.ManifestType)
	config := tree.Build(&manifest.ManifestConfig{Manifest: mapping.Literal(o.manifest)})
	defer config.Release()
	for _, finding := range diag.Only(diag.Error, check.Run(config, check.Options{})) {
		if !strings.HasPrefix(finding.Rule, "manifest-") { // Those are about that resource, not the object.
			faults = append(faults, asWritten.Restate(finding))
		}
	}
	return faults
}

// Restate returns a finding about a Go field of the config as one about the YAML. It keeps the path
// of a field that only Terraform has.
func (o *Origin) Restate(finding diag.Finding) diag.Finding {
	finding.Subject, finding.Position = o.subject, o.position
	path, blocks := apiPath(o.resource, finding.Path)
	if len(path) > 0 || o.resource.Type == fields.ManifestType && finding.Path == "Manifest" {
		finding.Path, finding.Position = o.Locate(path)
	}
	finding.Message, finding.Remedy = withAPINames(finding.Message, blocks), withAPINames(finding.Remedy, blocks)
	return finding
}

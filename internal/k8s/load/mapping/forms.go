package mapping

import (
	"regexp"

	"github.com/kubesynth/kubesynth/internal/k8s/fields"
)

const defaultAccountType = "kubernetes_default_service_account_v1"

// A Choice is what the user asks for one object.
type Choice struct {
	// Untyped makes it a kubernetes_manifest even if it fits a typed resource.
	Untyped bool
	// Adopt is [Options.Import] for this object.
	Adopt bool
}

func (m *mapper) choice() Choice { return m.options.Choices[m.object] }

func (m *mapper) imports() bool { return m.options.Import || m.choice().Adopt }

var stableVersion = regexp.MustCompile(`_v\d+$`)

// forms returns each type that some edit could give the object, in any version of its kind.
func (m *mapper) forms() []string {
	if m.options.OneForm {
		return nil
	}
	types := []string{ManifestType}
	if m.Type == defaultAccountType {
		return append(types, m.Type)
	}
	for _, r := range fields.Resources {
		if r.Kind == m.object.Type.Kind && fields.Group(r.APIVersion) == m.object.Type.Group && r.Effect == fields.Creates && stableVersion.MatchString(r.Type) {
			types = append(types, r.Type)
		}
	}
	if len(types) == 1 {
		return nil
	}
	return types
}

// keepVersion keeps a kubernetes_manifest from replacing its object for a new apiVersion. The object
// is the same in all its kind's versions, of which the built-in kinds that we know mostly have one.
func (m *mapper) keepVersion() {
	_, defines := m.object.Defines()
	if m.Type == ManifestType && (m.object.Rest != nil && !defines || m.object.Type.Kind == "HorizontalPodAutoscaler") {
		m.ignore("manifest.apiVersion")
	}
}

// overridesOthers lets a kubernetes_manifest change the fields that the server keeps for whoever made the object.
func (m *mapper) overridesOthers() {
	m.Attributes["field_manager"] = attributes{"force_conflicts": true}
}

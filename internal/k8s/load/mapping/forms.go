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

func (s *scene) choice() Choice { return s.options.Choices[s.object] }

func (s *scene) imports() bool { return s.options.Import || s.choice().Adopt }

var stableVersion = regexp.MustCompile(`_v\d+$`)

// forms returns each type that some edit could give the object, in any version of its kind.
func (s *scene) forms() []string {
	if s.options.OneForm {
		return nil
	}
	types := []string{ManifestType}
	if s.Type == defaultAccountType {
		return append(types, s.Type)
	}
	for _, r := range fields.Resources {
		if r.Kind == s.object.Type.Kind && fields.Group(r.APIVersion) == s.object.Type.Group && r.Effect == fields.Creates && stableVersion.MatchString(r.Type) {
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
func (s *scene) keepVersion() {
	_, defines := s.object.Defines()
	if s.Type == ManifestType && (s.object.Rest != nil && !defines || s.object.Type.Kind == "HorizontalPodAutoscaler") {
		s.ignore("manifest.apiVersion")
	}
}

// overridesOthers lets a kubernetes_manifest change the fields that the server keeps for whoever made the object.
func (s *scene) overridesOthers() {
	s.Attributes["field_manager"] = attributes{"force_conflicts": true}
}

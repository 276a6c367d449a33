package mapping

import (
	"slices"

	"github.com/kubesynth/kubesynth/internal/k8s/fields"
)

// belongsToControlPlane is false of the account "default", which the provider has a resource to adopt.
func (s *scene) belongsToControlPlane() bool {
	key := s.object.Key()
	return key.GroupKind != serviceAccountKind && slices.Contains(fields.BuiltInNames(key.Group, key.Kind, key.Namespace), key.Name)
}

package mapping

import (
	"slices"

	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
)

// belongsToControlPlane is false of the account "default", which the provider has a resource to adopt.
func (m *mapper) belongsToControlPlane() bool {
	key := m.object.Key()
	return key.Kind != model.ServiceAccount && slices.Contains(fields.BuiltInNames(key.Kind.Group, key.Kind.Name, m.object.Meta.Namespace), string(key.Name))
}

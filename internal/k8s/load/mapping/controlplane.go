package mapping

import (
	"slices"

	discoveryv1 "k8s.io/api/discovery/v1"
	kubeschema "k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubesynth/kubesynth/internal/k8s/load/object"
)

// controlPlaneObjects are those that every cluster makes for itself, and kubectl get lists among
// the user's own. An empty namespace stands for any.
var controlPlaneObjects = []object.Key{
	{GroupKind: kubeschema.GroupKind{Kind: "Service"}, Namespace: "default", Name: "kubernetes"},
	{GroupKind: kubeschema.GroupKind{Kind: "Endpoints"}, Namespace: "default", Name: "kubernetes"},
	{GroupKind: kubeschema.GroupKind{Group: discoveryv1.GroupName, Kind: "EndpointSlice"}, Namespace: "default", Name: "kubernetes"},
	{GroupKind: configMapKind, Name: "kube-root-ca.crt"},
	{GroupKind: namespaceKind, Name: "default"},
	{GroupKind: namespaceKind, Name: "kube-node-lease"},
	{GroupKind: namespaceKind, Name: "kube-public"},
	{GroupKind: namespaceKind, Name: "kube-system"},
}

func (s *scene) belongsToControlPlane() bool {
	key := s.object.Key()
	return slices.ContainsFunc(controlPlaneObjects, func(known object.Key) bool {
		return known.GroupKind == key.GroupKind && known.Name == key.Name && (known.Namespace == "" || known.Namespace == key.Namespace)
	})
}

package render

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/k8s/model"
)

const otherKinds = "*"

// applyOrder puts each kind after those that admission looks for. What intercepts requests comes
// last, since nothing serves it yet.
var applyOrder = strings.Fields(`
	Namespace CustomResourceDefinition PriorityClass RuntimeClass StorageClass CSIDriver IngressClass
	ResourceQuota LimitRange NetworkPolicy ServiceAccount Secret ConfigMap PersistentVolume PersistentVolumeClaim
	ClusterRole Role ClusterRoleBinding RoleBinding Service Endpoints EndpointSlice
	DaemonSet StatefulSet Deployment ReplicaSet ReplicationController Pod Job CronJob
	HorizontalPodAutoscaler PodDisruptionBudget Ingress
	` + otherKinds + `
	APIService ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding MutatingWebhookConfiguration ValidatingWebhookConfiguration`)

func inApplyOrder(objects []*model.Declaration) []*model.Declaration {
	keys := make(map[*model.Declaration]model.Key, len(objects))
	for _, d := range objects {
		keys[d] = model.NewObject(d).Key
	}
	rank := func(key model.Key) int {
		if at := slices.Index(applyOrder, key.Kind.Name); at >= 0 {
			return at
		}
		return slices.Index(applyOrder, otherKinds)
	}
	slices.SortFunc(objects, func(a, b *model.Declaration) int {
		first, second := keys[a], keys[b]
		return cmp.Or(
			cmp.Compare(a.Cluster, b.Cluster),
			cmp.Compare(rank(first), rank(second)),
			cmp.Compare(first.Kind.Name, second.Kind.Name),
			cmp.Compare(first.Namespace, second.Namespace),
			cmp.Compare(first.Name, second.Name),
			cmp.Compare(a.Address, b.Address),
		)
	})
	return objects
}

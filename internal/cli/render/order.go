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
	rank := func(d *model.Declaration) int {
		if at := slices.Index(applyOrder, text(d.Body["kind"])); at >= 0 {
			return at
		}
		return slices.Index(applyOrder, otherKinds)
	}
	slices.SortFunc(objects, func(a, b *model.Declaration) int {
		return cmp.Or(
			cmp.Compare(a.Cluster, b.Cluster),
			cmp.Compare(rank(a), rank(b)),
			cmp.Compare(text(a.Body["kind"]), text(b.Body["kind"])),
			cmp.Compare(text(metadata(a)["namespace"]), text(metadata(b)["namespace"])),
			cmp.Compare(text(metadata(a)["name"]), text(metadata(b)["name"])),
			cmp.Compare(a.Address, b.Address),
		)
	})
	return objects
}

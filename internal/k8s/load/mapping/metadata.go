package mapping

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// serverAnnotations are those that kubectl and the built-in controllers write.
var serverAnnotations = []string{
	corev1.LastAppliedConfigAnnotation,
	corev1.EndpointsLastChangeTriggerTime,
	corev1.ServiceAccountUIDKey,
	boundByController,
	"autoscaling.alpha.kubernetes.io/conditions",
	"autoscaling.alpha.kubernetes.io/current-metrics",
	"batch.kubernetes.io/job-tracking",
	"deployment.kubernetes.io/revision",
	"deprecated.daemonset.template.generation",
	"pv.kubernetes.io/bind-completed",
	"volume.beta.kubernetes.io/storage-provisioner",
	"volume.kubernetes.io/selected-node",
	"volume.kubernetes.io/storage-provisioner",
}

// serverFinalizers are those that the built-in controllers add.
var serverFinalizers = []string{
	"batch.kubernetes.io/job-tracking",
	"kubernetes.io/pv-protection",
	"kubernetes.io/pvc-protection",
	"networking.k8s.io/service-cidr-finalizer",
	"service.kubernetes.io/load-balancer-cleanup",
}

// tidyMetadata keeps only what an author writes in an object's own metadata.
func tidyMetadata(meta *metav1.ObjectMeta, m *mapper) {
	m.exported = meta.UID != "" || meta.ResourceVersion != ""
	m.serverAnnotations = map[string]string{}
	for _, key := range serverAnnotations {
		m.serverAnnotations[key] = meta.Annotations[key]
		delete(meta.Annotations, key)
	}
	if meta.Name != "" {
		meta.GenerateName = ""
	}
	*meta = metav1.ObjectMeta{
		Name: meta.Name, GenerateName: meta.GenerateName, Namespace: meta.Namespace,
		Labels: meta.Labels, Annotations: meta.Annotations, OwnerReferences: meta.OwnerReferences,
		Finalizers: slices.DeleteFunc(meta.Finalizers, func(name string) bool { return slices.Contains(serverFinalizers, name) }),
	}
}

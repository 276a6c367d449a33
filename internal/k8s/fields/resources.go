package fields

import (
	"strings"
	"sync"
)

// ManifestType is the resource that takes any object.
const ManifestType = "kubernetes_manifest"

// Effect is what applying a resource does in the cluster.
type Effect uint8

// The effects.
const (
	// Creates an object.
	Creates Effect = iota
	// Adopts an object that the cluster makes by itself.
	Adopts
	// Patches a part of an object that something else creates.
	Patches
	// Requests something, and leaves no object.
	Requests
)

// Resource is one of the provider's resource types.
type Resource struct {
	Type string
	// APIVersion and Kind are those that the provider calls. They are empty where the config gives them.
	APIVersion, Kind string
	Effect           Effect
}

// Root returns the block of the resource's config.
func (r *Resource) Root() *Block { return BlockOf(r.Type) }

// Namespaced reports whether the resource's kind lives in a namespace.
func (r *Resource) Namespaced() bool { return !ClusterWide(Group(r.APIVersion), r.Kind) }

// ResourceOf returns the resource of a Terraform type, or nil.
func ResourceOf(terraformType string) *Resource { return byType()[terraformType] }

var byType = sync.OnceValue(func() map[string]*Resource {
	index := make(map[string]*Resource, len(Resources))
	for _, resource := range Resources {
		index[resource.Type] = resource
	}
	return index
})

// ResourceFor returns the resource for the objects of a kind, or nil. Of two it prefers the one with a version.
func ResourceFor(apiVersion, kind string) *Resource {
	for _, r := range Resources {
		if r.Kind == kind && r.APIVersion == apiVersion && kind != "" && r.Effect != Patches {
			return r
		}
	}
	return nil
}

// Resources lists every resource type. Those with a version come first.
var Resources = []*Resource{
	{"kubernetes_api_service_v1", "apiregistration.k8s.io/v1", "APIService", Creates},
	{"kubernetes_certificate_signing_request_v1", "certificates.k8s.io/v1", "CertificateSigningRequest", Creates},
	{"kubernetes_cluster_role_binding_v1", "rbac.authorization.k8s.io/v1", "ClusterRoleBinding", Creates},
	{"kubernetes_cluster_role_v1", "rbac.authorization.k8s.io/v1", "ClusterRole", Creates},
	{"kubernetes_config_map_v1", "v1", "ConfigMap", Creates},
	{"kubernetes_cron_job_v1", "batch/v1", "CronJob", Creates},
	{"kubernetes_csi_driver_v1", "storage.k8s.io/v1", "CSIDriver", Creates},
	{"kubernetes_daemon_set_v1", "apps/v1", "DaemonSet", Creates},
	{"kubernetes_deployment_v1", "apps/v1", "Deployment", Creates},
	{"kubernetes_endpoint_slice_v1", "discovery.k8s.io/v1", "EndpointSlice", Creates},
	{"kubernetes_endpoints_v1", "v1", "Endpoints", Creates},
	{"kubernetes_horizontal_pod_autoscaler_v1", "autoscaling/v1", "HorizontalPodAutoscaler", Creates},
	{"kubernetes_horizontal_pod_autoscaler_v2", "autoscaling/v2", "HorizontalPodAutoscaler", Creates},
	{"kubernetes_horizontal_pod_autoscaler_v2beta2", "autoscaling/v2beta2", "HorizontalPodAutoscaler", Creates},
	{"kubernetes_ingress_class_v1", "networking.k8s.io/v1", "IngressClass", Creates},
	{"kubernetes_ingress_v1", "networking.k8s.io/v1", "Ingress", Creates},
	{"kubernetes_job_v1", "batch/v1", "Job", Creates},
	{"kubernetes_limit_range_v1", "v1", "LimitRange", Creates},
	{"kubernetes_mutating_webhook_configuration_v1", "admissionregistration.k8s.io/v1", "MutatingWebhookConfiguration", Creates},
	{"kubernetes_namespace_v1", "v1", "Namespace", Creates},
	{"kubernetes_network_policy_v1", "networking.k8s.io/v1", "NetworkPolicy", Creates},
	{"kubernetes_persistent_volume_claim_v1", "v1", "PersistentVolumeClaim", Creates},
	{"kubernetes_persistent_volume_v1", "v1", "PersistentVolume", Creates},
	{"kubernetes_pod_disruption_budget_v1", "policy/v1", "PodDisruptionBudget", Creates},
	{"kubernetes_pod_v1", "v1", "Pod", Creates},
	{"kubernetes_priority_class_v1", "scheduling.k8s.io/v1", "PriorityClass", Creates},
	{"kubernetes_replication_controller_v1", "v1", "ReplicationController", Creates},
	{"kubernetes_resource_quota_v1", "v1", "ResourceQuota", Creates},
	{"kubernetes_role_binding_v1", "rbac.authorization.k8s.io/v1", "RoleBinding", Creates},
	{"kubernetes_role_v1", "rbac.authorization.k8s.io/v1", "Role", Creates},
	{"kubernetes_runtime_class_v1", "node.k8s.io/v1", "RuntimeClass", Creates},
	{"kubernetes_secret_v1", "v1", "Secret", Creates},
	{"kubernetes_service_account_v1", "v1", "ServiceAccount", Creates},
	{"kubernetes_service_v1", "v1", "Service", Creates},
	{"kubernetes_stateful_set_v1", "apps/v1", "StatefulSet", Creates},
	{"kubernetes_storage_class_v1", "storage.k8s.io/v1", "StorageClass", Creates},
	{"kubernetes_validating_admission_policy_v1", "admissionregistration.k8s.io/v1", "ValidatingAdmissionPolicy", Creates},
	{"kubernetes_validating_webhook_configuration_v1", "admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", Creates},
	{"kubernetes_default_service_account_v1", "v1", "ServiceAccount", Adopts},
	{"kubernetes_token_request_v1", "authentication.k8s.io/v1", "TokenRequest", Requests},

	{"kubernetes_api_service", "apiregistration.k8s.io/v1", "APIService", Creates},
	{"kubernetes_certificate_signing_request", "certificates.k8s.io/v1beta1", "CertificateSigningRequest", Creates},
	{"kubernetes_cluster_role", "rbac.authorization.k8s.io/v1", "ClusterRole", Creates},
	{"kubernetes_cluster_role_binding", "rbac.authorization.k8s.io/v1", "ClusterRoleBinding", Creates},
	{"kubernetes_config_map", "v1", "ConfigMap", Creates},
	{"kubernetes_cron_job", "batch/v1beta1", "CronJob", Creates},
	{"kubernetes_csi_driver", "storage.k8s.io/v1beta1", "CSIDriver", Creates},
	{"kubernetes_daemonset", "apps/v1", "DaemonSet", Creates},
	{"kubernetes_deployment", "apps/v1", "Deployment", Creates},
	{"kubernetes_endpoints", "v1", "Endpoints", Creates},
	// With a metric or a behavior, this one acts as its v2beta2 twin.
	{"kubernetes_horizontal_pod_autoscaler", "autoscaling/v1", "HorizontalPodAutoscaler", Creates},
	{"kubernetes_ingress", "extensions/v1beta1", "Ingress", Creates},
	{"kubernetes_ingress_class", "networking.k8s.io/v1", "IngressClass", Creates},
	{"kubernetes_job", "batch/v1", "Job", Creates},
	{"kubernetes_limit_range", "v1", "LimitRange", Creates},
	{"kubernetes_mutating_webhook_configuration", "admissionregistration.k8s.io/v1", "MutatingWebhookConfiguration", Creates},
	{"kubernetes_namespace", "v1", "Namespace", Creates},
	{"kubernetes_network_policy", "networking.k8s.io/v1", "NetworkPolicy", Creates},
	{"kubernetes_persistent_volume", "v1", "PersistentVolume", Creates},
	{"kubernetes_persistent_volume_claim", "v1", "PersistentVolumeClaim", Creates},
	{"kubernetes_pod", "v1", "Pod", Creates},
	{"kubernetes_pod_disruption_budget", "policy/v1beta1", "PodDisruptionBudget", Creates},
	{"kubernetes_priority_class", "scheduling.k8s.io/v1", "PriorityClass", Creates},
	{"kubernetes_replication_controller", "v1", "ReplicationController", Creates},
	{"kubernetes_resource_quota", "v1", "ResourceQuota", Creates},
	{"kubernetes_role", "rbac.authorization.k8s.io/v1", "Role", Creates},
	{"kubernetes_role_binding", "rbac.authorization.k8s.io/v1", "RoleBinding", Creates},
	{"kubernetes_secret", "v1", "Secret", Creates},
	{"kubernetes_service", "v1", "Service", Creates},
	{"kubernetes_service_account", "v1", "ServiceAccount", Creates},
	{"kubernetes_stateful_set", "apps/v1", "StatefulSet", Creates},
	{"kubernetes_storage_class", "storage.k8s.io/v1", "StorageClass", Creates},
	{"kubernetes_validating_webhook_configuration", "admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", Creates},
	{"kubernetes_default_service_account", "v1", "ServiceAccount", Adopts},

	{ManifestType, "", "", Creates},
	{"kubernetes_annotations", "", "", Patches},
	{"kubernetes_config_map_v1_data", "v1", "ConfigMap", Patches},
	{"kubernetes_env", "", "", Patches},
	{"kubernetes_labels", "", "", Patches},
	{"kubernetes_node_taint", "v1", "Node", Patches},
	{"kubernetes_secret_v1_data", "v1", "Secret", Patches},
}

// Group returns the group of an apiVersion, which is empty for "v1".
func Group(apiVersion string) string { return apiVersion[:max(strings.Index(apiVersion, "/"), 0)] }

// ClusterWide reports whether a built-in kind lives in no namespace.
func ClusterWide(group, kind string) bool { return has(clusterKinds[group], kind) }

var clusterKinds = map[string]string{
	"": "ComponentStatus Namespace Node PersistentVolume",
	"admissionregistration.k8s.io": "MutatingAdmissionPolicy MutatingAdmissionPolicyBinding MutatingWebhookConfiguration " +
		"ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding ValidatingWebhookConfiguration",
	"apiextensions.k8s.io":         "CustomResourceDefinition",
	"apiregistration.k8s.io":       "APIService",
	"certificates.k8s.io":          "CertificateSigningRequest ClusterTrustBundle",
	"flowcontrol.apiserver.k8s.io": "FlowSchema PriorityLevelConfiguration",
	"networking.k8s.io":            "IngressClass IPAddress ServiceCIDR",
	"node.k8s.io":                  "RuntimeClass",
	"rbac.authorization.k8s.io":    "ClusterRole ClusterRoleBinding",
	"resource.k8s.io":              "DeviceClass ResourceSlice",
	"scheduling.k8s.io":            "PriorityClass",
	"storage.k8s.io":               "CSIDriver CSINode StorageClass VolumeAttachment VolumeAttributesClass",
}

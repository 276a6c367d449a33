package mapping

import (
	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	authenticationv1 "k8s.io/api/authentication/v1"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	batchv1 "k8s.io/api/batch/v1"
	certificatesv1 "k8s.io/api/certificates/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	networkingv1 "k8s.io/api/networking/v1"
	nodev1 "k8s.io/api/node/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	kubeschema "k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubesynth/kubesynth/internal/k8s/load/object"
)

var (
	namespaceKind      = kubeschema.GroupKind{Kind: "Namespace"}
	configMapKind      = kubeschema.GroupKind{Kind: "ConfigMap"}
	secretKind         = kubeschema.GroupKind{Kind: "Secret"}
	serviceAccountKind = kubeschema.GroupKind{Kind: "ServiceAccount"}
	priorityClassKind  = kubeschema.GroupKind{Group: schedulingv1.GroupName, Kind: "PriorityClass"}
	runtimeClassKind   = kubeschema.GroupKind{Group: nodev1.GroupName, Kind: "RuntimeClass"}

	noRolloutWait      = attributes{"wait_for_rollout": false}
	anyPodPhase        = attributes{"target_state": []any{"Pending", "Running", "Succeeded", "Failed"}}
	namesConfigMap     = field{names: configMapKind}
	namesSecret        = field{names: secretKind}
	fileMode           = field{octal: true}
	dropEmpty          = field{dropEmpty: true}
	zeroIsLost         = field{unsendable: int64(0)}
	webhookSelectors   = fields{"namespaceSelector": dropEmpty, "objectSelector": dropEmpty}
	glusterFields      = fields{"endpoints": {name: "endpoints_name"}}
	providerQuotaScope = field{only: []any{"Terminating", "NotTerminating", "BestEffort", "NotBestEffort", "PriorityClass"}}
	rbdFields          = fields{
		"monitors": {name: "ceph_monitors"}, "image": {name: "rbd_image"}, "pool": {name: "rbd_pool"},
		"user": {name: "rados_user"}, "secretRef": namesSecret,
	}
)

// exceptions is all that the schemas of the API and of the provider do not say. A field that has no
// entry goes to the Terraform field with the same letters, or for a block their singular.
var exceptions = byType(
	// Pod templates of Jobs have no namespace in the provider, and Kubernetes ignores it there.
	on(row[metav1.ObjectMeta]{fields: fields{"namespace": {idle: true}}}),

	// Workloads.
	on(row[corev1.Pod]{
		resource: "kubernetes_pod_v1", noWait: anyPodPhase, adoption: adoptionReplaces,
		tidy: tidyPod, adapt: adaptPod, adaptManifest: declareTokenVolume,
	}),
	on(row[corev1.ReplicationController]{resource: "kubernetes_replication_controller_v1", adoption: adoptionReplaces, adapt: adaptReplicationController}),
	on(row[appsv1.Deployment]{resource: "kubernetes_deployment_v1", noWait: noRolloutWait, adoption: adoptionRestartsPods}),
	on(row[appsv1.DaemonSet]{resource: "kubernetes_daemon_set_v1", noWait: noRolloutWait, adoption: adoptionRestartsPods}),
	on(row[appsv1.DaemonSetSpec]{fields: fields{"updateStrategy": {name: "strategy"}}}),
	on(row[appsv1.StatefulSet]{resource: "kubernetes_stateful_set_v1", noWait: noRolloutWait, adoption: adoptionRestartsPods}),
	on(row[appsv1.StatefulSetSpec]{fields: fields{
		"revisionHistoryLimit": {fill: int64(10), unsendable: int64(0)},
		"serviceName":          {fill: ""},
		"ordinals":             {neutral: attributes{"start": int64(0)}},
	}}),
	on(row[batchv1.CronJob]{resource: "kubernetes_cron_job_v1", adoption: adoptionReplaces}),
	on(row[batchv1.CronJobSpec]{fields: fields{"startingDeadlineSeconds": zeroIsLost}}),
	on(row[batchv1.Job]{resource: "kubernetes_job_v1", noWait: attributes{"wait_for_completion": false}, adoption: adoptionReplaces, tidy: tidyJob}),
	on(row[batchv1.JobSpec]{tidy: tidyJobSpec, adapt: adaptJobSpec, fields: fields{
		"activeDeadlineSeconds": zeroIsLost,
		"completions":           zeroIsLost,
		"suspend":               {neutral: false},
	}}),
	on(row[batchv1.PodFailurePolicyOnExitCodesRequirement]{adapt: adaptExitCodes}),

	// Pods and containers.
	on(row[corev1.PodSpec]{tidy: tidyPodSpec, adapt: adaptPodSpec, fields: fields{
		"affinity":          dropEmpty,
		"dnsConfig":         dropEmpty,
		"securityContext":   dropEmpty,
		"hostUsers":         {neutral: true},
		"setHostnameAsFQDN": {neutral: false},
		"preemptionPolicy":  {neutral: "PreemptLowerPriority"},
		"imagePullSecrets":  namesSecret,
		"priorityClassName": {names: priorityClassKind},
		"runtimeClassName":  {names: runtimeClassKind},
	}}),
	on(row[corev1.Affinity]{fields: fields{"nodeAffinity": dropEmpty, "podAffinity": dropEmpty, "podAntiAffinity": dropEmpty}}),
	on(row[corev1.PodSecurityContext]{fields: fields{
		"seLinuxOptions":           dropEmpty,
		"runAsNonRoot":             {neutral: false},
		"supplementalGroupsPolicy": {neutral: "Merge"},
	}}),
	on(row[corev1.WindowsSecurityContextOptions]{adapt: adaptWindowsOptions}),
	on(row[corev1.Sysctl]{fields: fields{"value": {fill: ""}}}),
	on(row[corev1.Container]{fields: fields{"lifecycle": dropEmpty, "securityContext": dropEmpty}}),
	on(row[corev1.SecurityContext]{fields: fields{"capabilities": dropEmpty, "seLinuxOptions": dropEmpty, "procMount": {neutral: "Default"}}}),
	on(row[corev1.HTTPGetAction]{fields: fields{"path": {fill: "/"}}}),
	on(row[corev1.VolumeMount]{fields: fields{"recursiveReadOnly": {neutral: "Disabled"}}}),
	on(row[corev1.EnvFromSource]{fields: fields{"configMapRef": namesConfigMap, "secretRef": namesSecret}}),
	on(row[corev1.EnvVarSource]{fields: fields{"configMapKeyRef": namesConfigMap, "secretKeyRef": namesSecret}}),

	// Volumes.
	on(row[corev1.Volume]{adapt: adaptVolume, fields: fields{"cephfs": {neverSent: true}, "configMap": namesConfigMap}}),
	on(row[corev1.VolumeProjection]{fields: fields{"configMap": namesConfigMap, "secret": namesSecret}}),
	on(row[corev1.SecretVolumeSource]{fields: fields{"defaultMode": fileMode, "secretName": namesSecret}}),
	on(row[corev1.ConfigMapVolumeSource]{fields: fields{"defaultMode": fileMode}}),
	on(row[corev1.DownwardAPIVolumeSource]{fields: fields{"defaultMode": fileMode}}),
	on(row[corev1.ProjectedVolumeSource]{fields: fields{"defaultMode": fileMode}}),
	on(row[corev1.KeyToPath]{fields: fields{"mode": fileMode}}),
	on(row[corev1.DownwardAPIVolumeFile]{fields: fields{"mode": fileMode}}),
	on(row[corev1.EmptyDirVolumeSource]{fields: fields{"medium": {only: []any{"Memory", "HugePages", "HugePages-2Mi", "HugePages-1Gi"}}}}),
	on(row[corev1.CSIVolumeSource]{fields: fields{"nodePublishSecretRef": namesSecret}}),
	on(row[corev1.AzureFileVolumeSource]{fields: fields{"secretName": namesSecret}}),
	on(row[corev1.FlexVolumeSource]{fields: fields{"secretRef": namesSecret}}),
	on(row[corev1.ISCSIVolumeSource]{fields: fields{"secretRef": namesSecret}}),
	on(row[corev1.CephFSVolumeSource]{fields: fields{"secretRef": namesSecret}}),
	on(row[corev1.AzureDiskVolumeSource]{fields: fields{"diskURI": {name: "data_disk_uri"}, "cachingMode": {fill: "ReadWrite"}, "fsType": {fill: "ext4"}}}),
	on(row[corev1.GlusterfsVolumeSource]{fields: glusterFields}),
	on(row[corev1.GlusterfsPersistentVolumeSource]{fields: glusterFields}),
	on(row[corev1.RBDVolumeSource]{fields: rbdFields}),
	on(row[corev1.RBDPersistentVolumeSource]{fields: rbdFields}),

	// Storage.
	on(row[corev1.PersistentVolume]{resource: "kubernetes_persistent_volume_v1", tidy: tidyPersistentVolume}),
	on(row[corev1.CSIPersistentVolumeSource]{fields: fields{
		"controllerExpandSecretRef": namesSecret, "controllerPublishSecretRef": namesSecret,
		"nodePublishSecretRef": namesSecret, "nodeStageSecretRef": namesSecret, "nodeExpandSecretRef": namesSecret,
	}}),
	on(row[corev1.PersistentVolumeClaim]{resource: "kubernetes_persistent_volume_claim_v1", noWait: attributes{"wait_until_bound": false}, tidy: tidyClaim, fields: fields{
		// The provider would put a StatefulSet's claim templates in the namespace "default".
		"metadata": {fillInside: attributes{"namespace": ""}},
	}}),
	on(row[corev1.PersistentVolumeClaimSpec]{fields: fields{"storageClassName": {unsendable: ""}}}),
	on(row[storagev1.StorageClass]{resource: "kubernetes_storage_class_v1", fields: fields{
		"provisioner":          {name: "storage_provisioner"},
		"allowVolumeExpansion": {fill: false},
	}}),
	on(row[storagev1.CSIDriver]{resource: "kubernetes_csi_driver_v1", adapt: adaptCSIDriver}),
	on(row[storagev1.CSIDriverSpec]{fields: fields{
		"volumeLifecycleModes": {fill: []any{"Persistent"}},
		"fsGroupPolicy":        {neutral: "ReadWriteOnceWithFSType"},
		"requiresRepublish":    {neutral: false},
		"seLinuxMount":         {neutral: false},
		"storageCapacity":      {neutral: false},
	}}),

	// Configuration and identity.
	on(row[corev1.Namespace]{resource: "kubernetes_namespace_v1", tidy: tidyNamespace}),
	on(row[corev1.ConfigMap]{resource: "kubernetes_config_map_v1"}),
	on(row[corev1.Secret]{resource: "kubernetes_secret_v1", tidy: tidySecret, adapt: adaptSecret, fields: fields{
		"stringData": {name: "data"},
		"data":       {name: "binary_data"},
	}}),
	on(row[corev1.ServiceAccount]{resource: "kubernetes_service_account_v1", tidy: tidyServiceAccount, fields: fields{"imagePullSecrets": namesSecret}}),
	on(row[authenticationv1.TokenRequest]{resource: "kubernetes_token_request_v1", tidy: tidyTokenRequest}),
	on(row[certificatesv1.CertificateSigningRequest]{resource: "kubernetes_certificate_signing_request_v1", tidy: tidySigningRequest, adapt: adaptSigningRequest}),
	on(row[rbacv1.Role]{resource: "kubernetes_role_v1"}),
	on(row[rbacv1.ClusterRole]{resource: "kubernetes_cluster_role_v1", tidy: tidyClusterRole}),
	on(row[rbacv1.RoleBinding]{resource: "kubernetes_role_binding_v1"}),
	on(row[rbacv1.ClusterRoleBinding]{resource: "kubernetes_cluster_role_binding_v1"}),
	on(row[rbacv1.RoleRef]{tidy: tidyRoleRef}),
	on(row[rbacv1.Subject]{tidy: tidySubject, adapt: adaptSubject, fields: fields{"namespace": {fill: ""}}}),

	// Networking.
	on(row[corev1.Service]{resource: "kubernetes_service_v1", noWait: attributes{"wait_for_load_balancer": false}, tidy: tidyService}),
	on(row[corev1.Endpoints]{resource: "kubernetes_endpoints_v1"}), //nolint:staticcheck // deprecated, but clusters and the provider still have it
	on(row[discoveryv1.EndpointSlice]{resource: "kubernetes_endpoint_slice_v1", adoption: adoptionUnsupported}),
	on(row[discoveryv1.EndpointConditions]{adapt: adaptEndpointConditions}),
	on(row[discoveryv1.EndpointPort]{fields: fields{"protocol": {only: []any{"TCP"}}}}),
	on(row[corev1.ObjectReference]{fields: fields{"namespace": {fill: ""}}}),
	on(row[networkingv1.Ingress]{resource: "kubernetes_ingress_v1"}),
	on(row[networkingv1.IngressTLS]{fields: fields{"secretName": namesSecret}}),
	on(row[networkingv1.IngressClass]{resource: "kubernetes_ingress_class_v1"}),
	on(row[networkingv1.NetworkPolicy]{resource: "kubernetes_network_policy_v1", adapt: adaptNetworkPolicy}),

	// Scheduling, scaling and quotas.
	on(row[schedulingv1.PriorityClass]{resource: "kubernetes_priority_class_v1"}),
	on(row[nodev1.RuntimeClass]{resource: "kubernetes_runtime_class_v1"}),
	on(row[policyv1.PodDisruptionBudget]{resource: "kubernetes_pod_disruption_budget_v1"}),
	on(row[policyv1.PodDisruptionBudgetSpec]{fields: fields{"unhealthyPodEvictionPolicy": {neutral: "IfHealthyBudget"}}}),
	on(row[corev1.LimitRange]{resource: "kubernetes_limit_range_v1"}),
	on(row[corev1.LimitRangeItem]{tidy: tidyLimit}),
	on(row[corev1.ResourceQuota]{resource: "kubernetes_resource_quota_v1"}),
	on(row[corev1.ResourceQuotaSpec]{fields: fields{"scopes": providerQuotaScope}}),
	on(row[corev1.ScopedResourceSelectorRequirement]{fields: fields{"scopeName": providerQuotaScope}}),
	on(row[autoscalingv1.HorizontalPodAutoscaler]{resource: "kubernetes_horizontal_pod_autoscaler_v1"}),
	on(row[autoscalingv1.HorizontalPodAutoscalerSpec]{fields: fields{"minReplicas": zeroIsLost}}),
	on(row[autoscalingv2.HorizontalPodAutoscaler]{resource: "kubernetes_horizontal_pod_autoscaler_v2"}),
	on(row[autoscalingv2.HorizontalPodAutoscalerSpec]{fields: fields{"minReplicas": zeroIsLost, "behavior": dropEmpty}}),
	on(row[autoscalingv2.HorizontalPodAutoscalerBehavior]{adapt: adaptScalingBehavior}),
	on(row[autoscalingv2.MetricTarget]{adapt: adaptMetricTarget}),
	on(row[autoscalingv2.HPAScalingRules]{fields: fields{"selectPolicy": {fill: "Max"}}}),

	// API extensions and admission.
	on(row[object.APIService]{resource: "kubernetes_api_service_v1"}),
	on(row[admissionv1.MutatingWebhookConfiguration]{resource: "kubernetes_mutating_webhook_configuration_v1"}),
	on(row[admissionv1.MutatingWebhook]{fields: webhookSelectors}),
	on(row[admissionv1.ValidatingWebhookConfiguration]{resource: "kubernetes_validating_webhook_configuration_v1"}),
	on(row[admissionv1.ValidatingWebhook]{fields: webhookSelectors}),
	on(row[admissionv1.ValidatingAdmissionPolicy]{resource: "kubernetes_validating_admission_policy_v1", adapt: adaptAdmissionPolicy}),
	on(row[admissionv1.ValidatingAdmissionPolicySpec]{fields: fields{"failurePolicy": {fill: "Fail"}, "auditAnnotations": {fill: []any{}}}}),
	on(row[admissionv1.MatchResources]{fields: fields{
		"namespaceSelector": dropEmpty,
		"objectSelector":    {name: "object_selector.label_selector", dropEmpty: true},
	}}),
	on(row[admissionv1.Validation]{fields: fields{"message": {fill: ""}, "reason": {neverSent: true}}}),
)

package mapping

import (
	appsv1 "k8s.io/api/apps/v1"
	authenticationv1 "k8s.io/api/authentication/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	batchv1 "k8s.io/api/batch/v1"
	certificatesv1 "k8s.io/api/certificates/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	networkingv1 "k8s.io/api/networking/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	storagev1 "k8s.io/api/storage/v1"
)

var (
	noRolloutWait = attributes{"wait_for_rollout": false}
	anyPodPhase   = attributes{"target_state": []any{"Pending", "Running", "Succeeded", "Failed"}}
)

// hooks holds what an import does with a whole struct. What concerns one field is in package fields.
var hooks = byType(
	// Workloads.
	on(row[corev1.Pod]{noWait: anyPodPhase, adoption: adoptionReplaces, tidy: tidyPod, adapt: adaptPod, adaptManifest: declareTokenVolume}),
	on(row[corev1.ReplicationController]{adoption: adoptionReplaces, adapt: adaptReplicationController}),
	on(row[appsv1.Deployment]{noWait: noRolloutWait, adoption: adoptionRestartsPods}),
	on(row[appsv1.DaemonSet]{noWait: noRolloutWait, adoption: adoptionRestartsPods}),
	on(row[appsv1.StatefulSet]{noWait: noRolloutWait, adoption: adoptionRestartsPods}),
	on(row[batchv1.CronJob]{adoption: adoptionReplaces}),
	on(row[batchv1.Job]{noWait: attributes{"wait_for_completion": false}, adoption: adoptionReplaces, tidy: tidyJob}),
	on(row[batchv1.JobSpec]{tidy: tidyJobSpec, adapt: adaptJobSpec}),
	on(row[batchv1.PodFailurePolicyOnExitCodesRequirement]{adapt: adaptExitCodes}),
	on(row[corev1.PodSpec]{tidy: tidyPodSpec, adapt: adaptPodSpec}),
	on(row[corev1.WindowsSecurityContextOptions]{adapt: adaptWindowsOptions}),

	// Storage.
	on(row[corev1.PersistentVolume]{tidy: tidyPersistentVolume}),
	on(row[corev1.PersistentVolumeClaim]{noWait: attributes{"wait_until_bound": false}, tidy: tidyClaim}),
	on(row[storagev1.CSIDriver]{adapt: adaptCSIDriver}),

	// Configuration and identity.
	on(row[corev1.Namespace]{tidy: tidyNamespace}),
	on(row[corev1.Secret]{tidy: tidySecret, adapt: adaptSecret}),
	on(row[corev1.ServiceAccount]{tidy: tidyServiceAccount}),
	on(row[authenticationv1.TokenRequest]{tidy: tidyTokenRequest}),
	on(row[certificatesv1.CertificateSigningRequest]{tidy: tidySigningRequest, adapt: adaptSigningRequest}),
	on(row[rbacv1.ClusterRole]{tidy: tidyClusterRole}),
	on(row[rbacv1.RoleRef]{tidy: tidyRoleRef}),

	// Networking.
	on(row[corev1.Service]{noWait: attributes{"wait_for_load_balancer": false}, tidy: tidyService}),
	on(row[discoveryv1.EndpointSlice]{adoption: adoptionUnsupported}),
	on(row[networkingv1.NetworkPolicy]{adapt: adaptNetworkPolicy}),

	// Scaling and quotas.
	on(row[corev1.LimitRangeItem]{tidy: tidyLimit}),
	on(row[autoscalingv2.HorizontalPodAutoscalerBehavior]{adapt: adaptScalingBehavior}),
	on(row[autoscalingv2.MetricTarget]{adapt: adaptMetricTarget}),
)

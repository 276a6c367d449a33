package defaults

import (
	"slices"

	"github.com/kubesynth/kubesynth/kubernetes/meta"
)

// resources are those that get defaults. The provider would replace a Pod, a Job or a ReplicationController for them.
var resources = []string{
	"kubernetes_cron_job_v1", "kubernetes_daemon_set_v1", "kubernetes_deployment_v1", "kubernetes_stateful_set_v1",
	"kubernetes_horizontal_pod_autoscaler_v1", "kubernetes_horizontal_pod_autoscaler_v2",
	"kubernetes_ingress_class_v1", "kubernetes_limit_range_v1", "kubernetes_service_v1",
}

// written has the fields to write, by API type and field, each with its condition. The values are those of
// fields.ServerDefault. A block or a map that has none there is written empty.
var written = map[string]func(block) bool{
	"apps.DaemonSetSpec.updateStrategy":                         always,
	"apps.DaemonSetUpdateStrategy.rollingUpdate":                rolls,
	"apps.DaemonSetUpdateStrategy.type":                         always,
	"apps.DeploymentSpec.strategy":                              always,
	"apps.DeploymentStrategy.rollingUpdate":                     rolls,
	"apps.DeploymentStrategy.type":                              always,
	"apps.StatefulSetSpec.persistentVolumeClaimRetentionPolicy": always,

	"core.AzureDiskVolumeSource.kind":         always,
	"core.Container.imagePullPolicy":          func(container block) bool { return container.text("image") != nil },
	"core.Container.resources":                always,
	"core.Container.terminationMessagePolicy": always,
	"core.PodSpec.schedulerName":              always,
	"core.RBDVolumeSource.keyring":            always,
	"core.ResourceRequirements.limits":        always,
	"core.ResourceRequirements.requests":      always,

	"core.ClientIPConfig.timeoutSeconds":               always,
	"core.ServiceSpec.externalTrafficPolicy":           isExternal,
	"core.ServiceSpec.internalTrafficPolicy":           func(service block) bool { return isExternal(service) || isClusterIP(service) },
	"core.ServiceSpec.sessionAffinityConfig":           func(service block) bool { return service.text("sessionAffinity") == "ClientIP" },
	"core.SessionAffinityConfig.clientIP":              always,
	"networking.IngressClassParametersReference.scope": always,

	// An update sends the whole behavior, and with it a window of 0 for a scale_down that is unset.
	"autoscaling.HorizontalPodAutoscalerBehavior.scaleUp":                    func(behavior block) bool { return behavior.has("scaleDown") },
	"autoscaling.HorizontalPodAutoscalerSpec.metrics":                        always,
	"autoscaling.HorizontalPodAutoscalerSpec.targetCPUUtilizationPercentage": lacksMetricsAnnotation,
	// The server derives the default request from any of these three.
	"core.LimitRangeItem.defaultRequest": func(limit block) bool {
		return limit.text("type") == "Container" && !slices.ContainsFunc([]string{"default", "max", "min"}, limit.has)
	},
}

func always(block) bool { return true }

func rolls(strategy block) bool {
	return !strategy.has("type") || strategy.text("type") == "RollingUpdate"
}

func isClusterIP(service block) bool {
	return !service.has("type") || service.text("type") == "ClusterIP"
}

func isExternal(service block) bool {
	addresses, _ := service.literal("externalIPs").(*[]*string)
	return service.text("type") == "NodePort" || service.text("type") == "LoadBalancer" || isClusterIP(service) && addresses != nil && len(*addresses) > 0
}

func lacksMetricsAnnotation(spec block) bool {
	metadata, _ := spec.parent.literal("metadata").(*meta.Metadata)
	return metadata == nil || metadata.Annotations == nil || (*metadata.Annotations)["autoscaling.alpha.kubernetes.io/metrics"] == nil
}

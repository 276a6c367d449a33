package fields

import "strings"

// Enum is a closed set of values, which the provider or the API server enforces. Where both do,
// it holds the values that pass both.
type Enum struct {
	// Kinds and Fields say where the set applies. Spaces separate names.
	Kinds, Fields string
	Values        []string
	// AllowsEmpty is set where "" means that the field is not set.
	AllowsEmpty bool
	// ByProvider is set where the provider enforces the set, even in a block that it never sends.
	ByProvider bool
}

// Below returns the kinds of the named blocks in each parent. Spaces separate names.
func Below(parents, names string) string {
	var kinds []string
	for parent := range strings.FieldsSeq(parents) {
		for name := range strings.FieldsSeq(names) {
			kinds = append(kinds, parent+"."+name)
		}
	}
	return strings.Join(kinds, " ")
}

// Kinds that have one shape, but no shared type.
var (
	MetricSources = Below("horizontal_pod_autoscaler.spec.metric", "container_resource external object pods resource")
	ScalingRules  = Below("horizontal_pod_autoscaler.spec.behavior", "scale_up scale_down")
	Webhooks      = Below("mutating_webhook_configuration validating_webhook_configuration", "webhook")
)

func oneOf(kinds, fields, values string) Enum {
	return Enum{Kinds: kinds, Fields: fields, Values: strings.Fields(values), ByProvider: true}
}

func apiOneOf(kinds, fields, values string) Enum {
	return Enum{Kinds: kinds, Fields: fields, Values: strings.Fields(values)}
}

func emptyOr(kinds, fields, values string) Enum {
	return Enum{Kinds: kinds, Fields: fields, Values: strings.Fields(values), AllowsEmpty: true}
}

// Enums lists every closed set. For a list of strings, it applies to each element.
var Enums = []Enum{
	apiOneOf("meta.LabelSelectorRequirement", "operator", "In NotIn Exists DoesNotExist"),

	oneOf("podspec.PodSpec", "dns_policy", "ClusterFirst ClusterFirstWithHostNet Default None"),
	oneOf("podspec.PodSpec", "restart_policy", "Always OnFailure Never"),
	oneOf("podspec.Os", "name", "linux windows"),
	oneOf("podspec.PodSecurityContext", "fs_group_change_policy", "Always OnRootMismatch"),
	oneOf("podspec.SeccompProfile", "type", "Localhost RuntimeDefault Unconfined"),
	oneOf("podspec.Toleration", "effect", "NoSchedule PreferNoSchedule NoExecute"),
	oneOf("podspec.Toleration", "operator", "Exists Equal"),
	oneOf("podspec.TopologySpreadConstraint", "node_affinity_policy node_taints_policy", "Honor Ignore"),
	oneOf("podspec.TopologySpreadConstraint", "when_unsatisfiable", "DoNotSchedule ScheduleAnyway"),
	apiOneOf("podspec.NodeSelectorRequirement persistent_volume.spec.node_affinity.required.node_selector_term.match_expressions", "operator", "In NotIn Exists DoesNotExist Gt Lt"),
	apiOneOf("podspec.NodeFieldRequirement persistent_volume.spec.node_affinity.required.node_selector_term.match_fields", "operator", "In NotIn"),
	emptyOr("podspec.Container", "image_pull_policy", "Always IfNotPresent Never"),
	oneOf("podspec.Container", "restart_policy", "Always"),
	oneOf("podspec.Container", "termination_message_policy", "File FallbackToLogsOnError"),
	oneOf("podspec.HttpGet", "scheme", "HTTP HTTPS"),
	oneOf("podspec.Port", "protocol", "TCP UDP"),
	oneOf("podspec.VolumeMount", "mount_propagation", "None HostToContainer Bidirectional"),

	apiOneOf("volume.AzureDisk", "caching_mode", "None ReadOnly ReadWrite"),
	emptyOr("volume.AzureDisk", "kind", "Shared Dedicated Managed"),
	emptyOr("volume.EmptyDir", "medium", "Memory HugePages HugePages-2Mi HugePages-1Gi"),
	emptyOr("volume.HostPath", "type", "DirectoryOrCreate Directory FileOrCreate File Socket CharDevice BlockDevice"),
	oneOf("volume.ClaimSpec persistent_volume.spec", "access_modes", "ReadWriteOnce ReadOnlyMany ReadWriteMany ReadWriteOncePod"),
	oneOf("volume.ClaimSpec persistent_volume.spec", "volume_mode", "Block Filesystem"),
	oneOf("persistent_volume.spec", "persistent_volume_reclaim_policy", "Recycle Delete Retain"),
	oneOf("storage_class", "reclaim_policy", "Delete Retain"),
	oneOf("storage_class", "volume_binding_mode", "Immediate WaitForFirstConsumer"),
	oneOf("csi_driver.spec", "volume_lifecycle_modes", "Persistent Ephemeral"),

	oneOf("pod", "target_state", "Pending Running Succeeded Failed Unknown"),
	oneOf("cron_job.spec", "concurrency_policy", "Allow Forbid Replace"),
	oneOf("jobspec.JobSpec", "completion_mode", "Indexed NonIndexed"),
	apiOneOf("jobspec.PodFailurePolicyRule", "action", "FailJob FailIndex Ignore Count"),
	apiOneOf("jobspec.OnExitCodes", "operator", "In NotIn"),
	emptyOr("jobspec.OnPodCondition", "status", "True False Unknown"),
	oneOf("deployment.spec.strategy", "type", "RollingUpdate Recreate"),
	oneOf("daemon_set.spec.strategy stateful_set.spec.update_strategy", "type", "RollingUpdate OnDelete"),
	oneOf("stateful_set.spec", "pod_management_policy", "OrderedReady Parallel"),
	oneOf("stateful_set.spec.persistent_volume_claim_retention_policy", "when_deleted when_scaled", "Retain Delete"),

	oneOf("service.spec", "type", "ClusterIP ExternalName NodePort LoadBalancer"),
	oneOf("service.spec", "external_traffic_policy internal_traffic_policy", "Cluster Local"),
	oneOf("service.spec", "ip_families", "IPv4 IPv6"),
	oneOf("service.spec", "ip_family_policy", "SingleStack PreferDualStack RequireDualStack"),
	oneOf("service.spec", "session_affinity", "ClientIP None"),
	oneOf("service.spec.port endpoint_slice.port", "protocol", "TCP UDP SCTP"),
	emptyOr("endpoints.subset.port network_policy.spec.ingress.ports network_policy.spec.egress.ports", "protocol", "TCP UDP SCTP"),
	oneOf("endpoint_slice", "address_type", "IPv4 IPv6 FQDN"),
	oneOf("ingress.spec.rule.http.path", "path_type", "ImplementationSpecific Prefix Exact"),
	oneOf("ingress_class.spec.parameters", "scope", "Cluster Namespace"),
	apiOneOf("network_policy.spec", "policy_types", "Ingress Egress"),

	oneOf("rbac.RoleRef", "api_group", "rbac.authorization.k8s.io"),
	oneOf("rbac.RoleRef", "kind", "Role ClusterRole"),
	apiOneOf("rbac.Subject", "kind", "ServiceAccount User Group"),

	oneOf("horizontal_pod_autoscaler.spec.metric", "type", "ContainerResource External Object Pods Resource"),
	apiOneOf(Below(MetricSources, "target"), "type", "Utilization Value AverageValue"),
	apiOneOf(ScalingRules, "select_policy", "Max Min Disabled"),
	apiOneOf(Below(ScalingRules, "policy"), "type", "Pods Percent"),

	oneOf("resource_quota.spec", "scopes", "Terminating NotTerminating BestEffort NotBestEffort PriorityClass"),
	oneOf("resource_quota.spec.scope_selector.match_expression", "scope_name", "Terminating NotTerminating BestEffort NotBestEffort PriorityClass"),
	oneOf("resource_quota.spec.scope_selector.match_expression", "operator", "In NotIn Exists DoesNotExist"),
	oneOf("priority_class", "preemption_policy", "Never PreemptLowerPriority"),
	apiOneOf("node_taint.taint", "effect", "NoSchedule PreferNoSchedule NoExecute"),

	oneOf(Webhooks, "failure_policy", "Fail Ignore"),
	oneOf(Webhooks, "match_policy", "Equivalent Exact"),
	oneOf(Webhooks, "side_effects", "None NoneOnDryRun"),
	oneOf("mutating_webhook_configuration.webhook", "reinvocation_policy", "Never IfNeeded"),
	oneOf(Below(Webhooks, "rule"), "operations", "* CREATE UPDATE DELETE CONNECT"),
	apiOneOf(Below(Webhooks, "rule"), "scope", "* Cluster Namespaced"),
	oneOf("validating_admission_policy.spec", "failure_policy", "Fail Ignore"),
	oneOf("validating_admission_policy.spec.match_constraints", "match_policy", "Equivalent Exact"),
}

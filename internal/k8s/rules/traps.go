package rules

import (
	"fmt"
	"math"

	"github.com/kubesynth/kubesynth/internal/core/schema"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
)

// Each of these configs applies cleanly, and the cluster gets something else.
var trapRules = []rule{
	refuse("volume-dropped", "A pod has no `Local` or `CephFs` volume: the provider drops the source, and the cluster makes it an emptyDir.",
		quirk("volume.Volume", forbid("local ceph_fs", "is dropped by the provider: the pod would get an emptyDir, and lose its data when it ends",
			"Declare a PersistentVolume with this source, and mount it through a PersistentVolumeClaim."))),
	warn("api-removed", "A resource type does not call a beta API that current clusters no longer serve.",
		quirk("cron_job ingress pod_disruption_budget csi_driver certificate_signing_request horizontal_pod_autoscaler", checkBlock(apiRemoved))),
	warn("run-as-non-root-overridden", "A container's security context repeats the pod's `RunAsNonRoot`, since the provider otherwise sends false.",
		quirk(podSpec, checkEach("container init_container", repeatsRunAsNonRoot))),
	warn("seccomp-unconfined", "A seccomp profile has a type, since the provider's default is `Unconfined`.",
		quirk("podspec.SeccompProfile", checkBlock(seccompTypeSet))),
	warn("subject-namespace", "A service account in a RoleBinding outside `default` has a namespace, since the provider's default is `default`, not the binding's.",
		quirk("role_binding", checkBlock(subjectNamespacesSet))),
	warn("unset-sent-as-zero", "A field is set where the provider would send 0 or false in place of Kubernetes' default.",
		quirk("stateful_set.spec", checkBlock(historyLimitSet)),
		quirk("replication_controller.spec", checkField("template.spec", gracePeriodSet)),
		quirk(autoscalerSpec+".behavior.scale_down", checkBlock(scaleDownWindowSet)),
		quirk(jobSpec, checkBlock(indexLimitsSet)),
		quirk("endpoint_slice.endpoint.condition", checkBlock(readySet))),
	warn("job-completions", "A parallel job sets `Completions`, since the provider sends 1, and only one pod then runs.",
		quirk(jobSpec, checkBlock(completionsSet))),
	warn("job-backoff-limit", "An Indexed job with `BackoffLimitPerIndex` sets `BackoffLimit`, since the provider sends 6 where Kubernetes has no limit.",
		quirk(jobSpec, checkBlock(backoffLimitSet))),
	warn("value-dropped", "A config has no value that the provider accepts and never sends.",
		quirkWhere(isConditional, conditionMet),
		quirk(claimSpec, checkField("storage_class_name", emptyClassDropped)),
		quirk("volume.Volume", forbid("azure_file.secret_namespace flex_volume.secret_ref.namespace rbd.secret_ref.namespace",
			dropped+" in a pod's volume", "Keep the secret in the pod's namespace, or use a PersistentVolume.")),
		quirk("cron_job.spec", checkBlock(zeroDeadlineDropped)),
		quirk(autoscalerSpec, checkBlock(autoscalerValuesDropped)),
		quirk("endpoint_slice.port", checkField("protocol", sliceProtocolDropped)),
		quirk("secret", checkBlock(writeOnlyDropped)),
		quirk("validating_admission_policy.spec.validations", forbid("reason", dropped, "Remove it, or declare the policy as a kubernetes_manifest."))),
	warn("paused-not-read", "A Deployment is not `Paused`, since the provider never reads that field back.",
		quirk("deployment.spec", forbid("paused", "is never read back by the provider: every plan shows a change, and unsetting it does not resume the rollout",
			`Pause with "kubectl rollout pause", or declare the Deployment as a kubernetes_manifest.`))),
	warn("number-cut", "A number fits in the 32 bits to which the provider cuts it.", quirkWhere(isInt32, numberFits)),
	warn("block-dropped", "A list that is one object in Kubernetes has one block, and no list starts with an empty block that makes the provider drop it.",
		quirkWhere((*fields.Field).FirstOnly, onlyFirstSent), quirkWhere(isLostAfterBlank, blankFirst)),
	warn("container-restart-policy", "Only an init container has a restart policy of its own, since Kubernetes 1.34 drops that of any other.",
		on(podSpec, checkEach("container", restartPolicyDropped))),
	warn("projection-split", "Each source of a projected volume has one projection, since the provider splits several and the plan never settles.",
		quirk("volume.Projection", checkBlock(oneProjection))),
}

const dropped = "is dropped by the provider"

// unsetMeans takes its value from At.
func unsetMeans(value *node, r reporter, sent, remedy string) {
	if value.IsAbsent() {
		r.report(value, "is not set, so the provider sends "+sent, remedy)
	}
}

func repeatsRunAsNonRoot(container *node, r reporter) {
	if own := container.Get("security_context"); own.IsKnown() && has(container.Owner().Get("security_context", "run_as_non_root")) {
		unsetMeans(own.At("run_as_non_root"), r, "false, which overrides the pod's true", "Set RunAsNonRoot to true here too.")
	}
}

func seccompTypeSet(profile *node, r reporter) {
	unsetMeans(profile.At("type"), r, `"Unconfined", which turns seccomp off`, `Set it to "RuntimeDefault", or to "Unconfined" if that is meant.`)
}

func subjectNamespacesSet(binding *node, r reporter) {
	for _, subject := range binding.Get("subject").Items() {
		if is(subject.Get("kind"), "ServiceAccount") && isNot(binding.Get("metadata", "namespace"), "", "default") {
			unsetMeans(subject.At("namespace"), r, `"default", not the binding's namespace`, "Set the service account's namespace.")
		}
	}
}

func historyLimitSet(spec *node, r reporter) {
	unsetMeans(spec.At("revision_history_limit"), r, "0, which leaves no revision to roll back to", "Set it; Kubernetes' default is 10.")
}

func gracePeriodSet(pod *node, r reporter) {
	unsetMeans(pod.At("termination_grace_period_seconds"), r, "0, which kills pods at once", "Set it; Kubernetes' default is 30.")
}

func scaleDownWindowSet(rules *node, r reporter) {
	unsetMeans(rules.At("stabilization_window_seconds"), r, "0, which scales down at once", "Set it; Kubernetes' default is 300.")
}

func indexLimitsSet(spec *node, r reporter) {
	if is(spec.Get("completion_mode"), "Indexed") {
		const remedy = "Set it, or declare the job as a kubernetes_manifest."
		unsetMeans(spec.At("backoff_limit_per_index"), r, "0, so no index is retried, whatever BackoffLimit says", remedy)
		unsetMeans(spec.At("max_failed_indexes"), r, "0, so one failed index ends the job", remedy)
	}
}

func readySet(condition *node, r reporter) {
	if !blank(condition) {
		unsetMeans(condition.At("ready"), r, "false, so the endpoint gets no traffic", "Set it.")
	}
}

func completionsSet(spec *node, r reporter) {
	if parallelism, _ := spec.Get("parallelism").Number(); parallelism > 1 {
		unsetMeans(spec.At("completions"), r, "1, so only one pod runs", "Set it. For a work queue, declare the job as a kubernetes_manifest.")
	}
}

func emptyClassDropped(class *node, r reporter) {
	if lacks(class) {
		r.report(class, dropped+", so the claim gets the default storage class", "Name a class that the volume also has, or declare the claim as a kubernetes_manifest.")
	}
}

func droppedUnlessPositive(value *node, r reporter, outcome string) {
	if number, known := value.Number(); known && number < 1 {
		r.report(value, dropped+", "+outcome, "Raise it, or remove it.")
	}
}

func zeroDeadlineDropped(spec *node, r reporter) {
	droppedUnlessPositive(spec.Get("starting_deadline_seconds"), r, "so the CronJob has no deadline")
}

func autoscalerValuesDropped(spec *node, r reporter) {
	droppedUnlessPositive(spec.Get("min_replicas"), r, "so the minimum is 1")
	if isAutoscalerV2(spec) {
		r.forbid(spec.Get("target_cpu_utilization_percentage"), dropped+" in this version", `Add a Metric of the type "Resource" for "cpu".`)
	}
}

func sliceProtocolDropped(protocol *node, r reporter) {
	if is(protocol, "UDP", "SCTP") {
		r.report(protocol, dropped+", so the port is TCP", "Declare the slice as a kubernetes_manifest.")
	}
}

func writeOnlyDropped(secret *node, r reporter) {
	const remedy = "Set the revision to 1, and raise it with each change."
	if secret.Get("data_wo_revision").IsAbsent() {
		r.forbid(secret.Get("data_wo"), dropped+" without DataWoRevision", remedy)
	}
	if secret.Get("binary_data_wo_revision").IsAbsent() {
		r.forbid(secret.Get("binary_data_wo"), dropped+" without BinaryDataWoRevision", remedy)
	}
}

func restartPolicyDropped(container *node, r reporter) {
	r.forbid(container.Get("restart_policy"), "is dropped by Kubernetes 1.34, except on an init container",
		"Remove it, or move the container to InitContainer to make it a sidecar.")
}

func isInt32(field *fields.Field) bool { return field.API.Shape == fields.Int32 }

func numberFits(value *node, r reporter) {
	if number, _ := value.Number(); math.Trunc(number) != cutTo32Bits(number) {
		r.report(value, fmt.Sprintf("is cut to 32 bits by the provider, which makes it %.0f", cutTo32Bits(number)), "Use a smaller number.")
	}
}

func isLostAfterBlank(field *fields.Field) bool {
	return field.LostAfterBlank && field.Terraform.Type.Kind == schema.List
}

func backoffLimitSet(spec *node, r reporter) {
	if perIndex := spec.Get("backoff_limit_per_index"); is(spec.Get("completion_mode"), "Indexed") && has(perIndex) {
		unsetMeans(spec.At("backoff_limit"), r, "6, so the seventh failure of any index ends the job", "Set it; with a limit per index, Kubernetes' default is 2147483647.")
	}
}

func isAutoscalerV2(spec *node) bool {
	return !isAutoscalerV1(spec) && (spec.Plan().Subject != "kubernetes_horizontal_pod_autoscaler.spec" || usesAutoscalingV2(spec))
}

// usesAutoscalingV2 reports whether the unversioned autoscaler switches from autoscaling/v1 to v2beta2.
func usesAutoscalingV2(spec *node) bool { return has(spec.Get("metric")) || has(spec.Get("behavior")) }

var removedAPIs = map[string]struct{ api, since, successor string }{
	"kubernetes_certificate_signing_request":       {"certificates.k8s.io/v1beta1", "1.22", "certificatesigningrequestv1"},
	"kubernetes_cron_job":                          {"batch/v1beta1", "1.25", "cronjobv1"},
	"kubernetes_csi_driver":                        {"storage.k8s.io/v1beta1", "1.22", "csidriverv1"},
	"kubernetes_horizontal_pod_autoscaler":         {"autoscaling/v2beta2", "1.26", "horizontalpodautoscalerv2"},
	"kubernetes_horizontal_pod_autoscaler_v2beta2": {"autoscaling/v2beta2", "1.26", "horizontalpodautoscalerv2"},
	"kubernetes_ingress":                           {"extensions/v1beta1", "1.22", "ingressv1"},
	"kubernetes_pod_disruption_budget":             {"policy/v1beta1", "1.25", "poddisruptionbudgetv1"},
}

func apiRemoved(config *node, r reporter) {
	resourceType := config.Plan().Subject
	removed, found := removedAPIs[resourceType]
	if found && (resourceType != "kubernetes_horizontal_pod_autoscaler" || usesAutoscalingV2(config.Get("spec"))) {
		r.report(config, resourceType+" calls "+removed.api+", which Kubernetes has not served since "+removed.since, "Use the package "+removed.successor+".")
	}
}

func onlyFirstSent(list *node, r reporter) {
	if count, _ := list.Len(); count > 1 {
		r.report(list, "has several blocks, of which the provider sends at most the first", "Merge them into one.")
	}
}

func blankFirst(list *node, r reporter) {
	if len(list.Items()) > 1 && blank(first(list)) {
		r.report(list, "starts with an empty block, so the provider drops the whole list", "Remove the empty block.")
	}
}

func oneProjection(source *node, r reporter) {
	total := 0
	for _, value := range source.Items() {
		if value.IsList() {
			count, _ := value.Len()
			total += count
		} else if value.IsKnown() {
			total++
		}
	}
	if total > 1 {
		r.report(source, "holds several projections, which the provider splits, so every plan shows a change", "Give each its own block in Sources.")
	}
}

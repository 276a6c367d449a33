package rules

import (
	"math"

	"github.com/kubesynth/kubesynth/internal/core/schema"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
)

// Each of these configs applies cleanly, and the cluster gets something else. What a value can mend is in package corrections.
var trapRules = []*rule{
	refuse("volume-dropped", "A pod has no `Local` or `CephFs` volume: the provider drops the source, and the cluster makes it an emptyDir.",
		quirk("volume.Volume", forbid("local ceph_fs", "is dropped by the provider: the pod would get an emptyDir, and lose its data when it ends",
			"Declare a PersistentVolume with this source, and mount it through a PersistentVolumeClaim."))),
	warn("api-removed", "A resource type does not call a beta API that current clusters no longer serve.",
		quirk("cron_job ingress pod_disruption_budget csi_driver certificate_signing_request horizontal_pod_autoscaler", checkBlock(apiRemoved))),
	trap("seccomp-unconfined", "A seccomp profile has a type, since the provider's default is `Unconfined`.",
		quirk("podspec.SeccompProfile", checkBlock(seccompTypeSet))),
	trap("unset-sent-as-zero", "An Indexed job sets `BackoffLimitPerIndex`, since the provider sends 0, and then retries no index.",
		quirk("jobspec.JobSpec", checkBlock(indexLimitSet))),
	trap("job-completions", "A parallel job sets `Completions`, since the provider sends 1, and only one pod then runs.",
		quirk("jobspec.JobSpec", checkBlock(completionsSet))),
	trap("value-dropped", "A config has no value that the provider accepts and never sends.",
		quirkWhere(isConditional, conditionMet),
		quirk("volume.ClaimSpec", checkField("storage_class_name", emptyClassDropped)),
		quirk("volume.Volume", forbid("azure_file.secret_namespace flex_volume.secret_ref.namespace rbd.secret_ref.namespace",
			dropped+" in a pod's volume", "Keep the secret in the pod's namespace, or use a PersistentVolume.")),
		quirk("cron_job.spec", checkBlock(zeroDeadlineDropped)),
		quirk("horizontal_pod_autoscaler.spec", checkBlock(autoscalerValuesDropped)),
		quirk("endpoint_slice.port", checkField("protocol", sliceProtocolDropped)),
		quirk("secret", checkBlock(writeOnlyDropped)),
		quirk("validating_admission_policy.spec.validations", forbid("reason", dropped, "Remove it, or declare the policy as a kubernetes_manifest."))),
	trap("paused-not-read", "A Deployment is not `Paused`, since the provider never reads that field back.",
		quirk("deployment.spec", forbid("paused", "is never read back by the provider: every plan shows a change, and unsetting it does not resume the rollout",
			`Pause with "kubectl rollout pause", or declare the Deployment as a kubernetes_manifest.`))),
	trap("number-cut", "A number in a 32-bit field fits it. The provider would cut 4294967296 to 0.", quirkWhere(isInt32, numberFits)),
	trap("block-dropped", "A list that is one object in Kubernetes has one block, and no list starts with an empty block that makes the provider drop it.",
		quirkWhere((*fields.Field).FirstOnly, onlyFirstSent), quirkWhere(isLostAfterBlank, blankFirst)),
	trap("container-restart-policy", "Only an init container has a restart policy of its own, since Kubernetes "+fields.KubernetesVersion+" drops that of any other.",
		on(podSpec, checkEach("containers", restartPolicyDropped))),
	trap("projection-split", "Each source of a projected volume has one projection, since the provider splits several and the plan never settles.",
		quirk("volume.Projection", checkBlock(oneProjection))),
	trap("network-policy-unused", "A NetworkPolicy with ingress or egress rules has that policy type, without which they have no effect.",
		on("networking.NetworkPolicySpec", checkBlock(rulesHaveType))),
}

const dropped = "is dropped by the provider"

// unsetMeans takes its value from At.
func unsetMeans(value *node, r reporter, sent, remedy string) {
	if value.IsAbsent() {
		r.report(value, "is not set, so the provider sends "+sent, remedy)
	}
}

func seccompTypeSet(profile *node, r reporter) {
	unsetMeans(profile.At("type"), r, `"Unconfined", which turns seccomp off`, `Set it to "RuntimeDefault", or to "Unconfined" if that is meant.`)
}

func indexLimitSet(spec *node, r reporter) {
	if is(spec.Get("completion_mode"), "Indexed") {
		unsetMeans(spec.At("backoff_limit_per_index"), r, "0, so no index is retried, whatever {backoff_limit} says",
			"Set it, or declare the job as a kubernetes_manifest. A deployed job has 0 already.")
	}
}

func completionsSet(spec *node, r reporter) {
	if parallelism, _ := spec.Get("parallelism").Number(); parallelism > 1 {
		unsetMeans(spec.At("completions"), r, "1, so only one pod runs", "Set it, or for a work queue declare the job as a kubernetes_manifest. A deployed job has 1 already.")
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
		r.forbid(spec.Get("target_cpu_utilization_percentage"), dropped+" in this version", `Add a {metric} of the type "Resource" for "cpu".`)
	} else {
		droppedUnlessPositive(spec.Get("target_cpu_utilization_percentage"), r, "so the target is 80")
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
		r.forbid(secret.Get("data_wo"), dropped+" without {data_wo_revision}", remedy)
	}
	if secret.Get("binary_data_wo_revision").IsAbsent() {
		r.forbid(secret.Get("binary_data_wo"), dropped+" without {binary_data_wo_revision}", remedy)
	}
}

func restartPolicyDropped(container *node, r reporter) {
	r.forbid(container.Get("restartPolicy"), "is dropped by Kubernetes "+fields.KubernetesVersion+", except on an init container",
		"Remove it, or move the container to {initContainers} to make it a sidecar.")
}

func isInt32(field *fields.Field) bool { return field.API.Shape == fields.Int32 }

func numberFits(value *node, r reporter) {
	for _, item := range value.Items() {
		numberFits(item, r)
	}
	if number, _ := value.Number(); math.Trunc(number) != cutTo32Bits(number) {
		r.report(value, "does not fit in the 32 bits that Kubernetes has for it", "Use a smaller number.")
	}
}

func isLostAfterBlank(field *fields.Field) bool {
	return field.LostAfterBlank && field.Terraform.Type.Kind == schema.List
}

func isAutoscalerV2(spec *node) bool {
	return !isAutoscalerV1(spec) && (spec.Schema().Subject != "kubernetes_horizontal_pod_autoscaler.spec" || usesAutoscalingV2(spec))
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
	resourceType := config.Schema().Subject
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
		r.report(source, "holds several projections, which the provider splits, so every plan shows a change", "Give each its own block in {sources}.")
	}
}

func isConditional(field *fields.Field) bool { return field.OnlyIf != "" }

package rules

import (
	"fmt"
	"math"
	"slices"
)

// Each of these configs applies cleanly, and the cluster gets something else.
var trapRules = []Rule{
	refuse("volume-dropped", "A pod has no `Local` or `CephFs` volume: the provider drops the source, and the cluster makes it an emptyDir.",
		on("volume.Volume", forbids("local ceph_fs", "is dropped by the provider: the pod would get an emptyDir, and lose its data when it ends",
			"Declare a PersistentVolume with this source, and mount it through a PersistentVolumeClaim."))),
	warn("api-removed", "A resource type does not call a beta API that current clusters no longer serve.",
		on("cron_job ingress pod_disruption_budget csi_driver certificate_signing_request horizontal_pod_autoscaler", apiRemoved)),
	warn("run-as-non-root-overridden", "A container's security context repeats the pod's `RunAsNonRoot`, since the provider otherwise sends false.",
		on(podSpec, when(isSet("security_context.run_as_non_root"), each("container init_container", whole("security_context", when(isOmitted("run_as_non_root"),
			rejectAt("run_as_non_root", "is not set, so the provider sends false, which overrides the pod's true", "Set RunAsNonRoot to true here too."))))))),
	warn("seccomp-unconfined", "A seccomp profile has a type, since the provider's default is `Unconfined`.",
		on("podspec.SeccompProfile", unsetMeans("type", `"Unconfined", which turns seccomp off`, `Set it to "RuntimeDefault", or to "Unconfined" if that is meant.`))),
	warn("subject-namespace", "A service account in a RoleBinding outside `default` has a namespace, since the provider's default is `default`, not the binding's.",
		on("role_binding", when(isNot("metadata.namespace", "", "default"), each("subject", when(is("kind", "ServiceAccount"),
			unsetMeans("namespace", `"default", not the binding's namespace`, "Set the service account's namespace.")))))),
	warn("unset-sent-as-zero", "A field is set where the provider would send 0 or false in place of Kubernetes' default.",
		on("stateful_set.spec", unsetMeans("revision_history_limit", "0, which leaves no revision to roll back to", "Set it; Kubernetes' default is 10.")),
		on("replication_controller.spec", whole("template.spec",
			unsetMeans("termination_grace_period_seconds", "0, which kills pods at once", "Set it; Kubernetes' default is 30."))),
		on(autoscalerSpec+".behavior.scale_down", unsetMeans("stabilization_window_seconds", "0, which scales down at once", "Set it; Kubernetes' default is 300.")),
		on(jobSpec, when(is("completion_mode", "Indexed"),
			unsetMeans("backoff_limit_per_index", "0, so no index is retried, whatever BackoffLimit says", "Set it, or declare the job as a kubernetes_manifest."),
			unsetMeans("max_failed_indexes", "0, so one failed index ends the job", "Set it, or declare the job as a kubernetes_manifest."))),
		on("endpoint_slice.endpoint.condition", when(func(n *node) bool { return !blank(n) },
			unsetMeans("ready", "false, so the endpoint gets no traffic", "Set it.")))),
	warn("job-completions", "A parallel job sets `Completions`, since the provider sends 1, and only one pod then runs.",
		on(jobSpec, when(isParallel, unsetMeans("completions", "1, so only one pod runs", "Set it. For a work queue, declare the job as a kubernetes_manifest.")))),
	warn("value-dropped", "A config has no value that the provider accepts and never sends.",
		on(claimSpec, whole("storage_class_name", when(lacks,
			reject(dropped+", so the claim gets the default storage class", "Name a class that the volume also has, or declare the claim as a kubernetes_manifest.")))),
		on("volume.Volume", forbids("azure_file.secret_namespace flex_volume.secret_ref.namespace rbd.secret_ref.namespace",
			dropped+" in a pod's volume", "Keep the secret in the pod's namespace, or use a PersistentVolume.")),
		on("podspec.SeccompProfile", when(isNot("type", "Localhost"), forbids("localhost_profile", dropped+` unless Type is "Localhost"`, "Set that type, or remove it."))),
		on("cron_job.spec", droppedUnlessPositive("starting_deadline_seconds", "so the CronJob has no deadline")),
		on(jobSpec, when(isNot("completion_mode", "Indexed"),
			forbids("backoff_limit_per_index max_failed_indexes", dropped+` unless CompletionMode is "Indexed"`, "Set that mode, or remove it."))),
		on(autoscalerSpec, droppedUnlessPositive("min_replicas", "so the minimum is 1"),
			when(isAutoscalerV2, forbids("target_cpu_utilization_percentage", dropped+" in this version", `Add a Metric of the type "Resource" for "cpu".`))),
		on(serviceSpec, when(isNot("type", "LoadBalancer"), forbids("load_balancer_class", dropped+` unless Type is "LoadBalancer"`, "Set that type, or remove it."))),
		on("endpoint_slice.port", when(is("protocol", "UDP", "SCTP"), rejectAt("protocol", dropped+", so the port is TCP", "Declare the slice as a kubernetes_manifest."))),
		on("secret",
			when(isOmitted("data_wo_revision"), forbids("data_wo", dropped+" without DataWoRevision", "Set the revision to 1, and raise it with each change.")),
			when(isOmitted("binary_data_wo_revision"), forbids("binary_data_wo", dropped+" without BinaryDataWoRevision", "Set the revision to 1, and raise it with each change."))),
		on("validating_admission_policy.spec.validations", forbids("reason", dropped, "Remove it, or declare the policy as a kubernetes_manifest."))),
	warn("number-cut", "A number fits in the 32 bits to which the provider cuts it.", on(everyKind, numbersFit)),
	warn("block-dropped", "A list that is one object in Kubernetes has one block, and no list starts with an empty block that makes the provider drop it.",
		slices.Concat(firstOnly.places(onlyFirstSent), lostAfterBlank.places(blankFirst))...),
	warn("container-restart-policy", "Only an init container has a restart policy of its own, since Kubernetes 1.34 drops that of any other.",
		on(podSpec, each("container", forbids("restart_policy", "is dropped by Kubernetes 1.34, except on an init container",
			"Remove it, or move the container to InitContainer to make it a sidecar.")))),
	warn("projection-split", "Each source of a projected volume has one projection, since the provider splits several and the plan never settles.",
		on("volume.Projection", oneProjection)),
}

const dropped = "is dropped by the provider"

func unsetMeans(field, sent, remedy string) checker {
	return when(isOmitted(field), rejectAt(field, "is not set, so the provider sends "+sent, remedy))
}

func droppedUnlessPositive(field, outcome string) checker {
	return each(field, func(value *node, r reporter) {
		if number, _ := value.Number(); number < 1 {
			r.report(value, dropped+", "+outcome, "Raise it, or remove it.")
		}
	})
}

var wideNumbers = []string{
	"active_deadline_seconds", "binary_data_wo_revision", "data_wo_revision", "expiration_seconds",
	"starting_deadline_seconds", "termination_grace_period_seconds",
}

func numbersFit(block *node, r reporter) {
	for _, value := range block.Items() {
		if number, _ := value.Number(); math.Trunc(number) != cutTo32Bits(number) && !slices.Contains(wideNumbers, value.Field().Name) {
			r.report(value, fmt.Sprintf("is cut to 32 bits by the provider, which makes it %.0f", cutTo32Bits(number)), "Use a smaller number.")
		}
	}
}

func isParallel(spec *node) bool {
	parallelism, _ := spec.Get("parallelism").Number()
	return parallelism > 1
}

func isAutoscalerV2(spec *node) bool {
	return !isAutoscalerV1(spec) && (spec.Plan().Subject != "kubernetes_horizontal_pod_autoscaler.spec" || usesAutoscalingV2(spec))
}

// usesAutoscalingV2 holds when the unversioned autoscaler switches from autoscaling/v1 to v2beta2.
var usesAutoscalingV2 = or(isSet("metric"), isSet("behavior"))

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

package rules

import (
	"strings"

	"github.com/kubesynth/kubesynth/internal/k8s/fields"
)

const (
	autoscalerSpec  = "horizontal_pod_autoscaler.spec"
	metric          = autoscalerSpec + ".metric"
	resourceMetrics = metric + ".resource " + metric + ".container_resource"
)

var scalingRules = []rule{
	refuse("autoscaler-replicas", "An autoscaler's maximum is at least 1, and not below its minimum.",
		on(autoscalerSpec, inRange("max_replicas", positive.needed()), checkBlock(replicaBounds)),
		inManifest(autoscalerSpec, inRange("min_replicas target_cpu_utilization_percentage", positive))),
	refuse("autoscaler-target", "An autoscaler names the kind, name and API version of what it scales or measures.",
		on(autoscalerSpec+".scale_target_ref "+metric+".object.described_object", required("kind name", pathSegment), optional("api_version", groupVersion)),
		on(autoscalerSpec+".scale_target_ref", checkBlock(targetHasGroup))),
	refuse("autoscaler-metric", "A metric has the one source that its type names, and a positive target of a type that the source takes.",
		on(metric, atMostOne("container_resource external object pods resource"), checkBlock(sourceSuitsType)),
		on(fields.MetricSources, required("target")),
		on(metric+".resource", required("name")),
		on(metric+".container_resource", required("name", containerResource), required("container", dnsLabel)),
		inTyped(resourceMetrics, checkField("target.type", resourceTargetType)),
		inTyped(metric+".pods", checkField("target.type", podsTargetType)),
		inTyped(metric+".external "+metric+".object", checkField("target.type", objectTargetType)),
		inManifest(fields.Below(resourceMetrics, "target"), exactlyOne("average_utilization average_value")),
		inManifest(metric+".pods.target", required("average_value")),
		inManifest(metric+".external.target", exactlyOne("value average_value")),
		inManifest(metric+".object.target", atLeastOne("value average_value")),
		inManifest(fields.Below(fields.MetricSources, "target"),
			inRange("average_utilization", positive), valid("value average_value", quantity), valid("value average_value", positiveQuantity)),
		on(fields.Below(metric, "external.metric object.metric pods.metric"), required("name", pathSegment)),
		inTyped(fields.Below(fields.MetricSources, "target"), checkBlock(targetSuitsType))),
	refuse("autoscaler-behavior", "Scaling rules set `SelectPolicy`, which the provider otherwise sends empty, and have windows, periods and values in range.",
		on(fields.ScalingRules, inRange("stabilization_window_seconds", int32s(0, 3600))),
		inManifest(fields.ScalingRules, checkField("policy", notEmptyList)),
		quirk(fields.ScalingRules, checkBlock(selectPolicySet)),
		on(fields.Below(fields.ScalingRules, "policy"), inRange("value", positive.needed()), inRange("period_seconds", int32s(1, 1800).needed()))),
	refuse("disruption-budget", "A disruption budget sets a minimum or a maximum, not both, as a count or a percentage.",
		on("pod_disruption_budget.spec", atMostOne("max_unavailable min_available"), optional("max_unavailable min_available", countOrPercent))),
}

var (
	groupVersion   = format{func(text string) bool { return strings.Count(text, "/") <= 1 }, "is not an API version", `Use a group and a version, such as "apps/v1".`}
	groupedVersion = format{func(text string) bool { return strings.Index(text, "/") > 0 }, "has no API group", groupVersion.remedy}
)

func replicaBounds(spec *node, r reporter) {
	least, _ := numberOr(spec.Get("min_replicas"), 1)
	if most, _ := numberOr(spec.Get("max_replicas"), 0); most >= 1 && most < least {
		r.report(spec.Get("max_replicas"), "is below MinReplicas", "Raise it, or lower the minimum.")
	}
}

func isAutoscalerV1(spec *node) bool {
	return spec.Plan().Subject == "kubernetes_horizontal_pod_autoscaler_v1.spec"
}

func targetHasGroup(target *node, r reporter) {
	if isNot(target.Get("kind"), "ReplicationController") {
		r.required(target.At("api_version"), groupedVersion)
	}
}

var metricSources = map[string]string{
	"ContainerResource": "container_resource", "External": "external", "Object": "object", "Pods": "pods", "Resource": "resource",
}

func sourceSuitsType(metric *node, r reporter) {
	metricType, _ := metric.Get("type").Text()
	if field, found := metricSources[metricType]; found && lacks(metric.Get(field)) {
		r.demand(metric.At(field), `is required with the Type "`+metricType+`"`, "Set it, or change the type.")
	}
}

func resourceTargetType(value *node, r reporter) { targetType(value, r, "Utilization", "AverageValue") }
func podsTargetType(value *node, r reporter)     { targetType(value, r, "AverageValue") }
func objectTargetType(value *node, r reporter)   { targetType(value, r, "Value", "AverageValue") }

// targetType narrows a target's type. A word that is no type at all is the enum rule's to report.
func targetType(value *node, r reporter, allowed ...string) {
	if is(value, "Utilization", "Value", "AverageValue") {
		r.oneOf(value, allowed...)
	}
}

func targetSuitsType(target *node, r reporter) {
	switch name, _ := target.Get("type").Text(); name {
	case "Utilization":
		r.required(target.At("average_utilization"))
		r.inRange(target.Get("average_utilization"), positive.orZero().needed())
	case "Value":
		r.required(target.At("value"), quantity, positiveQuantity)
	case "AverageValue":
		r.required(target.At("average_value"), quantity, positiveQuantity)
	}
}

func notEmptyList(list *node, r reporter) {
	if lacks(list) {
		r.report(list, "is empty", "Add an item, or leave it unset.")
	}
}

func selectPolicySet(rules *node, r reporter) {
	if policy := rules.At("select_policy"); policy.IsAbsent() {
		r.demand(policy, `is required, since the provider sends "" otherwise and the API server refuses that`, `Set it to "Max", which is Kubernetes' default.`)
	}
}

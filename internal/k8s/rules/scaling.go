package rules

import (
	"strings"

	"github.com/kubesynth/kubesynth/internal/k8s/fields"
)

const (
	autoscalerSpec = "horizontal_pod_autoscaler.spec"
	metric         = autoscalerSpec + ".metric"
)

var scalingRules = []*rule{
	refuse("autoscaler-replicas", "An autoscaler's maximum is at least 1, and not below its minimum.",
		on("autoscaling.HorizontalPodAutoscalerSpec", inRange("maxReplicas", positive), checkBlock(replicaBounds)),
		on("autoscaling.HorizontalPodAutoscalerSpec", inRange("minReplicas targetCPUUtilizationPercentage", positive))),
	refuse("autoscaler-target", "An autoscaler names the kind, name and API version of what it scales or measures.",
		on("autoscaling.CrossVersionObjectReference", required("kind name", pathSegment), optional("apiVersion", groupVersion)),
		on("autoscaling.CrossVersionObjectReference", checkBlock(targetHasGroup)).in("scaleTargetRef")),
	refuse("autoscaler-metric", "A metric has the one source that its type names, and a positive target of a type that the source takes.",
		on("autoscaling.MetricSpec", atMostOne("containerResource external object pods resource"), checkBlock(sourceSuitsType)),
		on("autoscaling.ContainerResourceMetricSource autoscaling.ExternalMetricSource autoscaling.ObjectMetricSource autoscaling.PodsMetricSource autoscaling.ResourceMetricSource", required("target")),
		on("autoscaling.ResourceMetricSource", required("name")),
		on("autoscaling.ContainerResourceMetricSource", required("name", containerResource), required("container", dnsLabel)),
		quirk(fields.Below(metric, "resource container_resource"), checkField("target.type", resourceTargetType)),
		quirk(metric+".pods", checkField("target.type", podsTargetType)),
		quirk(metric+".external "+metric+".object", checkField("target.type", objectTargetType)),
		on("autoscaling.MetricTarget", exactlyOne("averageUtilization averageValue")).under("autoscaling.ResourceMetricSource", "autoscaling.ContainerResourceMetricSource"),
		on("autoscaling.MetricTarget", required("averageValue")).under("autoscaling.PodsMetricSource"),
		on("autoscaling.MetricTarget", exactlyOne("value averageValue")).under("autoscaling.ExternalMetricSource"),
		on("autoscaling.MetricTarget", atLeastOne("value averageValue")).under("autoscaling.ObjectMetricSource"),
		on("autoscaling.MetricTarget",
			inRange("averageUtilization", positive), valid("value averageValue", quantity), valid("value averageValue", positiveQuantity)),
		on("autoscaling.MetricIdentifier", required("name", pathSegment)),
		quirk(fields.Below(fields.MetricSources, "target"), checkBlock(targetSuitsType))),
	refuse("autoscaler-behavior", "Scaling rules set `SelectPolicy`, which the provider otherwise sends empty, and have windows, periods and values in range.",
		on("autoscaling.HPAScalingRules", inRange("stabilizationWindowSeconds", numbers(0, 3600))),
		on("autoscaling.HPAScalingRules", checkField("policies", notEmptyList)),
		quirk(fields.ScalingRules, checkBlock(selectPolicySet)),
		on("autoscaling.HPAScalingPolicy", inRange("value", positive), inRange("periodSeconds", numbers(1, 1800)))),
	refuse("disruption-budget", "A disruption budget sets a minimum or a maximum, not both, as a count or a percentage.",
		on("policy.PodDisruptionBudgetSpec", atMostOne("maxUnavailable minAvailable"), optional("maxUnavailable minAvailable", countOrPercent))),
}

var (
	groupVersion   = format{func(text string) bool { return strings.Count(text, "/") <= 1 }, "is not an API version", `Use a group and a version, such as "apps/v1".`}
	groupedVersion = format{func(text string) bool { return strings.Index(text, "/") > 0 }, "has no API group", groupVersion.remedy}
)

func replicaBounds(spec *node, r reporter) {
	least, _ := numberOr(spec.Get("minReplicas"), 1)
	if most, _ := numberOr(spec.Get("maxReplicas"), 0); most >= 1 && most < least {
		r.report(spec.Get("maxReplicas"), "is below {minReplicas}", "Raise it, or lower the minimum.")
	}
}

func isAutoscalerV1(spec *node) bool {
	return spec.Schema().Subject == "kubernetes_horizontal_pod_autoscaler_v1.spec"
}

func targetHasGroup(target *node, r reporter) {
	if isNot(target.Get("kind"), "ReplicationController") {
		r.required(target.At("apiVersion"), groupedVersion)
	}
}

var metricSources = map[string]string{
	"ContainerResource": "containerResource", "External": "external", "Object": "object", "Pods": "pods", "Resource": "resource",
}

func sourceSuitsType(metric *node, r reporter) {
	metricType, _ := metric.Get("type").Text()
	if field, found := metricSources[metricType]; found && lacks(metric.Get(field)) {
		r.demand(metric.At(field), `is required with the {type} "`+metricType+`"`, "Set it, or change the type.")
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
		r.inRange(target.Get("average_utilization"), positive)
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

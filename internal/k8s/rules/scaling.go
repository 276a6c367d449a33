package rules

import (
	"strings"

	"github.com/kubesynth/kubesynth/internal/k8s/facts"
)

const (
	autoscalerSpec = "horizontal_pod_autoscaler.spec"
	metric         = autoscalerSpec + ".metric"
)

var scalingRules = []Rule{
	refuse("autoscaler-replicas", "An autoscaler's maximum is at least 1, and not below its minimum.",
		on(autoscalerSpec, atLeast("max_replicas", 1), replicaBounds,
			when(isAutoscalerV1, each("target_cpu_utilization_percentage", overflowsBelowZero)), each("min_replicas", overflowsBelowZero))),
	refuse("autoscaler-target", "An autoscaler names the kind, name and API version of what it scales or measures.",
		on(autoscalerSpec+".scale_target_ref "+metric+".object.described_object", needed("kind name", pathSegment), optional("api_version", groupVersion)),
		on(autoscalerSpec+".scale_target_ref", when(isNot("kind", "ReplicationController"), needed("api_version", groupedVersion)))),
	refuse("autoscaler-metric", "A metric has the one source that its type names, and a positive target of a type that the source takes.",
		on(metric, atMostOne("container_resource external object pods resource"),
			sourceFor("ContainerResource", "container_resource"), sourceFor("External", "external"),
			sourceFor("Object", "object"), sourceFor("Pods", "pods"), sourceFor("Resource", "resource")),
		on(facts.MetricSources, needs("target")),
		on(metric+".resource", needs("name"), targetTypes("Utilization", "AverageValue")),
		on(metric+".container_resource", needed("name", containerResource), needed("container", dnsLabel), targetTypes("Utilization", "AverageValue")),
		on(metric+".pods", targetTypes("AverageValue")),
		on(metric+".external "+metric+".object", targetTypes("Value", "AverageValue")),
		on(facts.Below(metric, "external.metric object.metric pods.metric"), needed("name", pathSegment)),
		on(facts.Below(facts.MetricSources, "target"),
			when(is("type", "Utilization"), needs("average_utilization"), unlessZero("average_utilization", 1, 1<<31-1)),
			when(is("type", "Value"), needed("value", quantity), valid("value", positiveQuantity)),
			when(is("type", "AverageValue"), needed("average_value", quantity), valid("average_value", positiveQuantity)))),
	refuse("autoscaler-behavior", "Scaling rules set `SelectPolicy`, which the provider otherwise sends empty, and have windows, periods and values in range.",
		on(facts.ScalingRules, between("stabilization_window_seconds", 0, 3600), when(isOmitted("select_policy"),
			demands("select_policy", `is required, since the provider sends "" otherwise and the API server refuses that`, `Set it to "Max", which is Kubernetes' default.`))),
		on(facts.Below(facts.ScalingRules, "policy"), atLeast("value", 1), between("period_seconds", 1, 1800))),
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

// overflowsBelowZero is for fields that the provider drops when they are written below zero.
func overflowsBelowZero(value *node, r reporter) {
	if number, _ := value.Number(); number > 0 && cutTo32Bits(number) < 0 {
		r.report(value, "does not fit in 32 bits", "Use a smaller number.")
	}
}

func isAutoscalerV1(spec *node) bool {
	return spec.Plan().Subject == "kubernetes_horizontal_pod_autoscaler_v1.spec"
}

func sourceFor(metricType, field string) checker {
	return when(is("type", metricType), demands(field, `is required with the Type "`+metricType+`"`, "Set it, or change the type."))
}

// targetTypes narrows a target's type. A word that is no type at all is the enum rule's to report.
func targetTypes(allowed ...string) checker {
	return when(is("target.type", "Utilization", "Value", "AverageValue"), choice("target.type", allowed...))
}

package rules

import "math"

const (
	volumeNodeSelector = "persistent_volume.spec.node_affinity.required"
	volumeNodeTerm     = volumeNodeSelector + ".node_selector_term"
)

var schedulingRules = []Rule{
	refuse("toleration", "A toleration's key, operator, value, effect and seconds fit together.",
		on("podspec.Toleration",
			optional("key", qualifiedName),
			when(isNot("operator", "Exists"), optional("value", labelValue),
				demands("key", `is required unless Operator is "Exists"`, `Name the taint, or tolerate every taint with "Exists".`)),
			when(is("operator", "Exists"), forbids("value", `cannot be set with the operator "Exists"`, `Remove it, or use "Equal".`)),
			optional("toleration_seconds", integerText(math.MinInt64, math.MaxInt64)),
			when(isNot("effect", "NoExecute"), forbids("toleration_seconds", `needs the effect "NoExecute"`, "Set that Effect, or remove it.")))),
	refuse("node-affinity", "A node selector has a term, and each requirement has a key and the values that its operator takes.",
		on("podspec.NodeSelector "+volumeNodeSelector, needs("node_selector_term"), firstTermFilled),
		on("podspec.NodeSelectorRequirement "+volumeNodeTerm+".match_expressions",
			needed("key", qualifiedName), when(isOmitted("operator"), needs("operator")), valuesSuitOperator,
			when(is("operator", "Gt", "Lt"), oneValue), when(isRequiredAffinity, valid("values", labelValue))),
		on("podspec.NodeFieldRequirement "+volumeNodeTerm+".match_fields", choice("key", "metadata.name"), oneValue, valid("values", dnsName))),
	refuse("pod-affinity", "A pod affinity term has a topology key, and names valid namespaces.",
		on("podspec.PodAffinityTerm", needed("topology_key", qualifiedName), valid("namespaces", dnsLabel))),
	refuse("affinity-weight", "A preference weighs from 1 to 100.",
		on("podspec.PreferredSchedulingTerm podspec.WeightedPodAffinityTerm", between("weight", 1, 100))),
	refuse("topology-spread", "A spread constraint has a topology key of its own, a positive skew, and options that fit together.",
		on(podSpec, unique("topology_spread_constraint", "topology_key", key{"when_unsatisfiable", "DoNotSchedule"})),
		on("podspec.TopologySpreadConstraint",
			needs("topology_key"), atLeast("max_skew min_domains", 1), valid("match_label_keys", qualifiedName),
			when(is("when_unsatisfiable", "ScheduleAnyway"), forbids("min_domains", `needs WhenUnsatisfiable "DoNotSchedule"`, "Use that, or remove it.")),
			when(isSet("match_label_keys"), demands("label_selector", "is required with MatchLabelKeys", "Add a selector.")))),
}

// firstTermFilled is needed because the provider sends no term at all after a blank first one.
func firstTermFilled(selector *node, r reporter) {
	if term := first(selector.Get("node_selector_term")); blank(term) {
		r.report(term, "is empty", "Set MatchExpressions or MatchFields.")
	}
}

// isRequiredAffinity tells a requirement from a preference, whose values the API server leaves alone.
func isRequiredAffinity(requirement *node) bool {
	selector := kindOf(requirement.Owner().Owner())
	return selector == "podspec.NodeSelector" || selector == volumeNodeSelector
}

func oneValue(requirement *node, r reporter) {
	if count, known := distinct(requirement.Get("values")); known && count != 1 {
		r.report(requirement.At("values"), "must hold exactly one value here", "Give one, and write a further requirement or term for each other.")
	}
}

package rules

import "math"

var schedulingRules = []*rule{
	refuse("toleration", "A toleration's key, operator, value, effect and seconds fit together.",
		on("core.Toleration", optional("key", qualifiedName), checkBlock(tolerationSuitsOperator),
			optional("tolerationSeconds", integerText(math.MinInt64, math.MaxInt64)), checkBlock(secondsSuitEffect))),
	refuse("node-affinity", "A node selector has a term, and each requirement has a key and the values that its operator takes.",
		on("core.NodeSelector", required("nodeSelectorTerms")),
		quirk("podspec.NodeSelector persistent_volume.spec.node_affinity.required", checkBlock(firstTermFilled)),
		on("core.NodeSelectorRequirement",
			required("key", qualifiedName), present("operator"), checkBlock(valuesSuitOperator), checkBlock(nodeLabelValues)).where(isLabelRequirement),
		on("core.NodeSelectorRequirement", oneOf("key", "metadata.name"), checkBlock(oneValue), valid("values", dnsName)).in("matchFields")),
	refuse("pod-affinity", "A pod affinity term has a topology key, and names valid namespaces.",
		on("core.PodAffinityTerm", required("topologyKey", qualifiedName), valid("namespaces", dnsLabel)),
		on("core.PodAffinityTerm", valid("matchLabelKeys mismatchLabelKeys", qualifiedName), checkBlock(labelKeysAgree))),
	refuse("affinity-weight", "A preference weighs from 1 to 100.",
		on("core.PreferredSchedulingTerm core.WeightedPodAffinityTerm", inRange("weight", numbers(1, 100)))),
	refuse("topology-spread", "A spread constraint has a topology key of its own, a positive skew, and options that fit together.",
		on(podSpec, unique("topologySpreadConstraints", "topologyKey", "whenUnsatisfiable")),
		on("core.TopologySpreadConstraint",
			required("topologyKey"), inRange("maxSkew minDomains", positive), valid("matchLabelKeys", qualifiedName), checkBlock(spreadOptionsAgree))),
}

func tolerationSuitsOperator(toleration *node, r reporter) {
	if operator := toleration.Get("operator"); is(operator, "Exists") {
		r.forbid(toleration.Get("value"), `cannot be set with the operator "Exists"`, `Remove it, or use "Equal".`)
	} else if isNot(operator, "Exists") {
		r.optional(toleration.Get("value"), labelValue)
		r.demand(toleration.At("key"), `is required unless {operator} is "Exists"`, `Name the taint, or tolerate every taint with "Exists".`)
	}
}

func secondsSuitEffect(toleration *node, r reporter) {
	if seconds := toleration.Get("tolerationSeconds"); seconds.IsKnown() && isNot(toleration.Get("effect"), "NoExecute") {
		r.report(seconds, `needs the effect "NoExecute"`, "Set that {effect}, or remove it.")
	}
}

// firstTermFilled is needed because the provider sends no term at all after a blank first one.
func firstTermFilled(selector *node, r reporter) {
	if term := first(selector.Get("node_selector_term")); blank(term) {
		r.report(term, "is empty", "Set {match_expressions} or {match_fields}.")
	}
}

func nodeLabelValues(expression *node, r reporter) {
	if is(expression.Get("operator"), "Gt", "Lt") {
		oneValue(expression, r)
	}
	// The API server leaves the values of a preference alone.
	if kindOf(expression.Owner().Owner()) == "core.NodeSelector" {
		r.valid(expression.Get("values"), labelValue)
	}
}

func oneValue(expression *node, r reporter) {
	values := expression.At("values")
	// In a typed resource it is a set, in which unknown items may turn out to be one.
	if count, known := values.Len(); known && count != 1 && !values.HoldsUnknown() {
		r.report(values, "must hold exactly one value here", "Give one, and write a further requirement or term for each other.")
	}
}

func spreadOptionsAgree(constraint *node, r reporter) {
	if is(constraint.Get("whenUnsatisfiable"), "ScheduleAnyway") {
		r.forbid(constraint.Get("minDomains"), `needs {whenUnsatisfiable} "DoNotSchedule"`, "Use that, or remove it.")
	}
	keysOutsideSelector(constraint.Get("matchLabelKeys"), constraint.Get("labelSelector"), r)
	if has(constraint.Get("matchLabelKeys")) {
		r.demand(constraint.At("labelSelector"), "is required with {matchLabelKeys}", "Add a selector.")
	}
}

func labelKeysAgree(term *node, r reporter) {
	matched, mismatched := term.Get("matchLabelKeys"), term.Get("mismatchLabelKeys")
	if has(matched) || has(mismatched) {
		r.demand(term.At("labelSelector"), "is required with label keys", "Add a selector.")
	}
	for _, key := range matched.Items() {
		if text, known := key.Text(); known && contains(mismatched, text) {
			r.report(key, "is also among the keys that must not match", "Keep one of them.")
		}
	}
	keysOutsideSelector(matched, term.Get("labelSelector"), r)
}

// keysOutsideSelector allows for the server adding an expression to a Pod's selector for each key
// that is among its labels. It then refuses a key that the selector has twice.
func keysOutsideSelector(keys, selector *node, r reporter) {
	for _, key := range keys.Items() {
		text, known := key.Text()
		uses := 0
		if pod := key.Root(); kindOf(pod) == "core.Pod" && pod.Get("metadata", "labels").Lookup(text).IsKnown() {
			uses++
		}
		if selector.Get("matchLabels").Lookup(text).IsKnown() {
			uses++
		}
		for _, expression := range selector.Get("matchExpressions").Items() {
			if is(expression.Get("key"), text) {
				uses++
			}
		}
		if known && uses > 1 {
			r.report(key, "is also in the selector", "Keep one of them.")
		}
	}
}

func isLabelRequirement(requirement *node) bool { return requirement.Path().Last() != "matchFields" }

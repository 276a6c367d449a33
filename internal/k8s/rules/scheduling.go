package rules

import "math"

const (
	volumeNodeSelector = "persistent_volume.spec.node_affinity.required"
	volumeNodeTerm     = volumeNodeSelector + ".node_selector_term"
)

var schedulingRules = []rule{
	refuse("toleration", "A toleration's key, operator, value, effect and seconds fit together.",
		on("podspec.Toleration", optional("key", qualifiedName), checkBlock(tolerationSuitsOperator),
			optional("toleration_seconds", integerText(math.MinInt64, math.MaxInt64)), checkBlock(secondsSuitEffect))),
	refuse("node-affinity", "A node selector has a term, and each requirement has a key and the values that its operator takes.",
		on("podspec.NodeSelector "+volumeNodeSelector, required("node_selector_term")),
		quirk("podspec.NodeSelector "+volumeNodeSelector, checkBlock(firstTermFilled)),
		on("podspec.NodeSelectorRequirement "+volumeNodeTerm+".match_expressions",
			required("key", qualifiedName), present("operator"), checkBlock(valuesSuitOperator), checkBlock(nodeLabelValues)),
		on("podspec.NodeFieldRequirement "+volumeNodeTerm+".match_fields", oneOf("key", "metadata.name"), checkBlock(oneValue), valid("values", dnsName))),
	refuse("pod-affinity", "A pod affinity term has a topology key, and names valid namespaces.",
		on("podspec.PodAffinityTerm", required("topology_key", qualifiedName), valid("namespaces", dnsLabel)),
		inManifest("podspec.PodAffinityTerm", valid("matchLabelKeys mismatchLabelKeys", qualifiedName), checkBlock(labelKeysAgree))),
	refuse("affinity-weight", "A preference weighs from 1 to 100.",
		on("podspec.PreferredSchedulingTerm podspec.WeightedPodAffinityTerm", inRange("weight", int32s(1, 100).needed()))),
	refuse("topology-spread", "A spread constraint has a topology key of its own, a positive skew, and options that fit together.",
		on(podSpec, unique("topology_spread_constraint", "topology_key", "when_unsatisfiable")),
		on("podspec.TopologySpreadConstraint",
			required("topology_key"), inRange("max_skew min_domains", positive), valid("match_label_keys", qualifiedName), checkBlock(spreadOptionsAgree))),
}

func tolerationSuitsOperator(toleration *node, r reporter) {
	if operator := toleration.Get("operator"); is(operator, "Exists") {
		r.forbid(toleration.Get("value"), `cannot be set with the operator "Exists"`, `Remove it, or use "Equal".`)
	} else if isNot(operator, "Exists") {
		r.optional(toleration.Get("value"), labelValue)
		r.demand(toleration.At("key"), `is required unless Operator is "Exists"`, `Name the taint, or tolerate every taint with "Exists".`)
	}
}

func secondsSuitEffect(toleration *node, r reporter) {
	if isNot(toleration.Get("effect"), "NoExecute") {
		r.forbid(toleration.Get("toleration_seconds"), `needs the effect "NoExecute"`, "Set that Effect, or remove it.")
	}
}

// firstTermFilled is needed because the provider sends no term at all after a blank first one.
func firstTermFilled(selector *node, r reporter) {
	if term := first(selector.Get("node_selector_term")); blank(term) {
		r.report(term, "is empty", "Set MatchExpressions or MatchFields.")
	}
}

func nodeLabelValues(expression *node, r reporter) {
	if is(expression.Get("operator"), "Gt", "Lt") {
		oneValue(expression, r)
	}
	// The API server leaves the values of a preference alone.
	if selector := kindOf(expression.Owner().Owner()); selector == "podspec.NodeSelector" || selector == volumeNodeSelector {
		r.valid(expression.Get("values"), labelValue)
	}
}

func oneValue(expression *node, r reporter) {
	values := expression.At("values") // the expression itself, in a version without the field
	count, known := distinct(values)
	if r.manifest { // which has a list where the typed resource has a set
		count, known = values.Len()
	}
	if known && count != 1 && values != expression {
		r.report(values, "must hold exactly one value here", "Give one, and write a further requirement or term for each other.")
	}
}

func spreadOptionsAgree(constraint *node, r reporter) {
	if is(constraint.Get("when_unsatisfiable"), "ScheduleAnyway") {
		r.forbid(constraint.Get("min_domains"), `needs WhenUnsatisfiable "DoNotSchedule"`, "Use that, or remove it.")
	}
	keysOutsideSelector(constraint.Get("match_label_keys"), first(constraint.Get("label_selector")), r)
	if has(constraint.Get("match_label_keys")) {
		r.demand(constraint.At("label_selector"), "is required with MatchLabelKeys", "Add a selector.")
	}
}

func labelKeysAgree(term *node, r reporter) {
	matched, mismatched := term.Get("matchLabelKeys"), term.Get("mismatchLabelKeys")
	if has(matched) || has(mismatched) {
		r.demand(term.At("label_selector"), "is required with label keys", "Add a selector.")
	}
	for _, key := range matched.Items() {
		if text, known := key.Text(); known && contains(mismatched, text) {
			r.report(key, "is also among the keys that must not match", "Keep one of them.")
		}
	}
	keysOutsideSelector(matched, first(term.Get("label_selector")), r)
}

// keysOutsideSelector allows for the server adding an expression to a Pod's selector for each key
// that is among its labels. It then refuses a key that the selector has twice.
func keysOutsideSelector(keys, selector *node, r reporter) {
	for _, key := range keys.Items() {
		text, known := key.Text()
		uses := 0
		if pod := key.Root(); kindOf(pod) == "pod" && pod.Get("metadata", "labels").Lookup(text).IsKnown() {
			uses++
		}
		if selector.Get("match_labels").Lookup(text).IsKnown() {
			uses++
		}
		for _, expression := range selector.Get("match_expressions").Items() {
			if is(expression.Get("key"), text) {
				uses++
			}
		}
		if known && uses > 1 {
			r.report(key, "is also in the selector", "Keep one of them.")
		}
	}
}

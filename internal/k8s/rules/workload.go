package rules

import "strings"

const (
	selectingSpecs  = "deployment.spec stateful_set.spec daemon_set.spec"
	controllerSpecs = selectingSpecs + " replication_controller.spec"
)

var workloadRules = []rule{
	refuse("workload-selector", "A workload has a selector that is not empty, and that matches its pod template's labels.",
		on(selectingSpecs, demand("selector", "is required", "Select the template's labels with MatchLabels."), checkField("selector", selectorFilled)),
		quirk(selectingSpecs, checkField("selector", expressionsSent)),
		on(selectingSpecs, checkBlock(selectsTemplate)),
		inManifest("replication_controller.spec", required("template")),
		on("replication_controller.spec", checkBlock(controllerSelector))),
	refuse("workload-restart-policy", "A long-running workload's pods restart `Always`, and have no active deadline.",
		on(controllerSpecs, checkField("template.spec.restart_policy", restartsAlways),
			forbid("template.spec.active_deadline_seconds", "is only for Pods and jobs", "Remove it."))),
	refuse("workload-counts", "Replicas, history limits and times are not negative, and a Deployment's progress deadline exceeds its ready time.",
		on(controllerSpecs, inRange("min_ready_seconds", notNegative)),
		on("deployment.spec stateful_set.spec", optional("replicas", countText)),
		on("replication_controller.spec", inRange("replicas", notNegative)),
		on("deployment.spec daemon_set.spec", inRange("revision_history_limit", notNegative)),
		inTyped("stateful_set.spec", inRange("revision_history_limit", positive)),
		inManifest("apps.StatefulSetOrdinals", inRange("start", notNegative)),
		on("deployment.spec", inRange("progress_deadline_seconds", positive), checkBlock(progressDeadline))),
	refuse("update-strategy", "Rolling update settings go with the `RollingUpdate` strategy, are counts or percentages, and let an update proceed.",
		on("deployment.spec.strategy stateful_set.spec.update_strategy", checkBlock(settingsSuitStrategy)),
		on("deployment.spec.strategy.rolling_update", valid("max_surge", surge), valid("max_unavailable", unavailable), checkBlock(deploymentProceeds)),
		inTyped("daemon_set.spec.strategy.rolling_update", valid("max_surge max_unavailable", daemonShare)),
		inManifest("daemon_set.spec.strategy", checkField("rolling_update", daemonShares)),
		on("daemon_set.spec.strategy", checkField("rolling_update", daemonSetProceeds)),
		on("stateful_set.spec.update_strategy.rolling_update", inRange("partition", notNegative))),
	refuse("stateful-set-names", "A StatefulSet's name has at most 52 characters. Its service name is a DNS label, as are the names of its claim templates.",
		on("stateful_set", checkField("metadata", statefulSetNameFits)),
		on("stateful_set.spec", optional("service_name", dnsLabel)),
		on("stateful_set.spec.volume_claim_template", checkField("metadata", claimTemplateNamed))),
}

var (
	surge       = format{matches(`^[0-9]+%?$`), countOrPercent.problem, `Use a whole number such as "1", or a percentage such as "25%".`}
	unavailable = format{func(text string) bool { return surge.accepts(text) && countOrPercent.accepts(text) }, countOrPercent.problem, countOrPercent.remedy}
	daemonShare = format{func(text string) bool { return unavailable.accepts(text) && (text[0] != '0' || text == "0") },
		countOrPercent.problem, `Use a whole number without leading zeros, or "1%" to "100%".`}
)

func selectorFilled(selector *node, r reporter) {
	r.atLeastOne(selector, "match_labels", "match_expressions")
}

func expressionsSent(selector *node, r reporter) {
	if lacks(selector.Get("match_labels")) && blank(first(selector.Get("match_expressions"))) {
		r.report(selector, "is empty, since the provider drops expressions that start with an empty one", "Fill the expression, or remove it.")
	}
}

func controllerSelector(spec *node, r reporter) {
	podLabels := spec.Get("template", "metadata", "labels")
	if lacks(podLabels) {
		r.required(spec.At("selector"))
	}
	matchLabels(spec.Get("selector"), podLabels, r)
}

func restartsAlways(policy *node, r reporter) {
	if is(policy, "Never", "OnFailure") {
		r.report(policy, "is only for Pods and jobs", `Use "Always", or leave it unset.`)
	}
}

func settingsSuitStrategy(strategy *node, r reporter) {
	if is(strategy.Get("type"), "Recreate", "OnDelete") {
		r.forbid(strategy.Get("rolling_update"), `needs the Type "RollingUpdate"`, "Remove it, or use that type.")
	}
}

const revisionReason = "with 11 more characters it becomes a label, without which no pod can be created"

var statefulSetName, statefulSetPrefix = atMostLong(52, revisionReason), atMostLong(47, revisionReason)

func statefulSetNameFits(metadata *node, r reporter) {
	if name, _ := metadata.Get("name").Text(); dnsLabel.accepts(name) {
		r.valid(metadata.Get("name"), statefulSetName)
	} else if lacks(metadata.Get("name")) {
		r.valid(metadata.Get("generate_name"), statefulSetPrefix)
	}
}

func daemonShares(update *node, r reporter) {
	if is(update.Owner().Get("type"), "", "RollingUpdate") {
		r.valid(update.Get("max_surge"), unavailable)
		r.valid(update.Get("max_unavailable"), unavailable)
	}
}

func claimTemplateNamed(metadata *node, r reporter) { r.required(metadata.At("name"), dnsLabel) }

func progressDeadline(spec *node, r reporter) {
	deadline, deadlineKnown := numberOr(spec.Get("progress_deadline_seconds"), 600)
	if ready, _ := numberOr(spec.Get("min_ready_seconds"), 0); deadlineKnown && ready > 0 && deadline <= ready {
		r.report(spec.Get("min_ready_seconds"), "is not below ProgressDeadlineSeconds, which is 600 unless set", "Lower it, or raise the deadline.")
	}
}

// isNone reports whether a count or a percentage is zero.
func isNone(share *node, fallback string) (none, known bool) {
	text, known := textOr(share, fallback)
	return strings.Trim(text, "0%") == "", known && text != ""
}

const stuckUpdate = "lets no pod be added and none be taken away"

func deploymentProceeds(update *node, r reporter) {
	noSurge, surgeKnown := isNone(update.Get("max_surge"), "25%")
	noGap, gapKnown := isNone(update.Get("max_unavailable"), "25%")
	if surgeKnown && gapKnown && noSurge && noGap {
		r.report(update, stuckUpdate, "Raise MaxSurge or MaxUnavailable above zero.")
	}
}

func daemonSetProceeds(update *node, r reporter) {
	noSurge, surgeKnown := isNone(update.Get("max_surge"), "0")
	noGap, gapKnown := isNone(update.Get("max_unavailable"), "1")
	switch {
	case !surgeKnown || !gapKnown || !is(update.Owner().Get("type"), "", "RollingUpdate"):
	case noSurge && noGap:
		r.report(update, stuckUpdate, "Raise one of MaxSurge and MaxUnavailable above zero.")
	case !noSurge && !noGap:
		r.report(update.Get("max_surge"), "cannot be combined with MaxUnavailable, which is 1 unless set", `Set one of them to "0".`)
	}
}

package rules

import "strings"

var workloadRules = []*rule{
	refuse("workload-selector", "A workload has a selector that is not empty, and that matches its pod template's labels.",
		on("apps.DeploymentSpec apps.StatefulSetSpec apps.DaemonSetSpec", demand("selector", "is required", "Select the template's labels with {matchLabels}."), checkField("selector", selectorFilled)),
		quirk("deployment.spec stateful_set.spec daemon_set.spec", checkField("selector", expressionsSent)),
		on("apps.DeploymentSpec apps.StatefulSetSpec apps.DaemonSetSpec", checkBlock(selectsTemplate)),
		on("apps.ReplicaSet", required("spec")),
		on("core.ReplicationControllerSpec", required("template")),
		on("core.ReplicationControllerSpec", checkBlock(controllerSelector))),
	refuse("workload-restart-policy", "A long-running workload's pods restart `Always`, and have no active deadline.",
		on("apps.DeploymentSpec apps.StatefulSetSpec apps.DaemonSetSpec core.ReplicationControllerSpec", checkField("template.spec.restartPolicy", restartsAlways),
			forbid("template.spec.activeDeadlineSeconds", "is only for Pods and jobs", "Remove it."))),
	refuse("workload-counts", "Replicas, history limits and times are not negative, and a Deployment's progress deadline exceeds its ready time.",
		on("apps.DeploymentSpec apps.StatefulSetSpec apps.DaemonSetSpec core.ReplicationControllerSpec", inRange("minReadySeconds", notNegative)),
		on("apps.DeploymentSpec apps.StatefulSetSpec", optional("replicas", countText)),
		on("core.ReplicationControllerSpec", inRange("replicas", notNegative)),
		on("apps.DeploymentSpec apps.DaemonSetSpec", inRange("revisionHistoryLimit", notNegative)),
		quirk("stateful_set.spec", inRange("revision_history_limit", positive)),
		on("apps.StatefulSetOrdinals", inRange("start", notNegative)),
		on("apps.DeploymentSpec", inRange("progressDeadlineSeconds", positive), checkBlock(progressDeadline))),
	refuse("update-strategy", "Rolling update settings go with the `RollingUpdate` strategy, are counts or percentages, and let an update proceed.",
		validator("deployment.spec.strategy.rolling_update", valid("max_surge", surge), valid("max_unavailable", unavailable)),
		on("apps.DeploymentStrategy apps.StatefulSetUpdateStrategy", checkBlock(settingsSuitStrategy)),
		on("apps.RollingUpdateDeployment", valid("maxSurge", surge), valid("maxUnavailable", unavailable), checkBlock(deploymentProceeds)),
		quirk("daemon_set.spec.strategy.rolling_update", valid("max_surge max_unavailable", daemonShare)),
		on("apps.DaemonSetUpdateStrategy", checkField("rollingUpdate", daemonShares)),
		on("apps.DaemonSetUpdateStrategy", checkField("rollingUpdate", daemonSetProceeds)),
		on("apps.RollingUpdateStatefulSetStrategy", inRange("partition", notNegative))),
	refuse("stateful-set-names", "A StatefulSet's name has at most 52 characters. Its service name is a DNS label, as are the names of its claim templates.",
		on("apps.StatefulSet", checkField("metadata", statefulSetNameFits)),
		on("apps.StatefulSetSpec", optional("serviceName", dnsLabel)),
		on("core.PersistentVolumeClaim", checkField("metadata", claimTemplateNamed)).in("volumeClaimTemplates")),
}

var (
	surge       = format{matches(`^[0-9]+%?$`), countOrPercent.problem, `Use a whole number such as "1", or a percentage such as "25%".`}
	unavailable = format{func(text string) bool { return surge.accepts(text) && countOrPercent.accepts(text) }, countOrPercent.problem, countOrPercent.remedy}
	daemonShare = format{func(text string) bool { return unavailable.accepts(text) && (text[0] != '0' || text == "0") },
		countOrPercent.problem, `Use a whole number without leading zeros, or "1%" to "100%".`}
)

func selectorFilled(selector *node, r reporter) {
	r.atLeastOne(selector, "matchLabels", "matchExpressions")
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
		r.forbid(strategy.Get("rollingUpdate"), `needs the {type} "RollingUpdate"`, "Remove it, or use that type.")
	}
}

const revisionReason = "with 11 more characters it becomes a label, without which no pod can be created"

var statefulSetName, statefulSetPrefix = atMostLong(52, revisionReason), atMostLong(47, revisionReason)

func statefulSetNameFits(metadata *node, r reporter) {
	if name, _ := metadata.Get("name").Text(); dnsLabel.accepts(name) {
		r.valid(metadata.Get("name"), statefulSetName)
	} else if lacks(metadata.Get("name")) {
		r.valid(metadata.Get("generateName"), statefulSetPrefix)
	}
}

func daemonShares(update *node, r reporter) {
	if is(update.Owner().Get("type"), "", "RollingUpdate") {
		r.valid(update.Get("maxSurge"), unavailable)
		r.valid(update.Get("maxUnavailable"), unavailable)
	}
}

func claimTemplateNamed(metadata *node, r reporter) { r.required(metadata.At("name"), dnsLabel) }

func progressDeadline(spec *node, r reporter) {
	deadline, deadlineKnown := numberOr(spec.Get("progressDeadlineSeconds"), 600)
	if ready, _ := numberOr(spec.Get("minReadySeconds"), 0); deadlineKnown && ready > 0 && deadline <= ready {
		r.report(spec.Get("minReadySeconds"), "is not below {progressDeadlineSeconds}, which is 600 unless set", "Lower it, or raise the deadline.")
	}
}

// isNone reports whether a count or a percentage is zero.
func isNone(share *node, fallback string) (none, known bool) {
	text, known := textOr(share, fallback)
	return strings.Trim(text, "0%") == "", known && text != ""
}

const stuckUpdate = "lets no pod be added and none be taken away"

func deploymentProceeds(update *node, r reporter) {
	noSurge, surgeKnown := isNone(update.Get("maxSurge"), "25%")
	noGap, gapKnown := isNone(update.Get("maxUnavailable"), "25%")
	if surgeKnown && gapKnown && noSurge && noGap {
		r.report(update, stuckUpdate, "Raise {maxSurge} or {maxUnavailable} above zero.")
	}
}

func daemonSetProceeds(update *node, r reporter) {
	noSurge, surgeKnown := isNone(update.Get("maxSurge"), "0")
	noGap, gapKnown := isNone(update.Get("maxUnavailable"), "1")
	switch {
	case !surgeKnown || !gapKnown || !is(update.Owner().Get("type"), "", "RollingUpdate"):
	case noSurge && noGap:
		r.report(update, stuckUpdate, "Raise one of {maxSurge} and {maxUnavailable} above zero.")
	case !noSurge && !noGap:
		r.report(update.Get("maxSurge"), "cannot be combined with {maxUnavailable}, which is 1 unless set", `Set one of them to "0".`)
	}
}

package rules

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // A machine without zone files must know the same zones.

	"github.com/robfig/cron/v3"
)

const jobSpec = "batch.JobSpec"

var jobRules = []*rule{
	refuse("cron-schedule", "A schedule is five cron fields or a descriptor such as `@daily`, without a time zone.",
		on("batch.CronJobSpec", checkEach("schedule", schedule))),
	refuse("cron-time-zone", "A CronJob's time zone is in the IANA database.",
		on("batch.CronJobSpec", optional("timeZone", timeZone))),
	refuse("job-name", "A CronJob's name has at most 52 characters. A Job's fits in a label and, with an index, in a host name.",
		on("batch.CronJob", checkField("metadata", cronJobNameFits)),
		on("batch.Job", checkBlock(jobNameFits))),
	refuse("job-counts", "A job's counts, limits and deadlines are in range.",
		validator("jobspec.JobSpec", valid("ttl_seconds_after_finished", countText)),
		on("batch.CronJobSpec", inRange("failedJobsHistoryLimit successfulJobsHistoryLimit", notNegative)),
		on(jobSpec, inRange("backoffLimit backoffLimitPerIndex maxFailedIndexes parallelism", notNegative), valid("ttlSecondsAfterFinished", countText)),
		quirk("jobspec.JobSpec", inRange("completions active_deadline_seconds", numbers(1, math.MaxInt64))),
		on(jobSpec, inRange("completions activeDeadlineSeconds", numbers(0, math.MaxInt64))),
		on("batch.CronJobSpec", inRange("startingDeadlineSeconds", numbers(0, math.MaxInt64))),
		on(jobSpec, checkBlock(indexedLimits))),
	refuse("job-restart-policy", "A job's pods restart `OnFailure` or `Never`, and only `Never` under a pod failure policy.",
		on(jobSpec, checkBlock(jobRestartPolicy)),
		on(jobSpec, checkField("template.spec", restartPolicySet))),
	refuse("job-selector", "A Job has a selector only with `ManualSelector`, and it then matches the template. A CronJob has neither.",
		on("batch.JobTemplateSpec", forbid("spec.selector spec.manualSelector", "cannot be set in a CronJob", "Remove it: each job gets a selector of its own.")),
		on("batch.Job", checkField("spec", jobSelector))),
	refuse("pod-failure-policy", "A pod failure policy has at most 20 rules, each with an action and either one container's exit codes or pod conditions.",
		on("batch.PodFailurePolicy", maxItems("rules", 20)),
		on("batch.PodFailurePolicyRule", present("action"), exactlyOne("onExitCodes onPodConditions"), maxItems("onPodConditions", 20)),
		on(jobSpec, checkBlock(failIndexIsIndexed)),
		on("batch.PodFailurePolicyOnExitCodesRequirement", present("operator"), required("values"), maxItems("values", 255), checkBlock(exitCodesAscend), checkBlock(exitContainerExists)),
		validator("jobspec.OnExitCodes", checkEach("values", exitCodeNotZero)),
		quirk("jobspec.OnExitCodes",
			demand("container_name", "is required, since the provider crashes when it reads the job back without it", "Name a container, or declare the job as a kubernetes_manifest.")),
		on("batch.PodFailurePolicyOnPodConditionsPattern", required("type", qualifiedName))),
}

const cronNameReason = "Kubernetes adds 11 characters to name each job"

var (
	cronJobName   = atMostLong(52, cronNameReason)
	cronJobPrefix = atMostLong(47, cronNameReason)
	jobName       = atMostLong(63, "it becomes a label of the job's pods")
)

func schedule(value *node, r reporter) {
	text, _ := value.Text()
	if strings.Contains(text, "TZ") {
		r.report(value, "names a time zone", "Put the zone in {timeZone}.")
	} else if _, err := cron.ParseStandard(text); err != nil {
		r.report(value, "is not a cron schedule: "+err.Error(), `Give minute, hour, day of month, month and day of week, as in "*/5 * * * *".`)
	}
}

var (
	// zoneForm keeps out files such as "localtime" and "posix/UTC", which only some machines have.
	zoneForm   = regexp.MustCompile(`^[A-Z][\w+-]*(/[A-Z][\w+-]*)*$`)
	knownZones sync.Map

	timeZone = format{func(name string) bool {
		if _, known := knownZones.Load(name); known {
			return true
		}
		if !zoneForm.MatchString(name) || strings.EqualFold(name, "Local") {
			return false
		}
		_, err := time.LoadLocation(name)
		if err == nil {
			knownZones.Store(name, true)
		}
		return err == nil
	}, "is not a time zone", `Use a name from the IANA database, such as "Europe/Berlin" or "Etc/UTC".`}
)

func cronJobNameFits(metadata *node, r reporter) {
	r.valid(metadata.Get("name"), cronJobName)
	if lacks(metadata.Get("name")) {
		r.valid(metadata.Get("generateName"), cronJobPrefix)
	}
}

func jobNameFits(job *node, r reporter) {
	value, spec := job.Get("metadata", "name"), job.Get("spec")
	if lacks(spec.Get("manualSelector")) {
		r.valid(value, jobName)
	}
	completions, known := numberOr(spec.Get("completions"), 1)
	if !is(spec.Get("completionMode"), "Indexed") || !known || completions < 1 {
		return
	}
	if name, _ := value.Text(); dnsName.accepts(name) && !dnsLabel.accepts(fmt.Sprintf("%s-%.0f", name, completions-1)) {
		r.report(value, "does not make a host name with a pod's index after it", `Use a name without ".", of at most 63 characters with "-" and the last index.`)
	}
}

func jobRestartPolicy(spec *node, r reporter) {
	if policy := spec.Get("template", "spec", "restartPolicy"); is(policy, "Always") {
		r.report(policy, "would keep a job from finishing", `Use "Never" or "OnFailure".`)
	} else if is(policy, "OnFailure") && has(spec.Get("podFailurePolicy")) {
		r.report(policy, "cannot be combined with {podFailurePolicy}", `Use "Never".`)
	}
}

func restartPolicySet(pod *node, r reporter) {
	r.demand(pod.At("restartPolicy"), `is required in a job, since the default is "Always"`, `Use "Never" or "OnFailure".`)
}

func failIndexIsIndexed(spec *node, r reporter) {
	for _, rule := range spec.Get("podFailurePolicy", "rules").Items() {
		if action := rule.Get("action"); is(action, "FailIndex") && isNot(spec.Get("completionMode"), "Indexed") {
			r.report(action, "needs an indexed job", `Set {completionMode} to "Indexed", or choose another action.`)
		} else if is(action, "FailIndex") && spec.Get("backoffLimitPerIndex").IsAbsent() {
			r.report(action, "needs {backoffLimitPerIndex}", "Set that, or choose another action.")
		}
	}
}

func indexedLimits(spec *node, r reporter) {
	if !is(spec.Get("completionMode"), "Indexed") {
		return
	}
	counts := numbers(0, 100_000)
	completions, known := numberOr(spec.Get("completions"), 1)
	if completions > 100_000 && spec.Get("backoffLimitPerIndex").IsKnown() {
		counts = numbers(0, 10_000)
	}
	r.inRange(spec.Get("parallelism"), counts)
	r.inRange(spec.Get("maxFailedIndexes"), counts)
	if failed, _ := numberOr(spec.Get("maxFailedIndexes"), 0); known && failed > 0 && failed > completions {
		r.report(spec.Get("maxFailedIndexes"), "is above {completions}", "Lower it, or raise {completions}.")
	}
}

var (
	jobNameLabels = []string{"job-name", "batch.kubernetes.io/job-name"}
	jobUIDLabels  = []string{"controller-uid", "batch.kubernetes.io/controller-uid"}
)

func jobSelector(spec *node, r reporter) {
	if manual := spec.Get("manualSelector"); has(manual) {
		r.demand(spec.At("selector"), "is required with {manualSelector}", "Select the template's labels.")
		selectsTemplate(spec, r)
	} else if lacks(manual) {
		generatedSelector(spec, r)
	}
}

// generatedSelector checks a job whose selector, and whose labels for it, the API server writes.
func generatedSelector(spec *node, r reporter) {
	name := spec.Owner().Get("metadata", "name")
	contradicts := func(key string, entry *node) bool {
		return slices.Contains(jobUIDLabels, key) || slices.Contains(jobNameLabels, key) && has(name) && !same(name, entry, "")
	}
	for _, entry := range spec.Get("template", "metadata", "labels").Items() {
		if key, _ := entry.Key(); entry.IsKnown() && contradicts(key, entry) {
			r.report(entry, "is a label that Kubernetes sets itself", "Remove it.")
		}
	}
	const problem, remedy = "needs {manualSelector}", "Remove {selector}, which Kubernetes generates, or set {manualSelector}."
	for _, entry := range spec.Get("selector", "matchLabels").Items() {
		if key, known := entry.Key(); known && entry.IsKnown() && (!slices.Contains(jobNameLabels, key) || contradicts(key, entry)) {
			r.report(entry, problem, remedy)
		}
	}
	for _, expression := range spec.Get("selector", "matchExpressions").Items() {
		key, known := expression.Get("key").Text()
		if known && !slices.Contains(jobNameLabels, key) && !slices.Contains(jobUIDLabels, key) &&
			(excludes(expression, nil) || excludes(expression, spec.Get("template", "metadata", "labels").Lookup(key))) {
			r.report(expression, problem, remedy)
		}
	}
}

func exitCodesAscend(requirement *node, r reporter) {
	previous := math.Inf(-1)
	for _, value := range requirement.Get("values").Items() {
		code, known := value.Number()
		switch {
		case !known:
			continue
		case code == 0 && is(requirement.Get("operator"), "In"):
			r.report(value, "is not a failure", "Remove it.")
		case code <= previous:
			r.report(value, "is out of order", "List each exit code once, in ascending order.")
		}
		previous = code
	}
}

func exitContainerExists(requirement *node, r reporter) {
	value := requirement.Get("containerName")
	pod := requirement.Owner().Owner().Owner().Get("template", "spec")
	if name, known := value.Text(); known && pod != nil && lacksContainer(pod, name) {
		r.report(value, "is not a container of the job's pod", "Name one of its containers.")
	}
}

func exitCodeNotZero(code *node, r reporter) {
	if lacks(code) {
		r.report(code, "is not a failure", "Remove it.")
	}
}

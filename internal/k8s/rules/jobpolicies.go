package rules

import (
	"math"
	"strconv"
	"strings"

	"github.com/kubesynth/kubesynth/internal/k8s/syntax"
)

var jobPolicyRules = []*rule{
	refuse("indexed-job", "An Indexed job has completions, and only such a job has limits per index.",
		on(jobSpec, checkBlock(indexFields))),
	refuse("success-policy", "A success policy is for an Indexed job, and has 1 to 20 rules with indexes and counts within its completions.",
		on("batch.SuccessPolicy", required("rules"), maxItems("rules", 20)),
		on(jobSpec, checkBlock(successRules))),
	refuse("job-management", "A job with a pod failure policy replaces only failed pods, and its manager's name is a domain and a path.",
		on(jobSpec, checkBlock(replacesFailed), valid("managedBy", managerName))),
}

var managerName = format{func(name string) bool { return len(name) <= 63 && syntax.IsDomainAndPath(name) },
	"is not a controller's name", `Use a domain and a path of at most 63 characters, such as "example.com/queue".`}

func indexFields(spec *node, r reporter) {
	mode, perIndex := spec.Get("completionMode"), spec.Get("backoffLimitPerIndex")
	for _, value := range []*node{perIndex, spec.Get("maxFailedIndexes")} {
		if value.IsKnown() && is(mode, "", "NonIndexed") {
			r.report(value, `needs {completionMode} "Indexed"`, "Set that mode, or remove it.")
		}
	}
	if !is(mode, "Indexed") {
		return
	}
	// A Job with neither count gets one completion. A CronJob's template gets no default.
	if spec.Get("completions").IsAbsent() && (spec.Get("parallelism").IsKnown() || kindOf(spec.Owner()) != "batch.Job") {
		r.report(spec.At("completions"), "is required in an Indexed job", "Set it to the number of indexes.")
	}
	if limit := spec.At("maxFailedIndexes"); limit.IsKnown() && perIndex.IsAbsent() {
		r.report(limit, "needs {backoffLimitPerIndex}", "Set that, or remove it.")
	} else if completions, _ := spec.Get("completions").Number(); limit.IsAbsent() && perIndex.IsKnown() && completions > 100_000 {
		r.report(limit, "is required with more than 100000 completions", "Set it to at most 10000.")
	}
}

func successRules(spec *node, r reporter) {
	if isNot(spec.Get("completionMode"), "Indexed") {
		r.forbid(spec.Get("successPolicy"), `needs {completionMode} "Indexed"`, "Set that mode, or remove it.")
		return
	}
	completions, known := numberOr(spec.Get("completions"), 1)
	if !known {
		completions = math.MaxInt32
	}
	for _, rule := range spec.Get("successPolicy", "rules").Items() {
		indexes, count := rule.Get("succeededIndexes"), rule.Get("succeededCount")
		if indexes.IsAbsent() && count.IsAbsent() {
			r.atLeastOne(rule, "succeededIndexes", "succeededCount")
		}
		most := completions
		if text, known := indexes.Text(); known {
			if listed, valid := countIndexes(text, int(completions)); valid {
				most = float64(listed)
			} else {
				r.report(indexes, "is not a list of indexes below {completions}", `List indexes and ranges in ascending order, as in "0,2-4".`)
			}
		}
		r.inRange(count, numbers(0, most))
	}
}

func countIndexes(text string, completions int) (count int, valid bool) {
	if text == "" {
		return 0, true
	}
	previous := -1
	for interval := range strings.SplitSeq(text, ",") {
		from, to, isRange := strings.Cut(interval, "-")
		if !isRange {
			to = from
		}
		low, lowErr := strconv.Atoi(from)
		high, highErr := strconv.Atoi(to)
		if lowErr != nil || highErr != nil || low <= previous || isRange && high <= low || high >= completions {
			return 0, false
		}
		count, previous = count+high-low+1, high
	}
	return count, true
}

func replacesFailed(spec *node, r reporter) {
	if policy := spec.Get("podReplacementPolicy"); is(policy, "TerminatingOrFailed") && has(spec.Get("podFailurePolicy")) {
		r.report(policy, "cannot be combined with {podFailurePolicy}", `Use "Failed", or leave it unset.`)
	}
}

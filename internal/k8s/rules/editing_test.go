package rules_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestARemedySaysWhatItCostsADeployedObject(t *testing.T) {
	remedies := map[string]string{}
	for _, c := range loadCases(t) {
		for _, problem := range problemsOf(c.config) {
			remedies[problem.Rule+" "+problem.Path] = problem.Remedy
		}
	}
	for finding, ending := range map[string]string{
		"unset-sent-as-zero Spec.BackoffLimitPerIndex": "On a deployed Job, setting this field replaces the object.",
		"value-dropped Spec.MinReplicas":               "Raise it, or remove it.",
		"workload-counts Spec.RevisionHistoryLimit":    "Use a number from 1 to 2147483647.",
	} {
		assert.True(t, strings.HasSuffix(remedies[finding], ending), "%s: %q", finding, remedies[finding])
	}
}

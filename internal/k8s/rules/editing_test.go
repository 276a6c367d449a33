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
		"unset-sent-as-zero Spec.RevisionHistoryLimit":   "On a deployed StatefulSet, setting this field replaces the object.",
		"unset-sent-as-zero Spec.MaxFailedIndexes":       "On a deployed Job, setting this field has no effect unless you plan with -replace.",
		"unset-sent-as-zero Endpoint[0].Condition.Ready": "Set it.",
		"workload-counts Spec.RevisionHistoryLimit":      "Use a number from 1 to 2147483647.",
	} {
		assert.True(t, strings.HasSuffix(remedies[finding], ending), "%s: %q", finding, remedies[finding])
	}
}

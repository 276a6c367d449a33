package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestCheck(t *testing.T) {
	const plan = `{"format_version": "1.2", "resource_changes": [{"address": "kubernetes_namespace.a", "mode": "managed", "type": "kubernetes_namespace",
		"change": {"actions": ["delete"], "before": {"metadata": [{"name": "a"}]}}}]}`
	failed := kubesynth(plan, "check", "--plan", "-", "--json")
	assert.Equal(t, exitFailure, failed.code)
	assert.Contains(t, failed.stdout, `"rule": "data-loss"`)
	assert.Equal(t, outcome{exitOK, "[]\n", ""}, kubesynth(plan, "check", "--plan", "-", "--json", "--allow", "data-loss:kubernetes_namespace.a"))

	for _, args := range [][]string{
		{"a", "b"}, {"--plan=-", "--allow=nothing"}, {"--plan=-", "--var=a=b"}, {"--var=a"}, {"--output", t.TempDir()},
	} {
		assert.Equal(t, exitUsage, kubesynth(plan, append([]string{"check"}, args...)...).code, args)
	}
	for text, cause := range map[string]string{
		"PK\x03\x04": "is a binary plan", `{"lineage": "a"}`: "is a state", plan[:99]: "is cut off",
		`{"format_version": "2.0", "resource_changes": []}`: `format version "2.0"`,
	} {
		got := kubesynth(text, "check", "--plan", "-", "--json")
		assert.Equal(t, exitUsage, got.code)
		assert.Empty(t, got.stdout)
		assert.Contains(t, got.stderr, cause)
		assert.Contains(t, got.stderr, "terraform show -json plan > plan.json")
	}
}

package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestRender(t *testing.T) {
	const plan = `{"format_version": "1.2", "resource_changes": [{"address": "kubernetes_secret.a", "mode": "managed", "type": "kubernetes_secret",
		"change": {"after": {"metadata": [{"name": "a"}], "data": {"password": "hunter2"}}}}]}`
	masked := kubesynth(plan, "render", "--plan", "-")
	assert.Equal(t, exitOK, masked.code)
	assert.Contains(t, masked.stdout, "password: (masked)\n")
	assert.Contains(t, kubesynth(plan, "render", "--plan", "-", "--show-secrets").stdout, "password: hunter2\n")

	missing := kubesynth("", "render", "--output", t.TempDir())
	assert.Equal(t, exitFailure, missing.code)
	assert.Contains(t, missing.stderr, "no stack is synthesized")
	assert.Empty(t, missing.stdout)

	for _, args := range [][]string{{"render", "a", "b"}, {"render", "--plan="}, {"render", "--plan=a", "--output=b"}} {
		assert.Equal(t, exitUsage, kubesynth("", args...).code, args)
	}
}

package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestInit(t *testing.T) {
	t.Chdir(t.TempDir())

	got := kubesynth("", "init")
	assert.Equal(t, exitOK, got.code, got.stderr)
	assert.Contains(t, got.stdout, "Wrote main.go, main_test.go, cdktf.json, .gitignore.\n\nkubesynth is not published")
	assert.FileExists(t, "main.go")

	got = kubesynth("", "init")
	assert.Equal(t, exitFailure, got.code)
	assert.Contains(t, got.stderr, "cdktf.json already exists, so nothing was written")
	assert.Empty(t, got.stdout)

	assert.Contains(t, kubesynth("", "init", "infra").stdout, "  cd infra\n")
	assert.FileExists(t, "infra/main.go")

	assert.Equal(t, exitUsage, kubesynth("", "init", "").code)
	assert.Equal(t, exitUsage, kubesynth("", "init", "a", "b").code)
}

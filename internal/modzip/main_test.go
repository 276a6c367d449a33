package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/testbed"
)

func TestPublishAddsEachVersionOnce(t *testing.T) {
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	clone, proxy := t.TempDir(), t.TempDir()
	testbed.WriteFile(t, filepath.Join(clone, "go.mod"), "module example.com/m\n")
	for _, args := range [][]string{{"init"}, {"add", "."}, {"-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-m", "Start"}} {
		testbed.Run(t, testbed.Command(t, clone, "git", args...))
	}

	require.NoError(t, publish(clone, "v0.1.0", proxy))
	require.NoError(t, publish(clone, "v0.2.0", proxy))
	assert.ErrorContains(t, publish(clone, "v0.1.0", proxy), "already has v0.1.0")
	assert.ErrorContains(t, publish(clone, "latest", proxy), `version "latest"`)

	list, err := os.ReadFile(filepath.Join(proxy, "example.com", "m", "@v", "list"))
	require.NoError(t, err)
	assert.Equal(t, "v0.1.0\nv0.2.0\n", string(list))
}

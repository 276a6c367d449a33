package cli

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/base/shell"
	"github.com/kubesynth/kubesynth/internal/testbed"
)

func TestAPlanIsPrivateFromTheStart(t *testing.T) {
	testbed.Setenv(t)
	for _, engine := range []testbed.Engine{testbed.Terraform, testbed.OpenTofu} {
		dir, wrapper := t.TempDir(), filepath.Join(t.TempDir(), "wrapper")
		testbed.WriteFile(t, filepath.Join(dir, "main.tf"), `resource "terraform_data" "a" {}`)
		// It keeps the plan as the engine left it, which is what a killed process would.
		testbed.WriteFile(t, wrapper, "#!/bin/sh\numask 022\n"+shell.Join(testbed.Tool(t, string(engine)))+` "$@" || exit`+"\n"+`[ "$1" != plan ] || cp -p plan left`+"\n")
		require.NoError(t, os.Chmod(wrapper, 0o700))
		t.Setenv(binaryVariable, wrapper)

		root, err := OpenRoot(dir)
		require.NoError(t, err)
		_, err = root.Plan(t.Context(), "plan", nil)
		require.NoError(t, err)
		left, err := os.Stat(filepath.Join(dir, "left"))
		require.NoError(t, err)
		assert.Equal(t, os.FileMode(0o600), left.Mode(), engine)
		assert.Positive(t, left.Size())
	}
}

func TestABrokenFileOfVariablesStopsAPlan(t *testing.T) {
	testbed.Setenv(t)
	dir := t.TempDir()
	testbed.WriteFile(t, filepath.Join(dir, "main.tf"), `variable "a" { default = 1 }`)
	root, err := OpenRoot(dir)
	require.NoError(t, err)
	for name, text := range map[string]string{"a.tfvars": "a = = 2\n", "b.tfvars.json": "\ufeff{\"a\": 2}"} {
		testbed.WriteFile(t, filepath.Join(dir, name), text)
		_, err = root.Plan(t.Context(), "plan", []string{"-var-file=" + name})
		assert.ErrorContains(t, err, name+":1: ")
		assert.NoFileExists(t, filepath.Join(dir, "plan"))
	}
}

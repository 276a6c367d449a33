package main

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/testbed"
)

func TestGraphReadsASynthesizedStack(t *testing.T) {
	converted := kubesynth(strayAccount, "convert", "-", "--to", "json")
	require.Equal(t, exitOK, converted.code, converted.stderr)
	output := t.TempDir()
	testbed.WriteFile(t, filepath.Join(output, "manifest.json"), `{"stacks": {"shop": {"name": "shop", "synthesizedStackPath": "cdk.tf.json"}}}`)
	testbed.WriteFile(t, filepath.Join(output, "cdk.tf.json"), converted.stdout)

	got := kubesynth("", "graph", "--output", output)
	assert.Contains(t, got.stdout, `n1 -.-x|"runs as, BROKEN: missing-object"| n2`, got.stderr)
	got = kubesynth("", "graph", "shop", "--output", output, "--format", "dot")
	assert.Contains(t, got.stdout, `n2 [label="ServiceAccount\nweb" style=dashed]`, got.stderr)

	assert.Equal(t, exitUsage, kubesynth("", "graph", "--format", "svg").code)
	assert.Equal(t, exitFailure, kubesynth("", "graph", "shpo", "--output", output).code)
}

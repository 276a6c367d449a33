package main

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/gen/outdir"
	"github.com/kubesynth/kubesynth/internal/testbed"
)

func TestCommittedPackagesAreFresh(t *testing.T) {
	schema := testbed.Schema(t, testbed.Kubernetes)
	assert.Len(t, schema.ResourceSchemas, 81)
	assert.Len(t, schema.DataSourceSchemas, 27)

	files, err := generate(schema)
	require.NoError(t, err)
	changes, err := outdir.Folder{Dir: testbed.Root(t), Owner: owner, Files: files}.Diff()
	require.NoError(t, err)
	assert.Empty(t, changes, "run make generate")

	lines := 0
	for _, source := range files {
		lines += bytes.Count(source, []byte("\n"))
	}
	t.Logf("%d generated lines in %d files", lines, len(files))
	assert.Less(t, lines, 100_000)
}

//go:build unix

package files

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTemporariesAreRemovedOnlyOnceTheirWriterIsGone(t *testing.T) {
	inFolder(t)
	require.NoError(t, os.WriteFile(".kubesynth-notes", oldText, 0o600))
	before := listing(t)
	writer := transaction{held: map[string]*os.File{}}
	for _, path := range []string{"new", "a/b/new"} {
		_, err := writer.stage(Change{Path: path, New: newText})
		require.NoError(t, err)
	}
	staged := listing(t)
	sweep := func() map[string]string {
		RemoveAbandoned(".", ".")
		RemoveAbandoned("a/b", ".")
		return listing(t)
	}
	assert.Equal(t, staged, sweep())
	writer.release() // The system does the same for a process that is killed.
	assert.Equal(t, before, sweep())
}

func TestATempDirGoesWithItsProcess(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	killed, other := filepath.Join(os.TempDir(), "job-1"), filepath.Join(os.TempDir(), "job-notes")
	require.NoError(t, os.MkdirAll(filepath.Join(killed, "content"), 0o700))
	require.NoError(t, os.MkdirAll(filepath.Join(other, "content"), 0o700))
	require.NoError(t, InTempDir("job-", func(running string) error {
		require.NoError(t, os.WriteFile(filepath.Join(running, "content"), nil, 0o600))
		require.NoError(t, InTempDir("job-", func(string) error { return nil }))
		assert.FileExists(t, filepath.Join(running, "content"))
		return nil
	}))
	left, err := filepath.Glob(filepath.Join(os.TempDir(), "*"))
	require.NoError(t, err)
	assert.Equal(t, []string{other}, left)
}

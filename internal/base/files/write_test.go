//go:build unix

package files

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// inFolder moves the test into a folder with a private file, a script, a link and a dangling link.
func inFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	defer syscall.Umask(syscall.Umask(0))
	require.NoError(t, os.WriteFile("private", []byte("old"), 0o600))
	require.NoError(t, os.WriteFile("script", []byte("old"), 0o775))
	require.NoError(t, os.WriteFile("target", []byte("old"), 0o640))
	require.NoError(t, os.Symlink("target", "link"))
	require.NoError(t, os.Symlink("nowhere", "dangling"))
}

// listing describes everything in the working folder.
func listing(t *testing.T) map[string]string {
	found := map[string]string{}
	require.NoError(t, filepath.Walk(".", func(path string, info fs.FileInfo, err error) error {
		if target, err := os.Readlink(path); err == nil {
			found[path] = "-> " + target
		} else if content, err := os.ReadFile(path); err == nil {
			found[path] = fmt.Sprintf("%o %s", info.Mode(), content)
		} else if path != "." {
			found[path] = "folder"
		}
		return err
	}))
	return found
}

var oldText, newText = []byte("old"), []byte("new")

func oneOfEachKind() []Change {
	return []Change{
		{Path: "private", Old: oldText},
		{Path: "script", Old: oldText, New: newText},
		{Path: "link", Old: oldText, New: newText, FollowLink: true},
		{Path: "dangling", New: newText},
		{Path: "a/b/empty", New: []byte{}},
	}
}

func TestWriteKeepsPermissionsAndLinks(t *testing.T) {
	inFolder(t)
	defer syscall.Umask(syscall.Umask(0o022))
	require.NoError(t, Write(oneOfEachKind()...))
	assert.Equal(t, map[string]string{
		"script": "775 new", "link": "-> target", "target": "640 new", "dangling": "644 new",
		"a": "folder", "a/b": "folder", "a/b/empty": "644 ",
	}, listing(t))
}

func TestWriteFollowsALinkOnlyWhenAsked(t *testing.T) {
	inFolder(t)
	require.NoError(t, Write(Change{Path: "link", Old: oldText, New: newText}))
	after := listing(t)
	assert.Equal(t, []string{"640 new", "640 old"}, []string{after["link"], after["target"]})
}

func TestAFailureChangesNothing(t *testing.T) {
	for name, test := range map[string]struct {
		last Change
		want error
	}{
		"other content":     {Change{Path: "target", Old: newText, New: newText}, ErrChanged},
		"a file appeared":   {Change{Path: "target", New: newText}, ErrChanged},
		"a file went":       {Change{Path: "gone", Old: []byte{}, New: newText}, ErrChanged},
		"a file in the way": {Change{Path: "script/x", New: newText}, syscall.ENOTDIR},
		"a folder":          {Change{Path: "a", New: newText}, syscall.EISDIR},
		// This one fails only once all the others have been swapped.
		"deleted twice": {Change{Path: "private", Old: oldText}, fs.ErrNotExist},
	} {
		t.Run(name, func(t *testing.T) {
			inFolder(t)
			before := listing(t)
			test.last.Task = "the last task"
			err := Write(append(oneOfEachKind(), test.last)...)
			require.ErrorIs(t, err, test.want)
			assert.ErrorContains(t, err, "the last task: ")
			assert.Equal(t, before, listing(t))
		})
	}
}

// A limit on the size of files cuts a write short as a full disk does.
func TestAFullDiskChangesNothing(t *testing.T) {
	inFolder(t)
	before := listing(t)
	var limit syscall.Rlimit
	require.NoError(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit))
	require.NoError(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 20, Max: limit.Max}))
	err := Write(append(oneOfEachKind(), Change{Path: "target", Old: oldText, New: make([]byte, 2<<20)})...)
	require.NoError(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit))
	require.ErrorIs(t, err, syscall.EFBIG)
	assert.Equal(t, before, listing(t))
}

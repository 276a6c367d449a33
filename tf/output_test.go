package tf_test

import (
	"io/fs"
	"os"
	"testing"

	"github.com/stretchr/testify/require"
)

// filesIn returns the content of each file below a folder.
func filesIn(t *testing.T, dir string) map[string]string {
	contents, tree := map[string]string{}, os.DirFS(dir)
	require.NoError(t, fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(tree, name)
		contents[name] = string(content)
		return err
	}))
	return contents
}

package scaffold

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/testbed"
)

// contents returns the text of each entry of a folder, which is empty for all but files.
func contents(t *testing.T, dir string) map[string]string {
	t.Helper()
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	found := map[string]string{}
	for _, entry := range entries {
		text, _ := os.ReadFile(filepath.Join(dir, entry.Name()))
		found[entry.Name()] = string(text)
	}
	return found
}

func TestWriteCopiesTheProject(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new", "folder")
	names, err := Write(dir)
	require.NoError(t, err)
	assert.Equal(t, []string{"main.go", "main_test.go", "cdktf.json", ".gitignore"}, names)
	source, written := contents(t, "project"), contents(t, dir)
	assert.Len(t, written, len(names))
	for _, name := range names {
		assert.Equal(t, source[name], written[name], name)
	}
}

func TestWriteKeepsOtherFiles(t *testing.T) {
	dir := t.TempDir()
	mine := []string{"go.mod", "README.md"}
	for _, name := range mine {
		testbed.WriteFile(t, filepath.Join(dir, name), "mine")
	}
	names, err := Write(dir)
	require.NoError(t, err)
	assert.Equal(t, []string{"main.go", "main_test.go", "cdktf.json", ".gitignore"}, names)
	for _, name := range mine {
		assert.Equal(t, "mine", contents(t, dir)[name], name)
	}
}

func TestGitIgnoresTheStateWhateverTheFolderHad(t *testing.T) {
	const ours = "cdktf.out/\n.terraform/\n*.tfstate\n*.tfstate.*\n"
	for before, after := range map[string]string{
		"":                             ours,
		"mine":                         "mine\n" + ours,
		"caf\xe9\n":                    "caf\xe9\n" + ours,
		"\ufeffmine\r\n*.tfstate \r\n": "mine\r\n*.tfstate \r\ncdktf.out/\r\n.terraform/\r\n*.tfstate.*\r\n",
		"\xff\xfem\x00\n\x00":          "m\n" + ours,
		"# *.tfstate\n .terraform/\n":  "# *.tfstate\n .terraform/\n" + ours,
		ours + "!terraform.*\n":        ours + "!terraform.*\n" + ours,
		"mine\n" + ours:                "mine\n" + ours,
	} {
		dir := t.TempDir()
		testbed.WriteFile(t, filepath.Join(dir, gitignore), before)
		names, err := Write(dir)
		require.NoError(t, err)
		assert.Equal(t, after, contents(t, dir)[gitignore])
		assert.Equal(t, before != after, slices.Contains(names, gitignore))

		for _, name := range []string{"terraform.main.tfstate", "terraform.main.tfstate.backup", "cdktf.out/stacks/main/cdk.tf.json"} {
			testbed.WriteFile(t, filepath.Join(dir, name), "hunter2")
		}
		git := func(args ...string) string { return testbed.Run(t, testbed.Command(t, dir, "git", args...)) }
		git("init")
		git("add", "-A")
		assert.Equal(t, ".gitignore\ncdktf.json\nmain.go\nmain_test.go\n", git("ls-files"), "%q", before)
	}
}

func TestWriteRefusesAGitignoreThatGitDoesNotRead(t *testing.T) {
	dir := t.TempDir()
	testbed.WriteFile(t, filepath.Join(dir, "shared"), "mine")
	require.NoError(t, os.Symlink("shared", filepath.Join(dir, gitignore)))
	_, err := Write(dir)
	assert.ErrorContains(t, err, ".gitignore is not a plain file")
	assert.Equal(t, map[string]string{"shared": "mine", gitignore: "mine"}, contents(t, dir))
}

func TestWriteRefusesAnOccupiedFolder(t *testing.T) {
	for _, name := range []string{"main.go", "main_test.go", "cdktf.json", "library.go"} {
		dir := t.TempDir()
		path := filepath.Join(dir, name)
		testbed.WriteFile(t, path, "mine")
		_, err := Write(dir)
		assert.ErrorContains(t, err, path+" already exists, so nothing was written")
		_, err = Write(path)
		assert.EqualError(t, err, path+" is a file, and a project needs a folder")
		assert.Equal(t, map[string]string{name: "mine"}, contents(t, dir))
	}
}

func TestWriteFollowsNoDanglingLink(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.Symlink("elsewhere", filepath.Join(dir, "cdktf.json")))
	_, err := Write(dir)
	assert.ErrorContains(t, err, "already exists")
	assert.Len(t, contents(t, dir), 1)
}

func TestAFailedWriteLeavesNothing(t *testing.T) {
	dir := t.TempDir()
	_, err := Write(filepath.Join(dir, "new", strings.Repeat("long", 100)))
	require.ErrorContains(t, err, "writing the project to ")
	assert.Empty(t, contents(t, dir))
}

func TestNextSteps(t *testing.T) {
	t.Chdir(t.TempDir())
	assert.Contains(t, NextSteps("infra", "v0.1.0"), "\n\n  cd infra\n  go mod init example.com/infra\n  go get "+module+"@v0.1.0\n")
	assert.Contains(t, NextSteps("Jo's $infra", ""), `  cd 'Jo'\''s $infra'`+"\n")
	assert.Contains(t, NextSteps("-", ""), "  cd ./-\n")

	testbed.WriteFile(t, "go.mod", "module example.com/mine\n")
	assert.Contains(t, NextSteps(".", ""), "\n\n  go mod edit -require=")
	assert.NotContains(t, NextSteps("infra", ""), "go mod init")
}

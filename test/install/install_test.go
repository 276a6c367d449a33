package install

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/mod/modfile"

	"github.com/kubesynth/kubesynth/internal/testbed"
)

// documented returns the first group of a pattern's first match in a page of the docs.
func documented(t *testing.T, page, pattern string) string {
	t.Helper()
	match := regexp.MustCompile(pattern).FindStringSubmatch(readFile(t, testbed.Root(t, "docs", page)))
	require.NotNil(t, match, "docs/%s has nothing that matches %s", page, pattern)
	return match[1]
}

func commandsUnder(t *testing.T, heading string) string {
	t.Helper()
	return documented(t, "install.md", "(?s)# "+heading+"\n.*?```sh\n(.*?)```")
}

func dependCommand(t *testing.T, way string) string {
	t.Helper()
	return documented(t, "install.md", `\| `+way+" \\| `(.*)` \\|")
}

// followTheDocs installs the CLI in one of the documented ways, starts a project and takes the
// steps that init prints. Then it adds the library to a second module. It returns the project's go.mod.
func (m *machine) followTheDocs(t *testing.T, way string) *modfile.File {
	t.Helper()
	install := commandsUnder(t, way)
	printed := m.shell(t, install+commandsUnder(t, "Start a project"))

	settings := strings.Join(regexp.MustCompile(`(?m)^export .*\n`).FindAllString(install, -1), "")
	steps := strings.Join(regexp.MustCompile(`(?m)^  .*\n`).FindAllString(printed, -1), "")
	assert.Regexp(t, `(?m)^ok\s+example.com/infra`, m.shell(t, settings+steps), "the project's test ran")
	assert.Contains(t, readFile(t, m.home, "infra", "cdktf.out", "stacks", "main", "cdk.tf.json"), `"schedule": "0 3 * * *"`)

	m.shell(t, settings+"mkdir mine; cd mine; go mod init example.com/mine\n"+dependCommand(t, way)+"\ncp ../infra/*.go .; go get -t .")
	assert.Equal(t, readFile(t, m.home, "infra", "go.sum"), readFile(t, m.home, "mine", "go.sum"))

	goMod, err := modfile.Parse("go.mod", []byte(readFile(t, m.home, "infra", "go.mod")), nil)
	require.NoError(t, err)
	return goMod
}

func TestFromACheckout(t *testing.T) {
	m := newMachine(t)
	goMod := m.followTheDocs(t, "From a checkout")
	require.Len(t, goMod.Replace, 1)
	assert.Equal(t, m.clone, goMod.Replace[0].New.Path)

	// go mod tidy also reads the tests of dependencies, at versions that our own module never downloads.
	m.env = append(m.env, "GOPROXY="+goEnv(t, "GOPROXY"))
	addTool := documented(t, "generate.md", "(?s)```sh\n(.*?)```")
	m.shell(t, "mkdir tools; cd tools; go mod init example.com/tools\n"+dependCommand(t, "From a checkout")+"\n"+addTool)
	// Listing fails on any missing requirement or checksum, and spares a second build of the CLI.
	assert.Contains(t, m.shell(t, "cd tools; go list -deps tool"), module+"/cmd/kubesynth\n")
}

func TestThroughGit(t *testing.T) {
	m := newDownloadingMachine(t)
	goMod := m.followTheDocs(t, "Through git")
	assert.Empty(t, goMod.Replace)
	assert.Equal(t, "kubesynth "+version+"\n", m.shell(t, "kubesynth version"))
	assert.Contains(t, readFile(t, m.download(".info")), `"VCS":"git"`)
}

func TestThroughAModuleZip(t *testing.T) {
	m := newDownloadingMachine(t)
	goMod := m.followTheDocs(t, "Through a module zip")
	assert.Empty(t, goMod.Replace)
	assert.Equal(t, "kubesynth "+version+"\n", m.shell(t, "kubesynth version"))

	built, err := os.Stat(filepath.Join(m.proxy, module, "@v", version+".zip"))
	require.NoError(t, err)
	downloaded, err := os.Stat(m.download(".zip"))
	require.NoError(t, err)
	assert.Equal(t, built.Size(), downloaded.Size())
	assert.Less(t, built.Size(), int64(5_000_000))
	t.Logf("the module zip has %d bytes", built.Size())
}

// download is the path of one of kubesynth's files in the machine's module cache.
func (m *machine) download(extension string) string {
	return filepath.Join(m.home, "modules", "cache", "download", module, "@v", version+extension)
}

func TestGoModIsTidy(t *testing.T) {
	assert.Empty(t, testbed.Run(t, testbed.Command(t, testbed.Root(t), "go", "mod", "tidy", "-diff")))
}

// go install refuses a module that has either directive.
func TestGoModReplacesAndExcludesNothing(t *testing.T) {
	goMod, err := modfile.Parse("go.mod", []byte(readFile(t, testbed.Root(t, "go.mod"))), nil)
	require.NoError(t, err)
	assert.Empty(t, goMod.Replace)
	assert.Empty(t, goMod.Exclude)
}

// go mod tidy reads files of every build tag, and so meets the imports of jsii's tools.go. One of
// them has left golang.org/x/tools, and unless go.mod names its module, tidy can fail for users.
func TestGoModTidyFindsWhatJsiiImports(t *testing.T) {
	const godoc = "golang.org/x/tools/cmd/godoc"
	assert.Equal(t, godoc+"\n", testbed.Run(t, exec.Command("go", "list", "-find", godoc)))
}

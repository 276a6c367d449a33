package install

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/testbed"
)

const (
	module  = "github.com/kubesynth/kubesynth"
	version = "v0.1.0"
)

// machine is a stranger's computer: a clone, and Go and git settings of its own. Other modules
// come from the real module cache, read as a proxy, and nothing comes from the network.
type machine struct {
	home, clone, proxy string
	env                []string
}

// newMachine returns one whose clone is this checkout, so that it shares the other tests' compiled packages.
func newMachine(t *testing.T) *machine {
	t.Helper()
	testbed.Tool(t, "node")
	fillModuleCache(t)
	home := t.TempDir()
	m := &machine{home: home, clone: testbed.Root(t), proxy: filepath.Join(home, "proxy")}
	m.env = append(testbed.Env(t),
		"GOENV=off",
		"GOWORK=off",
		"GOCACHE="+goEnv(t, "GOCACHE"),
		"GOMODCACHE="+goEnv(t, "GOMODCACHE"),
		"GOBIN="+filepath.Join(home, "bin"),
		"GOPROXY=file://"+filepath.Join(goEnv(t, "GOMODCACHE"), "cache", "download"),
		"GOSUMDB=off",
		"GOPRIVATE=", "GONOPROXY=", "GONOSUMDB=",
		"GOFLAGS=-ldflags=-w",
		"GIT_CONFIG_GLOBAL="+filepath.Join(home, "gitconfig"),
		"GIT_CONFIG_NOSYSTEM=1",
		"GIT_ALLOW_PROTOCOL=file",
		// go asks git about the checkout, which may belong to another user.
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=safe.directory", "GIT_CONFIG_VALUE_0="+m.clone,
	)
	return m
}

// newDownloadingMachine returns one with a real clone and an empty module cache, so that no
// earlier copy of kubesynth can be what is tested.
func newDownloadingMachine(t *testing.T) *machine {
	t.Helper()
	testbed.Long(t) // It compiles every dependency again.
	testbed.Tool(t, "git")
	m := newMachine(t)
	m.clone = filepath.Join(m.home, "kubesynth")
	m.env = append(m.env,
		"GOMODCACHE="+filepath.Join(m.home, "modules"),
		// With -trimpath the build cache, which goes by content, serves every temporary folder.
		"GOFLAGS=-trimpath -modcacherw -ldflags=-w",
	)
	// The clone holds the working tree, committed or not. Its tag keeps the version, which is
	// part of each package's key in the build cache, the same from run to run.
	m.env = append(m.env, "SOURCE="+testbed.Root(t))
	m.shell(t, `
		git init --quiet --initial-branch=main kubesynth
		cd kubesynth
		git --work-tree="$SOURCE" add --all
		git -c user.name=test -c user.email=test@example.com commit --quiet --message=Snapshot
		git tag `+version+`
		git reset --quiet --hard`)
	return m
}

// shell runs a script in the home folder, with real paths in place of the documentation's.
func (m *machine) shell(t *testing.T, script string) string {
	t.Helper()
	cmd := testbed.Command(t, m.home, "sh", "-euc", `PATH="$GOBIN:$PATH"`+"\n"+m.withPaths(script))
	cmd.Env = m.env
	return testbed.Run(t, cmd)
}

func (m *machine) withPaths(text string) string {
	return strings.NewReplacer("/path/to/kubesynth", m.clone, "/path/to/proxy", m.proxy).Replace(text)
}

func goEnv(t *testing.T, name string) string {
	t.Helper()
	return strings.TrimSpace(testbed.Run(t, exec.Command("go", "env", name)))
}

// fillModuleCache downloads what go.mod requires and the real module cache still lacks.
func fillModuleCache(t *testing.T) {
	t.Helper()
	testbed.Run(t, exec.Command("go", "mod", "download"))
}

func readFile(t *testing.T, elem ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(elem...))
	require.NoError(t, err)
	return string(text)
}

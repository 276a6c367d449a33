package migrate_test

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/kubesynth/kubesynth/internal/cli/migrate"
	"github.com/kubesynth/kubesynth/internal/testbed"
)

const (
	ours     = "github.com/kubesynth/kubesynth"
	prebuilt = "github.com/cdktf/cdktf-provider-kubernetes-go/kubernetes/v12"
	local    = testbed.UserModulePath + "/generated/hashicorp/kubernetes"
	peer     = "example.com/peer/kubernetes/generated/hashicorp/kubernetes"
)

// app is a user's module. Its go command is offline, so the prebuilt module cannot be downloaded.
type app struct {
	*testbed.UserModule
	t *testing.T
}

func newApp(t *testing.T, archive string) *app {
	t.Helper()
	a := &app{testbed.NewUserModule(t), t}
	for _, file := range txtar.Parse([]byte(archive)).Files {
		a.Write(file.Name, string(file.Data))
	}
	if strings.Contains(archive, prebuilt) {
		a.Go("mod", "edit", "-require="+prebuilt+"@v12.1.1")
	}
	for provider, folder := range map[string]string{"kubernetes": "2.38.0", "random": "random-3.9.0"} {
		if module := "example.com/peer/" + provider; strings.Contains(archive, module) {
			a.Go("mod", "edit", "-require="+module+"@v0.0.0", "-replace="+module+"="+testbed.Peer(t, folder))
		}
	}
	return a
}

func fixture(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", name))
	require.NoError(t, err)
	return string(text)
}

// onPeer returns the program on the official bindings that this machine has built.
func onPeer(archive string) string {
	return strings.NewReplacer(prebuilt, peer, local, peer).Replace(archive)
}

func (a *app) options(patterns ...string) migrate.Options {
	return migrate.Options{Dir: a.Dir, Patterns: patterns, Env: a.Command().Env}
}

func (a *app) plan(patterns ...string) *migrate.Result {
	a.t.Helper()
	result, err := migrate.Plan(a.t.Context(), a.options(patterns...))
	require.NoError(a.t, err)
	return result
}

// migrate rewrites the whole module, which must have no problems, and checks that nothing is left for a second run.
func (a *app) migrate() *migrate.Result {
	a.t.Helper()
	result := a.plan("./...")
	require.Empty(a.t, result.Problems)
	require.NoError(a.t, result.Write())
	again := a.plan("./...")
	require.Empty(a.t, again.Files, "a second run")
	require.Empty(a.t, append(again.Problems, again.Notes...), "a second run")
	return result
}

func (a *app) read(name string) string {
	a.t.Helper()
	text, err := os.ReadFile(filepath.Join(a.Dir, name))
	require.NoError(a.t, err)
	return string(text)
}

func (a *app) snapshot() map[string]string {
	a.t.Helper()
	files := map[string]string{}
	require.NoError(a.t, fs.WalkDir(os.DirFS(a.Dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name] = a.read(name)
		}
		return err
	}))
	return files
}

var iteratorName = regexp.MustCompile(`\beach_\w+`)

// synth runs the program and returns each stack's JSON, without what names the bindings: the
// provider's version, cdktf's metadata, and the name of a dynamic block's iterator.
func (a *app) synth() map[string]map[string]any {
	a.t.Helper()
	testbed.Tool(a.t, "node")
	a.Go("run", "-ldflags=-s -w", ".")
	stacks := map[string]map[string]any{}
	folders, err := os.ReadDir(filepath.Join(a.Dir, "cdktf.out", "stacks"))
	require.NoError(a.t, err)
	for _, folder := range folders {
		text := a.read(filepath.Join("cdktf.out", "stacks", folder.Name(), "cdk.tf.json"))
		text = strings.ReplaceAll(iteratorName.ReplaceAllString(text, "each"), a.Dir, "")
		var stack map[string]any
		require.NoError(a.t, json.Unmarshal([]byte(testbed.WithoutGuards(a.t, text)), &stack))
		delete(stack, "//")
		delete(stack["terraform"].(map[string]any), "required_providers")
		stacks[folder.Name()] = stack
	}
	return stacks
}

package migrate_test

import (
	"context"
	"go/format"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/cli/migrate"
)

const settings = `package settings

import (
	"` + prebuilt + `/configmapv1"
)

// Config is frozen.
var Config = configmapv1.ConfigMapV1Config{Immutable: true}

var Map configmapv1.ConfigMapV1
`

func TestRewritesEveryVersionWithoutAskingForIt(t *testing.T) {
	t.Parallel()
	var asked sync.Map
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		asked.Store(r.URL.Path, true)
		http.NotFound(w, r)
	}))
	defer proxy.Close()

	program := newApp(t, fixture(t, "versions.txtar"))
	options := program.options("./...")
	options.Env = append(options.Env, "GOPROXY="+proxy.URL)
	result, err := migrate.Plan(t.Context(), options)
	require.NoError(t, err)
	require.Empty(t, result.Problems)
	require.NoError(t, result.Write())
	for path := range asked.Range {
		assert.NotContains(t, path, "cdktf-provider-kubernetes")
	}
	require.Len(t, result.Notes, 3)
	assert.Equal(t, "generated/kubernetes: note: nothing imports these generated bindings any more\n\tDelete the folder.", migrate.Describe(result.Notes[1]))
	assertDiff(t, result, "versions.diff")
	program.Go("build", "./early", "./majors", "./single", "./untidy", "./vendored")
}

func TestKeepsHowFilesAreSaved(t *testing.T) {
	t.Parallel()
	windows := func(text string) string { return "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n") }
	program := newApp(t, "-- plain/settings.go --\n"+settings)
	program.Write("windows/settings.go", windows(settings))
	program.Write("cdktf.json", windows("{\n  \"terraformProviders\": [\n    \"kubernetes\",\n    \"random\"\n  ]\n}\n"))
	program.Write("go.mod", strings.ReplaceAll(program.read("go.mod"), "\n", "\r\n"))
	program.Write("_shared/settings.go", settings)
	require.NoError(t, os.Mkdir(filepath.Join(program.Dir, "linked"), 0o755))
	require.NoError(t, os.Symlink("../_shared/settings.go", filepath.Join(program.Dir, "linked", "settings.go")))
	require.NoError(t, os.Chmod(filepath.Join(program.Dir, "plain", "settings.go"), 0o640))
	program.Write("wide/cdktf.json", "\xff\xfe"+strings.Join(strings.Split(`{"terraformProviders": ["kubernetes"]}`, ""), "\x00")+"\x00")
	notes := program.migrate().Notes
	require.Len(t, notes, 1)
	assert.Contains(t, migrate.Describe(notes[0]), "wide/cdktf.json: note: still lists the provider")

	plain := program.read("plain/settings.go")
	formatted, err := format.Source([]byte(plain))
	require.NoError(t, err)
	assert.Equal(t, string(formatted), plain)
	assert.Contains(t, plain, "Immutable: jsii.Bool(true)")
	assert.Equal(t, windows(plain), program.read("windows/settings.go"))
	assert.Equal(t, plain, program.read("_shared/settings.go"))
	assert.Equal(t, windows("{\n  \"terraformProviders\": [\n    \"random\"\n  ]\n}\n"), program.read("cdktf.json"))
	assert.Equal(t, strings.Count(program.read("go.mod"), "\n"), strings.Count(program.read("go.mod"), "\r\n"))
	info, err := os.Stat(filepath.Join(program.Dir, "plain", "settings.go"))
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o640), info.Mode())
}

func TestMigratesPartOfAModule(t *testing.T) {
	t.Parallel()
	const project = `{"terraformProviders": ["kubernetes"]}` + "\n"
	program := newApp(t, "-- cdktf.json --\n"+project+"-- alone/settings.go --\n"+settings+"-- library/settings.go --\n"+settings+`-- user/user.go --
package user

import settings "example.com/app/library"

func init() { settings.Config.Immutable = false }
`)
	result := program.plan("./library")
	require.Len(t, result.Problems, 1)
	assert.Equal(t, "user/user.go", result.Problems[0].Position.File)
	assert.Equal(t, "Name example.com/app/user too, or migrate ./... at once.", result.Problems[0].Remedy)

	result = program.plan("./alone")
	require.Empty(t, result.Problems)
	require.NoError(t, result.Write())
	assert.Contains(t, program.read("go.mod"), prebuilt)
	assert.JSONEq(t, project, program.read("cdktf.json"))
	assert.Equal(t, settings, program.read("library/settings.go"))

	program.migrate()
	assert.NotContains(t, program.read("go.mod"), prebuilt)
	assert.Contains(t, program.read("user/user.go"), "Immutable = jsii.Bool(false)")
}

func TestListsFilesThatBuildConstraintsHide(t *testing.T) {
	t.Parallel()
	program := newApp(t, "-- live/settings.go --\n//go:build live\n\n"+settings+"-- main.go --\npackage main\n")
	result := program.plan("./...")
	require.Len(t, result.Problems, 1)
	assert.Contains(t, migrate.Describe(result.Problems[0]), "live/settings.go: build constraints exclude this file")

	options := program.options("./...")
	options.Env = append(options.Env, "GOFLAGS="+os.Getenv("GOFLAGS")+" -tags=live")
	result, err := migrate.Plan(t.Context(), options)
	require.NoError(t, err)
	assert.Empty(t, result.Problems)
	assert.True(t, slices.ContainsFunc(result.Files, func(file migrate.File) bool { return file.Name == "live/settings.go" }))
}

func TestFailedWriteLeavesEveryFileAsItWas(t *testing.T) {
	t.Parallel()
	program := newApp(t, "-- a/settings.go --\n"+settings+`
-- a/input.go --
package settings

var _ = Map.ImmutableInput() == true
-- z/settings.go --
`+settings)
	result := program.plan("./...")
	require.Len(t, result.Files, 5, "a new file of helpers, three sources and go.mod")
	program.Write("z/settings.go", settings+"// An edit in the meantime.\n")
	before := program.snapshot()
	require.ErrorContains(t, result.Write(), "writing z/settings.go: it changed while")
	assert.Equal(t, before, program.snapshot())
}

func TestDoesNotBlameKubesynthForAnotherCause(t *testing.T) {
	t.Parallel()
	program := newApp(t, "-- settings.go --\n"+settings)
	interrupted, interrupt := context.WithCancel(t.Context())
	interrupt()
	_, err := migrate.Plan(interrupted, program.options("./..."))
	require.EqualError(t, err, "stopped before any file was changed: context canceled")

	program.Go("mod", "edit", "-require=example.com/other@v1.0.0", "-replace=example.com/other=./nowhere")
	program.Write("other.go", "package settings\n\nimport _ \"example.com/other\"\n")
	_, err = migrate.Plan(t.Context(), program.options("./..."))
	require.ErrorContains(t, err, "example.com/other")
	assert.NotContains(t, err.Error(), "cannot load kubesynth")
}

func TestExplainsWhyItCannotStart(t *testing.T) {
	t.Parallel()
	for want, prepare := range map[string]func(*app){
		"go mod edit -replace " + ours + "=FOLDER": func(a *app) { a.Go("mod", "edit", "-droprequire="+ours, "-dropreplace="+ours) },
		"the go command cannot load kubesynth":     func(a *app) { a.Go("mod", "edit", "-replace="+ours+"=./nowhere") },
		"must compile with the official bindings":  func(a *app) { a.Write("settings.go", settings+"func {") },
		"cannot be read":                         func(a *app) { a.Write("settings.go", strings.ReplaceAll(settings, "\n", "\r")) },
		"cdktf.json:2: invalid JSON":             func(a *app) { a.Write("cdktf.json", "{\n// comment\n}") },
		"go.mod:1: unknown directive":            func(a *app) { a.Write("go.mod", "modul x\n") },
		"is not in a Go module":                  func(a *app) { require.NoError(t, os.Remove(filepath.Join(a.Dir, "go.mod"))) },
		"matches no package":                     func(a *app) { require.NoError(t, os.Remove(filepath.Join(a.Dir, "settings.go"))) },
		"the program needs example.com/app/gone": func(a *app) { a.Write("more.go", "package settings\n\nimport _ \"example.com/app/gone\"\n") },
	} {
		program := newApp(t, "-- settings.go --\n"+settings)
		prepare(program)
		before := program.snapshot()
		_, err := migrate.Plan(t.Context(), program.options("./..."))
		assert.ErrorContains(t, err, want)
		assert.Equal(t, before, program.snapshot(), want)
	}
}

package output

import (
	"bufio"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/testbed"
)

// tools are what all cases share.
type tools struct {
	cluster                   *testbed.Cluster
	app, withRules, kubesynth string
}

// project is a folder with the program of testdata/app.
type project struct {
	tools
	t   *testing.T
	dir string
}

func (shared tools) newProject(t *testing.T) project {
	p := project{shared, t, t.TempDir()}
	require.NoError(t, os.Symlink(p.app, p.path("app")))
	settings, err := os.ReadFile("testdata/app/cdktf.json")
	require.NoError(t, err)
	testbed.WriteFile(t, p.path("cdktf.json"), string(settings))
	return p
}

func (p project) path(name string) string { return filepath.Join(p.dir, name) }

func (p project) command(program string, env []string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = p.dir, slices.Concat(testbed.Env(p.t), p.cluster.Env(), env)
	return cmd
}

func (p project) synth(env ...string) {
	p.t.Helper()
	testbed.Run(p.t, p.command(p.app, env))
}

func (p project) deploy(env []string, flags ...string) error {
	args := slices.Concat([]string{"deploy", "*", "--auto-approve", "--skip-provider-lock", "--no-color"}, flags)
	_, err := testbed.Try(p.command(testbed.Tool(p.t, "cdktf"), env, args...))
	return err
}

// files returns the content of each plain file.
func (p project) files() map[string]string {
	contents := map[string]string{}
	require.NoError(p.t, fs.WalkDir(os.DirFS(p.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		content, err := os.ReadFile(p.path(name))
		contents[name] = string(content)
		return err
	}))
	return contents
}

// assertPrivate takes files that must hold the password.
func (p project) assertPrivate(names ...string) {
	p.t.Helper()
	for _, name := range names {
		info, err := os.Stat(p.path(name))
		require.NoError(p.t, err)
		assert.Equal(p.t, fs.FileMode(0o600), info.Mode(), name)
		assert.Contains(p.t, p.files()[name], "hunter2", name)
	}
}

// live returns the uid and the version of a Secret.
func (p project) live(name string) (uid, version string) {
	uid, version, _ = strings.Cut(p.cluster.Kubectl(p.t, "get", "secret", name, "-o", "jsonpath={.metadata.uid} {.metadata.labels.version}"), " ")
	return uid, version
}

func (p project) assertLive(name, uid, version string) {
	p.t.Helper()
	liveUID, liveVersion := p.live(name)
	assert.Equal(p.t, []string{uid, version}, []string{liveUID, liveVersion})
}

func TestOutput(t *testing.T) {
	bin := t.TempDir()
	shared := tools{testbed.StartCluster(t), filepath.Join(bin, "app"), filepath.Join(bin, "rules"), filepath.Join(bin, "kubesynth")}
	testbed.Run(t, testbed.Command(t, testbed.Root(t), "go", "build", "-o", bin, "./test/output/testdata/app", "./test/output/testdata/rules", "./cmd/kubesynth"))
	for name, test := range map[string]func(*testing.T, project){
		"nothing deploys what was refused": testRefusal, "one folder": testOutputSetting, "two at once": testTwoAtOnce, "killed": testKilled,
		"rules and settings hold on a plan": testRules, "terraform": testState(testbed.Terraform), "tofu": testState(testbed.OpenTofu),
	} {
		t.Run(name, func(t *testing.T) { test(t, shared.newProject(t)) })
	}
}

func testRefusal(t *testing.T, p project) {
	require.NoError(t, p.deploy([]string{"VERSION=good"}))
	p.assertPrivate("terraform.first.tfstate", "terraform.second.tfstate", "cdktf.out/stacks/first/cdk.tf.json")
	// It holds the plan of the CLI, which has the mode that Terraform gives it.
	stacks, err := os.Stat(p.path("cdktf.out/stacks"))
	require.NoError(t, err)
	assert.Equal(t, fs.FileMode(0o700), stacks.Mode().Perm())
	uid, _ := p.live("app-first")

	before := p.files()
	assert.ErrorContains(t, p.deploy([]string{"VERSION=refused"}), "[known-version]")
	assert.ErrorContains(t, p.deploy([]string{"VERSION=annotated"}), "has an error annotation")
	assert.Equal(t, before, p.files())
	for _, command := range []string{"check", "render", "graph"} {
		_, err := testbed.Try(p.command(p.kubesynth, nil, command, "first"))
		assert.ErrorContains(t, err, "the last synth into cdktf.out failed", command)
	}
	require.NoError(t, p.deploy(nil, "--skip-synth"))
	p.assertLive("app-first", uid, "good")

	p.synth("VERSION=mended")
	testbed.Run(t, p.command(p.kubesynth, nil, "check", "first"))
}

func testOutputSetting(t *testing.T, p project) {
	testbed.WriteFile(t, p.path("cdktf.json"), "\ufeff"+`{"output": "build/terraform"}`)
	for _, bare := range []string{"", "yes"} {
		p.synth("VERSION=bare-is-"+bare+"0", "BARE="+bare)
		assert.Contains(t, testbed.Run(t, p.command(p.kubesynth, nil, "render", "first")), "version: bare-is-"+bare+"0")
		assert.NoDirExists(t, p.path("cdktf.out"))
	}
	p.synth("CDKTF_OUTDIR=elsewhere")
	assert.FileExists(t, p.path("elsewhere/manifest.json"))

	// A program that runs below the project has an output of its own, and a command that runs there reads it.
	below := project{p.tools, t, p.path("build")}
	below.synth("VERSION=below")
	assert.Contains(t, testbed.Run(t, below.command(p.kubesynth, nil, "render", "first")), "version: below")

	testbed.WriteFile(t, p.path("cdktf.json"), "{\n\"output\": 1}")
	_, err := testbed.Try(p.command(p.app, nil))
	assert.ErrorContains(t, err, "cdktf.json:2: ")
}

func testTwoAtOnce(t *testing.T, p project) {
	for round := range 2 {
		var runs []*exec.Cmd
		for i := range 3 {
			runs = append(runs, p.command(p.app, []string{fmt.Sprint("VERSION=run", round, "-", i), fmt.Sprint("SYNTH_HCL_OUTPUT=", i == 0)}))
			require.NoError(t, runs[i].Start())
		}
		for _, run := range runs {
			assert.NoError(t, run.Wait())
		}
		var versions []string
		for _, content := range p.files() {
			versions = append(versions, regexp.MustCompile(`run\d-\d`).FindString(content))
		}
		versions = slices.DeleteFunc(versions, func(version string) bool { return version == "" })
		require.Len(t, versions, 3, "a manifest and two stacks")
		assert.Len(t, slices.Compact(versions), 1)
		assert.NoDirExists(t, p.path("cdktf.out/.unfinished"))
	}
}

func testKilled(t *testing.T, p project) {
	p.synth("VERSION=good")
	before := p.files()
	stuck := p.command(p.app, []string{"VERSION=stuck", "TMPDIR=" + t.TempDir()})
	printed, err := stuck.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, stuck.Start())
	line, _ := bufio.NewReader(printed).ReadString('\n')
	staged := len(p.files()) - len(before)
	waiting := p.command(p.app, []string{"VERSION=good"})
	assert.NoError(t, waiting.Start())
	require.NoError(t, stuck.Process.Kill())
	assert.Error(t, stuck.Wait())
	assert.Equal(t, "stuck\n", line)
	assert.Positive(t, staged)

	assert.NoError(t, waiting.Wait())
	assert.Equal(t, slices.Sorted(maps.Keys(before)), slices.Sorted(maps.Keys(p.files())))
}

func testState(engine testbed.Engine) func(*testing.T, project) {
	return func(t *testing.T, p project) {
		const state, config = "terraform.first.tfstate", "cdktf.out/stacks/first/cdk.tf"
		name, secret := "NAME="+string(engine), string(engine)+"-first"
		p.synth(name, "VERSION=1")
		stack := testbed.OpenWorkspace(t, engine, p.path("cdktf.out/stacks/first"))
		stack.Connect(p.cluster)
		stack.Init()
		stack.Apply()
		uid, _ := p.live(secret)
		p.synth(name, "VERSION=2", "SYNTH_HCL_OUTPUT=true")
		stack.Apply()
		p.assertPrivate(state, state+".backup", config)

		// As an earlier release left them.
		for _, file := range []string{state, state + ".backup", config} {
			require.NoError(t, os.Chmod(p.path(file), 0o644))
		}
		p.synth(name, "VERSION=2", "SYNTH_HCL_OUTPUT=true")
		p.assertPrivate(state, state+".backup", config)

		require.NoError(t, os.Chmod(p.path(state), 0o644))
		p.synth(name, "VERSION=3", "STATES=../../../states/prod")
		stack.Init("-migrate-state", "-force-copy")
		stack.Apply()
		p.assertPrivate("states/prod/first", "states/prod/first.backup", config+".json", state)
		p.assertLive(secret, uid, "3")
	}
}

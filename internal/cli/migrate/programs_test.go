package migrate_test

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/cli/migrate"
	"github.com/kubesynth/kubesynth/internal/testbed"
)

var update = flag.Bool("update", false, "rewrite the diffs in testdata")

func TestProgramsGiveTheSameJSON(t *testing.T) {
	t.Parallel()
	for name, stacks := range map[string]int{"spellings": 1, "platform": 5} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			archive := fixture(t, name+".txtar")
			program := newApp(t, archive)
			assertDiff(t, program.migrate(), name+".diff")
			program.Go("vet", "./...")
			assert.NotContains(t, program.read("go.mod"), "cdktf-provider-kubernetes")

			official := newApp(t, onPeer(archive)).synth()
			assert.Len(t, official, stacks)
			assert.Empty(t, cmp.Diff(official, program.synth(), cmp.Transformer("uncorrected", withoutOwnTarget)))
		})
	}
}

// withoutOwnTarget hides a Service port's target if that is the port itself. A synth writes it, and the official bindings do not.
func withoutOwnTarget(block map[string]any) map[string]any {
	block = maps.Clone(block)
	if block["target_port"] == fmt.Sprint(block["port"]) {
		delete(block, "target_port")
	}
	return block
}

// assertDiff pins the rewritten text, comments and layout included. go.mod is left out, since it follows ours.
func assertDiff(t *testing.T, result *migrate.Result, name string) {
	t.Helper()
	result.Files = slices.DeleteFunc(result.Files, func(file migrate.File) bool { return file.Name == "go.mod" || file.Name == "go.sum" })
	var diff strings.Builder
	require.NoError(t, result.Diff(&diff))
	if *update {
		require.NoError(t, os.WriteFile(filepath.Join("testdata", name), []byte(diff.String()), 0o644))
	}
	assert.Equal(t, fixture(t, name), diff.String())
}

func TestMixesWithAnotherProvidersOfficialBindings(t *testing.T) {
	t.Parallel()
	archive := fixture(t, "mixed.txtar")
	program := newApp(t, archive)
	assertDiff(t, program.migrate(), "mixed.diff")
	assert.Contains(t, program.read("go.mod"), "example.com/peer/random")

	stacks := program.synth()
	assert.Empty(t, cmp.Diff(newApp(t, onPeer(archive)).synth(), stacks))
	resource := func(typ, name string) map[string]any {
		return stacks["mixed"]["resource"].(map[string]any)[typ].(map[string]any)[name].(map[string]any)
	}
	settings, release := resource("kubernetes_config_map_v1", "settings"), resource("random_pet", "release")
	assert.Equal(t, map[string]any{"salt": "${random_string.salt.result}"}, settings["data"])
	assert.Equal(t, "${random_string.salt.special}", settings["immutable"])
	assert.Equal(t, []any{"random_string.salt"}, settings["depends_on"])
	assert.Equal(t, "${kubernetes_config_map_v1.settings.metadata[0].name}", release["prefix"])
	assert.Equal(t, "${kubernetes_config_map_v1.settings.data}", release["keepers"])
	assert.Equal(t, []any{"kubernetes_config_map_v1.settings"}, release["depends_on"])
	assert.Equal(t, "${kubernetes_config_map_v1.settings.immutable}", resource("random_string", "suffix")["upper"])

	stack := testbed.OpenWorkspace(t, testbed.Terraform, filepath.Join(program.Dir, "cdktf.out", "stacks", "mixed"))
	stack.Init()
	stack.Validate()
}

func TestRewritesLessCommonGo(t *testing.T) {
	t.Parallel()
	program := newApp(t, fixture(t, "idioms.txtar"))
	assertDiff(t, program.migrate(), "idioms.diff")
	program.Go("vet", "./...")
}

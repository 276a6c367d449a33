package generator_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/generator"
	"github.com/kubesynth/kubesynth/internal/k8s"
	"github.com/kubesynth/kubesynth/internal/testbed"
)

// TestGeneratedCode builds testdata/app against freshly generated packages, once, and gives its scenarios to real Terraform.
func TestGeneratedCode(t *testing.T) {
	testbed.Tool(t, "node")
	app := userApp{testbed.NewUserModule(t)}
	require.NoError(t, os.CopyFS(app.Dir, os.DirFS("testdata/app")))

	addProvider(t, app.UserModule, "gen/odd", awkwardSchema(t), awkwardOptions)
	addProvider(t, app.UserModule, "gen/google", testbed.Schema(t, testbed.Google), generator.ProviderOptions{
		Source: testbed.Google.Source(), Version: testbed.Google.Version,
		Only: []string{
			"google_storage_bucket", "google_compute_instance", "google_container_cluster", "google_sql_user",
			"data.google_project", "ephemeral.google_secret_manager_secret_version",
		},
	})
	addProvider(t, app.UserModule, "gen/legacy", testbed.Schema(t, testbed.LegacyKubernetes), generator.ProviderOptions{
		Source: k8s.Source, Version: testbed.LegacyKubernetes.Version, Profile: k8s.Profile(k8s.Source),
		Only: []string{"kubernetes_cron_job_v1", "kubernetes_pod_v1"},
	})
	for _, name := range []string{"echo", "outer"} {
		files, err := generator.Module(filepath.Join(app.Dir, "modules", name), generator.ModuleOptions{Source: "./modules/" + name})
		require.NoError(t, err)
		addFiles(app.UserModule, "gen/"+name, files)
	}
	app.Go("vet", "./gen/odd/...", "./gen/echo", "./gen/outer")
	app.Go("build", "-o", "app.exe", ".")

	for name, test := range map[string]func(*testing.T, userApp){
		"awkward schema":    testAwkwardSchema,
		"modules":           testModules,
		"refused inputs":    testRefusedInputs,
		"google":            testGoogleSample,
		"legacy kubernetes": testLegacyKubernetes,
		"ephemeral":         testEphemeral,
		"functions":         testFunctions,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, app)
		})
	}
}

type format string

const (
	asJSON format = "json"
	asHCL  format = "hcl"
)

type userApp struct{ *testbed.UserModule }

// trySynth runs a scenario in a copy of the project's modules, where its state then lies too, and returns the folder of the stack "main".
func (a userApp) trySynth(t *testing.T, scenario string, as format) (string, error) {
	t.Helper()
	cmd := exec.Command(filepath.Join(a.Dir, "app.exe"), scenario)
	cmd.Dir, cmd.Env = t.TempDir(), testbed.Env(t)
	require.NoError(t, os.CopyFS(filepath.Join(cmd.Dir, "modules"), os.DirFS("testdata/app/modules")))
	if as == asHCL {
		cmd.Env = append(cmd.Env, "SYNTH_HCL_OUTPUT=true")
	}
	_, err := testbed.Try(cmd)
	return filepath.Join(cmd.Dir, "cdktf.out", "stacks", "main"), err
}

func (a userApp) synth(t *testing.T, scenario string, as format) string {
	t.Helper()
	dir, err := a.trySynth(t, scenario, as)
	require.NoError(t, err)
	return dir
}

func initialized(t *testing.T, dir string) *testbed.Workspace {
	t.Helper()
	workspace := testbed.OpenWorkspace(t, testbed.Terraform, dir)
	workspace.Init()
	return workspace
}

// appliedOutputs applies a stack, and returns its outputs as JSON.
func appliedOutputs(t *testing.T, dir string) string {
	t.Helper()
	workspace := initialized(t, dir)
	workspace.Apply()
	values := map[string]any{}
	for name, output := range workspace.State().Values.Outputs {
		// The sensitive ones are those that cdktf adds for other stacks.
		if !output.Sensitive {
			values[name] = output.Value
		}
	}
	return toJSON(t, values)
}

func toJSON(t *testing.T, value any) string {
	t.Helper()
	text, err := json.Marshal(value)
	require.NoError(t, err)
	return string(text)
}

func readFile(t *testing.T, elem ...string) []byte {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(elem...))
	require.NoError(t, err)
	return text
}

package parity

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/testbed"
)

func TestExamplesPlanTheSameFromJSONAndHCL(t *testing.T) {
	testbed.Long(t)
	t.Parallel()
	for example, stack := range map[string]string{"cronjob": "backup", "rbac": "rbac"} {
		t.Run(example, func(t *testing.T) {
			t.Parallel()
			// The CLI runs in a copy of the project, so that the state file of its default backend lies there.
			project := t.TempDir()
			testbed.Tool(t, "cdktf")
			testbed.Run(t, testbed.Command(t, testbed.Root(t, "examples", example), "go", "build", "-o", filepath.Join(project, "app"), "."))
			testbed.WriteFile(t, filepath.Join(project, "cdktf.json"), readFile(t, testbed.Root(t, "examples", example, "cdktf.json")))

			synth := func(file string, flags ...string) string {
				printed, err := testbed.Command(t, project, "cdktf", append([]string{"synth", "--app=./app"}, flags...)...).CombinedOutput()
				require.NoError(t, err, "%s", printed)
				require.NotContains(t, string(printed), "DeprecationWarning")
				return readFile(t, project, "cdktf.out", "stacks", stack, file)
			}
			json, hcl := synth("cdk.tf.json"), synth("cdk.tf", "--hcl")
			require.Contains(t, hcl, `resource "kubernetes_cluster_role`)
			assertFormatted(t, hcl)

			for _, engine := range []testbed.Engine{testbed.Terraform, testbed.OpenTofu} {
				workspace := testbed.NewWorkspace(t, engine)
				use(t, workspace, "cdk.tf", hcl)
				workspace.Init()
				fromHCL := workspace.Plan()
				use(t, workspace, "cdk.tf.json", json)
				assertSamePlan(t, workspace.Plan(), fromHCL)
			}
		})
	}
}

func TestTheCLIDeploysHCL(t *testing.T) {
	testbed.Long(t)
	t.Parallel()
	cluster := testbed.StartCluster(t)
	project := testbed.NewProject(t, "cdktf", testbed.Root(t, "examples", "rbac"), cluster)
	deploy := testbed.Command(t, project.Dir, "cdktf", "deploy", "--app=./app", "--auto-approve", "--skip-provider-lock", "--no-color")
	deploy.Env = append(append(deploy.Env, cluster.Env()...), "SYNTH_HCL_OUTPUT=true")
	testbed.Run(t, deploy)

	workspace := project.Stack("rbac")
	require.FileExists(t, filepath.Join(workspace.Dir, "cdk.tf"))
	require.NotEmpty(t, workspace.State().Values.RootModule.Resources)
	testbed.Run(t, testbed.Command(t, project.Dir, "cdktf", "synth", "--app=./app"))
	require.NoFileExists(t, filepath.Join(workspace.Dir, "cdk.tf"))
	require.Empty(t, testbed.Changes(workspace.Plan()), "a plan of the JSON")
}

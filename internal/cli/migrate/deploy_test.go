package migrate_test

import (
	"encoding/json"
	"path/filepath"
	"testing"

	"github.com/aws/jsii-runtime-go"
	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/cli/migrate"
	"github.com/kubesynth/kubesynth/internal/testbed"
	"github.com/kubesynth/kubesynth/kubernetes/configmap"
	"github.com/kubesynth/kubesynth/kubernetes/configmapv1"
	"github.com/kubesynth/kubesynth/kubernetes/provider"
	"github.com/kubesynth/kubesynth/tf"
)

func TestDeployedProgramPlansNothingAfterMigration(t *testing.T) {
	t.Parallel()
	program := newApp(t, fixture(t, "deployed.txtar"))
	cluster := testbed.StartCluster(t)
	program.synth()
	stack := testbed.OpenWorkspace(t, testbed.Terraform, filepath.Join(program.Dir, "cdktf.out", "stacks", "shop"))
	stack.Connect(cluster)
	stack.Init()
	require.Equal(t, testbed.LegacyKubernetes.Version, providerVersion(t, stack))
	stack.Apply()
	require.Len(t, stack.State().Values.RootModule.Resources, 5)

	result := program.migrate()
	assert.NotContains(t, program.read("go.mod"), "example.com/peer")
	assert.JSONEq(t, `{"language": "go", "app": "go run .", "terraformProviders": []}`, program.read("cdktf.json"))
	require.Len(t, result.Notes, 2)
	assert.Contains(t, migrate.Describe(result.Notes[0]), "main.go:4: note: provider 3 deprecates the type of package clusterrole in favour of clusterrolev1")
	assert.Contains(t, migrate.Describe(result.Notes[1]), "main.go:5: note: provider 3 deprecates the type of package configmap in favour of configmapv1")

	program.synth()
	_, err := stack.Try("init")
	require.ErrorContains(t, err, "-upgrade", "the guide says that the lock file holds the old provider")
	stack.Init("-upgrade")
	require.Equal(t, testbed.Kubernetes.Version, providerVersion(t, stack))
	assert.Empty(t, testbed.ObjectChanges(stack.Plan()))
}

func providerVersion(t *testing.T, stack *testbed.Workspace) string {
	t.Helper()
	var version struct {
		Providers map[string]string `json:"provider_selections"`
	}
	require.NoError(t, json.Unmarshal([]byte(stack.Run("version", "-json")), &version))
	return version.Providers["registry.terraform.io/hashicorp/kubernetes"]
}

func declareUnversioned(stack cdktf.TerraformStack) {
	configmap.NewConfigMap(stack, jsii.String("settings"), &configmap.ConfigMapConfig{
		Metadata: &configmap.ConfigMapMetadata{Name: jsii.String("settings"), Namespace: jsii.String("default")},
		Data:     tf.Map(map[string]string{"currency": "EUR"}),
	})
}

// declareV1 is the guide's way to reach a _v1 type.
func declareV1(stack cdktf.TerraformStack) {
	settings := configmapv1.NewConfigMapV1(stack, jsii.String("settings"), &configmapv1.ConfigMapV1Config{
		Metadata: &configmapv1.ConfigMapV1Metadata{Name: jsii.String("settings"), Namespace: jsii.String("default")},
		Data:     tf.Map(map[string]string{"currency": "EUR"}),
	})
	settings.ImportFrom(jsii.String("default/settings"), nil)
	stack.AddOverride(jsii.String("removed"), []map[string]any{
		{"from": "kubernetes_config_map.settings", "lifecycle": map[string]any{"destroy": false}},
	})
}

func TestReachingV1DestroysNothing(t *testing.T) {
	testbed.Tool(t, "node")
	cluster := testbed.StartCluster(t)
	testbed.Setenv(t)
	out := t.TempDir()
	synth := func(declare func(cdktf.TerraformStack)) {
		require.NoError(t, tf.Run(&cdktf.AppConfig{Outdir: &out}, func(app cdktf.App) {
			stack := cdktf.NewTerraformStack(app, jsii.String("shop"))
			cdktf.NewLocalBackend(stack, &cdktf.LocalBackendConfig{Path: jsii.String(filepath.Join(out, "state"))})
			provider.NewKubernetesProvider(stack, jsii.String("kubernetes"), &provider.KubernetesProviderConfig{})
			declare(stack)
		}))
	}
	uid := func() string {
		return cluster.Kubectl(t, "get", "configmap", "settings", "--output=jsonpath={.metadata.uid} {.metadata.resourceVersion}")
	}
	synth(declareUnversioned)
	stack := testbed.OpenWorkspace(t, testbed.Terraform, filepath.Join(out, "stacks", "shop"))
	stack.Connect(cluster)
	stack.Init()
	stack.Apply()
	before := uid()

	synth(declareV1)
	assert.Contains(t, stack.Run("plan", "-no-color"), "1 to import, 0 to add, 0 to change, 0 to destroy")
	stack.Apply()
	assert.Equal(t, before, uid())
	resources := stack.State().Values.RootModule.Resources
	require.Len(t, resources, 1)
	assert.Equal(t, "kubernetes_config_map_v1.settings", resources[0].Address)
	assert.Empty(t, testbed.Changes(stack.Plan()))
}

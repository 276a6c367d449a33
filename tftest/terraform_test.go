package tftest_test

import (
	"path/filepath"
	"testing"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/stretchr/testify/assert"

	"github.com/kubesynth/kubesynth/internal/testbed"
	"github.com/kubesynth/kubesynth/kubernetes/configmapv1"
	"github.com/kubesynth/kubesynth/kubernetes/podv1"
	"github.com/kubesynth/kubesynth/podspec"
	"github.com/kubesynth/kubesynth/tf"
	"github.com/kubesynth/kubesynth/tftest"
)

func TestValidatesReportsWhatTheEngineRefuses(t *testing.T) {
	stack := tftest.Synth(t, func(app cdktf.App) {
		configmapv1.NewConfigMapV1(newStack(app), new("settings"), &configmapv1.ConfigMapV1Config{Metadata: named("settings")}).
			AddOverride(new("colour"), "red")
	})
	for _, engine := range []string{"terraform", "tofu"} {
		t.Run(engine, func(t *testing.T) {
			testbed.Setenv(t)
			t.Setenv("TERRAFORM_BINARY_NAME", testbed.Tool(t, engine))
			message := failure(t, stack.Validates)
			assert.Contains(t, message, engine+" validate refused the stack:")
			assert.Contains(t, message, "kubernetes_config_map_v1.settings")
			assert.Contains(t, message, `"colour"`)
		})
	}
}

func TestValidatesFailsWithoutAnEngine(t *testing.T) {
	stack := tftest.Synth(t, greeting("hi"))
	t.Setenv("TERRAFORM_BINARY_NAME", "")
	t.Setenv("PATH", t.TempDir())
	assert.Contains(t, failure(t, stack.Validates), "neither terraform nor tofu is on PATH")
}

func TestPlanHoldsEvaluatedValues(t *testing.T) {
	testbed.Setenv(t)
	state := filepath.Join(t.TempDir(), "real.tfstate")
	testbed.WriteFile(t, state, "a plan that opened this would fail")
	stack := tftest.Synth(t, func(app cdktf.App) {
		stack := newStack(app)
		cdktf.NewLocalBackend(stack, &cdktf.LocalBackendConfig{Path: &state})
		ports := cdktf.NewTerraformVariable(stack, new("ports"), &cdktf.TerraformVariableConfig{Type: new("list(number)")})
		pod := podv1.NewPodV1(stack, new("web"), &podv1.PodV1Config{Metadata: named("web"), Spec: &podspec.PodSpec{
			Container: []*podspec.Container{{
				Name: new("app"), Image: new("shop:1"), WorkingDir: tf.Literal("/${HOME}"),
				Port: []*podspec.Port{tf.Dynamic(ports.Value(), func(each tf.Iterator) *podspec.Port {
					return &podspec.Port{ContainerPort: each.AsNumber()}
				})},
			}},
		}})
		configmapv1.NewConfigMapV1(stack, new("shard"), &configmapv1.ConfigMapV1Config{Count: 2, Metadata: named("shard-${count.index}")})
		output(stack, "name", pod.Metadata().Name())
		output(stack, "uid", pod.Metadata().Uid())
	})
	assert.Contains(t, failure(t, func(t testing.TB) bool { return stack.LacksValue(t, webPod+".spec.container[0].port") }),
		"is a dynamic block, which only a plan expands")
	assert.Contains(t, stop(t, func(t testing.TB) { stack.Plan(t, nil) }), "No value for required variable")

	plan := stack.Plan(t, map[string]any{"ports": []int{80, 443}})
	plan.Has(t, webPod, withContainers(&podspec.Container{
		WorkingDir: tf.Literal("/${HOME}"),
		Port:       []*podspec.Port{{ContainerPort: new(443.0), Protocol: new("TCP")}},
	}))
	plan.HasCount(t, "kubernetes_config_map_v1.shard", 2)
	plan.HasValue(t, "kubernetes_config_map_v1.shard[1].metadata.name", "shard-1")
	plan.LacksValue(t, webPod+".spec.security_context.run_as_user")
	plan.HasOutput(t, "name", "web")
	plan.LacksValue(t, "output.uid.value")
	assert.Len(t, plan.JSON.ResourceChanges, 3)
}

func TestPlanReachesLocalModules(t *testing.T) {
	testbed.Setenv(t)
	project := t.TempDir()
	testbed.WriteFile(t, filepath.Join(project, "cdktf.json"), "{}")
	testbed.WriteFile(t, filepath.Join(project, "marker", "main.tf"), `resource "terraform_data" "it" { input = "reached" }`)
	tftest.Synth(t, greeting("starts Node.js in this package's folder"))
	t.Chdir(project)

	tftest.Synth(t, func(app cdktf.App) {
		cdktf.NewTerraformHclModule(cdktf.NewTerraformStack(app, new("shop")), new("marker"), &cdktf.TerraformHclModuleConfig{
			Source: new("../../../marker"), SkipAssetCreationFromLocalModules: new(true),
		})
	}).Plan(t, nil).HasValue(t, "module.marker.terraform_data.it.input", "reached")
}

package main

import (
	"errors"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/zclconf/go-cty/cty"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	genconfigmap "example.com/app/gen/kubernetes/configmapv1"
	genmeta "example.com/app/gen/kubernetes/meta"
	"example.com/app/gen/settings"
	"github.com/kubesynth/kubesynth/generator"
	"github.com/kubesynth/kubesynth/kubernetes/configmapv1"
	"github.com/kubesynth/kubesynth/kubernetes/meta"
	"github.com/kubesynth/kubesynth/kubernetes/podv1"
	"github.com/kubesynth/kubesynth/kubernetes/provider"
	"github.com/kubesynth/kubesynth/manifest"
	"github.com/kubesynth/kubesynth/podspec"
	"github.com/kubesynth/kubesynth/tf"
	"github.com/kubesynth/kubesynth/tftest"
)

func newStack(app cdktf.App) cdktf.TerraformStack {
	stack := cdktf.NewTerraformStack(app, new("small"))
	provider.NewKubernetesProvider(stack, new("kubernetes"), nil)
	return stack
}

func TestAssertions(t *testing.T) {
	var app *tftest.App = tftest.SynthApp(t, declare)
	var stack *tftest.Stack = app.Stack(t, "platform")
	stack.Has(t, "kubernetes_config_map_v1", &configmapv1.ConfigMapV1Config{Metadata: &meta.Metadata{Name: new("flags")}})
	stack.HasCount(t, "kubernetes_cluster_role", 2)
	stack.Lacks(t, "kubernetes_pod_v1", nil)
	stack.HasValue(t, "kubernetes_config_map_v1.scripts.data.mode", "overridden")
	stack.LacksValue(t, "kubernetes_config_map_v1.scripts.immutable")
	stack.HasWarning(t, "pinned-image")
	var blocks *tftest.Blocks = &stack.Blocks
	assert.Equal(t, "ci", blocks.Value(t, "kubernetes_service_account_v1.ci.metadata.name"))
}

func TestGoldenAndPlan(t *testing.T) {
	stack := tftest.Synth(t, func(app cdktf.App) {
		stack := newStack(app)
		name := cdktf.NewTerraformVariable(stack, new("name"), &cdktf.TerraformVariableConfig{Type: new("string")})
		it := configmapv1.NewConfigMapV1(stack, new("it"), &configmapv1.ConfigMapV1Config{Metadata: &meta.Metadata{Name: name.StringValue()}})
		cdktf.NewTerraformOutput(stack, new("out"), &cdktf.TerraformOutputConfig{Value: it.Metadata().Name()})
	})
	stack.HasNoWarnings(t)
	stack.MatchesGolden(t, "golden.json")
	assert.Contains(t, stack.JSON(), "${var.name}")
	stack.Validates(t)
	var plan *tftest.Plan = stack.Plan(t, map[string]any{"name": "given"})
	plan.HasOutput(t, "out", "given")
	assert.Len(t, plan.JSON.ResourceChanges, 1)
}

func TestAProblemsFields(t *testing.T) {
	problem := tftest.SynthFails(t, "pinned-image", func(app cdktf.App) {
		tf.AddRule(app, "pinned-image", pinnedImage)
		podv1.NewPodV1(newStack(app), new("pod"), &podv1.PodV1Config{
			Metadata: &meta.Metadata{Name: new("pod")},
			Spec:     &podspec.PodSpec{Container: []*podspec.Container{{Name: new("app"), Image: new("nginx")}}},
		})
	})
	assert.Contains(t, problem.Source, "main_test.go:")
	assert.True(t, problem == tf.Problem{
		Rule: "pinned-image", Construct: "small/pod", Source: problem.Source, Field: "Spec.Container[0].Image", Value: `"nginx"`,
		Message: "has no tag", Remedy: "Add one.", Suggestion: "", Warning: false,
	}, "%#v", problem)
	assert.Contains(t, problem.Error(), "has no tag")
}

func firstProblem(t *testing.T, err error) *tf.Problem {
	var problems tf.Problems
	require.ErrorAs(t, err, &problems)
	var list []*tf.Problem = problems
	return list[0]
}

func TestValidate(t *testing.T) {
	misspelt := &podspec.Container{Name: new("app"), Image: new("nginx:1"), ImagePullPolicy: new("Allways")}
	assert.Equal(t, "Always", firstProblem(t, misspelt.Validate()).Suggestion)

	generated := &genconfigmap.ConfigMapV1Config{Metadata: &genmeta.Metadata{Name: new("Bad Name")}}
	assert.Equal(t, "name", firstProblem(t, generated.Validate()).Rule)
	assert.Equal(t, map[string]any{"name": "Bad Name"}, generated.Metadata.ToTerraform())
	assert.Contains(t, generated.ToHcl(), `name = "Bad Name"`)

	module := &settings.SettingsConfig{Namespace: new("shop"), Queues: map[string]*settings.SettingsQueues{"idle": {Workers: new(0.0)}}}
	assert.Equal(t, "module-validation", firstProblem(t, module.Validate()).Rule)
	assert.ErrorContains(t, module.Validate(), "Each queue needs a worker.")
}

func TestRunReturnsProblems(t *testing.T) {
	err := tf.Run(&cdktf.AppConfig{Outdir: new(t.TempDir())}, func(app cdktf.App) {
		genconfigmap.NewConfigMapV1(newStack(app), new("it"), &genconfigmap.ConfigMapV1Config{Metadata: &genmeta.Metadata{Name: new("Bad Name")}})
	})
	assert.Equal(t, "small/it", firstProblem(t, err).Construct)
}

func TestLoad(t *testing.T) {
	sources := []manifest.Source{
		manifest.Files("objects.yaml"),
		manifest.Reader("stream", strings.NewReader("{apiVersion: v1, kind: Namespace, metadata: {name: shop}}")),
		manifest.Objects(&corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Name: "robot"}}),
	}
	var set *manifest.Set
	set, err := manifest.Load(manifest.Options{Namespace: "shop", Import: true, Wait: true}, sources...)
	require.NoError(t, err)
	assert.Len(t, set.Objects, 4)

	var flags *manifest.Object
	flags, err = set.Find("ConfigMap", "shop/flags")
	require.NoError(t, err)
	assert.Equal(t, manifest.Place{File: "objects.yaml", Document: 1, Line: 1}, flags.Place)
	assert.Equal(t,
		[]string{"v1", "ConfigMap", "shop", "flags", "kubernetes_config_map_v1", "shop/flags", "Namespace shop"},
		[]string{flags.APIVersion, flags.Kind, flags.Namespace, flags.Name, flags.Type, flags.ImportID, flags.DependsOn[0].String()})
	assert.Equal(t, "configmap_shop_flags", flags.ID)
	var config manifest.Config = flags.Config
	assert.NoError(t, config.Validate())

	var notice manifest.Notice = set.Notices[0]
	assert.Contains(t, notice.String(), notice.Message)
	assert.Equal(t, "Lease shop/leader", notice.Object)

	_, err = manifest.Load(manifest.Options{Strict: true}, manifest.Files("objects.yaml"))
	fault, ok := errors.AsType[*manifest.Error](err)
	require.True(t, ok, "%v", err)
	assert.Equal(t, "objects.yaml:8 (document 2)", fault.Place.String())
	assert.Empty(t, fault.Field)
}

func TestGenerator(t *testing.T) {
	gear := &tfjson.Schema{Block: &tfjson.SchemaBlock{Attributes: map[string]*tfjson.SchemaAttribute{
		"teeth": {AttributeType: cty.Number, Required: true},
	}}}
	schema := &tfjson.ProviderSchema{ResourceSchemas: map[string]*tfjson.Schema{"widgets_gear": gear, "widgets_axle": gear}}
	var files generator.Files
	files, err := generator.Provider(schema, generator.ProviderOptions{
		Source: "acme/widgets", Version: "1.2.0", Constraint: ">= 1.1", ImportPath: "example.com/app/gen", Only: []string{"widgets_gear"}, Profile: nil,
	})
	require.NoError(t, err)
	assert.Contains(t, string(files["gear/package.gen.go"]), "func NewGear(")
	assert.NotContains(t, files, "axle/package.gen.go")

	files, err = generator.Module("modules/settings", generator.ModuleOptions{Source: "acme/settings/kubernetes", Version: "1.0.0", Name: "tuning", Package: "knobs"})
	require.NoError(t, err)
	assert.Regexp(t, `(?s)package knobs\n.*func NewTuning\(`, string(files["package.gen.go"]))
}

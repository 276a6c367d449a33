package tf_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/kubernetes/configmapv1"
	"github.com/kubesynth/kubesynth/kubernetes/endpointslicev1"
	"github.com/kubesynth/kubesynth/kubernetes/manifest"
	"github.com/kubesynth/kubesynth/kubernetes/meta"
	"github.com/kubesynth/kubesynth/kubernetes/podv1"
	"github.com/kubesynth/kubesynth/kubernetes/provider"
	"github.com/kubesynth/kubesynth/kubernetes/secretv1"
	"github.com/kubesynth/kubesynth/podspec"
	"github.com/kubesynth/kubesynth/tf"
)

func TestOneReportForAllStacks(t *testing.T) {
	p := newProgram(t)
	group := constructs.NewConstruct(p.stack, new("group"))
	_, file, line, _ := runtime.Caller(0)
	podv1.NewPodV1(group, new("pod"), podConfig(container("main"), nil, &podspec.Container{Image: new("busybox")}))
	configmapv1.NewConfigMapV1(p.addStack("second"), new("settings"), nil)

	problems := p.problems()
	assert.Equal(t, []string{"encodable Spec.Container[1]", "required Spec.Container[2].Name", "required ", "required Metadata"}, findings(problems))
	assert.Equal(t, fmt.Sprintf("%s:%d: main/group/pod: Spec.Container[1] is nil. Remove it, or give it a value. [encodable]", file, line+1), problems[0].Error())
	assert.Equal(t, "second/settings", problems[2].Construct)
	assert.Contains(t, problems[2].Error(), "the config is nil")

	var first *tf.Problem
	require.ErrorAs(t, problems, &first)
	assert.Same(t, problems[0], first)
	defer func() { assert.ErrorContains(t, recover().(error), problems[0].Error()) }()
	p.app.Synth()
}

func TestStructure(t *testing.T) {
	assert.Equal(t, []string{"required "}, validationFindings(t, (*podv1.PodV1Config)(nil).Validate()))
	assert.Nil(t, (*podv1.PodV1Config)(nil).ToTerraform())
	assert.Equal(t, []string{"required Name"}, validationFindings(t, (&podspec.Env{Name: tf.Null[*string]()}).Validate()))
	assert.Equal(t, []string{`encodable Data["key"]`}, validationFindings(t, configMap("settings", &map[string]*string{"key": nil}).Validate()))

	slice := &endpointslicev1.EndpointSliceV1Config{Endpoint: []*endpointslicev1.EndpointSliceV1Endpoint{}}
	for range 101 {
		slice.Port = append(slice.Port, &endpointslicev1.EndpointSliceV1Port{})
	}
	assert.Subset(t, validationFindings(t, slice.Validate()), []string{"block-count Endpoint", "block-count Port"})

	arguments := cdktf.Token_AsList(cdktf.Token_NullValue(), nil)
	main := container("main")
	main.Args = new(append(*arguments, new("more")))
	assert.Equal(t, []string{"encodable Args[0]"}, validationFindings(t, main.Validate()))
}

func TestRunTurnsPanicsIntoErrors(t *testing.T) {
	run := func(declare func(cdktf.TerraformStack)) error {
		return tf.Run(&cdktf.AppConfig{Outdir: new(t.TempDir())}, func(app cdktf.App) { declare(cdktf.NewTerraformStack(app, new("main"))) })
	}
	assert.Regexp(t, `^\S+helpers_test.go:\d+: cannot create a \*configmapv1.ConfigMapV1: .*already a Construct with name 'twin'`,
		run(func(stack cdktf.TerraformStack) { newConfigMap(stack, "twin", nil); newConfigMap(stack, "twin", nil) }).Error())
	assert.ErrorContains(t, run(func(cdktf.TerraformStack) { newConfigMap(nil, "orphan", nil) }), "its scope or id is nil")

	err := run(func(stack cdktf.TerraformStack) { newPod(stack, container("main"), nil) })
	assert.Equal(t, []string{"encodable Spec.Container[1]"}, validationFindings(t, err))
	assert.ErrorContains(t, err, "without a matching provider", "cdktf's own findings stay")
}

func TestTemplates(t *testing.T) {
	check := func(text string) []string {
		return validationFindings(t, configMap("settings", &map[string]*string{"key": &text}).Validate())
	}
	for text, rule := range map[string]string{
		"echo ${HOME}": "template-reference", "${env.HOME}": "template-reference", "${var}": "template-reference",
		"${each_env.value}": "template-reference", "${path.nowhere}": "template-reference", "${upper(name)}": "template-reference",
		"${PORT:-80}": "template-syntax", "%{http_code}": "template-syntax", "${": "template-syntax", "${{ github.sha }": "template-syntax",
	} {
		assert.Equal(t, []string{rule + ` Data["key"]`}, check(text), text)
		assert.Empty(t, check(*tf.Literal(text)), text)
	}
	token := *cdktf.Token_AsString(cdktf.Token_NullValue(), nil)
	for _, text := range []string{
		"$HOME $(date) {} 100%", "$${HOME}", "${var.home}", "${kubernetes_secret_v1.db.data.password}", "${data.a_b.c.d}", "${path.module}",
		`${join(",", [for name in local.names : name])}`, "%{ for name in var.names }${name}%{ endfor }", "${upper(" + token + ")} and " + token,
	} {
		assert.Empty(t, check(text), text)
	}
	assert.Equal(t, []string{`template-reference Manifest["${key}"]`},
		validationFindings(t, (&manifest.ManifestConfig{Manifest: map[string]any{"apiVersion": "v1", "kind": "Thing", "metadata": map[string]any{"name": "a"}, "${key}": 1}}).Validate()))
}

func TestSynthKnowsWhatTheStackDeclares(t *testing.T) {
	p := newProgram(t)
	cdktf.NewTerraformVariable(p.stack, new("region"), &cdktf.TerraformVariableConfig{})
	p.stack.AddOverride(new("locals.zone"), "a")
	newConfigMap(p.stack, "other", nil)
	newConfigMap(p.stack, "settings", tf.Map(map[string]string{
		"a": "${var.region}-${local.zone}", "b": "${kubernetes_config_map_v1.other.id}", "c": "${var.regoin}", "d": "${kubernetes_config_map_v1.missing.id}",
	}))
	problems := p.problems()
	assert.Equal(t, []string{`template-reference Data["c"]`, `template-reference Data["d"]`}, findings(problems))
	assert.Contains(t, problems[0].Error(), "refers to var.regoin, which does not exist")
	assert.Equal(t, "Declare it in this stack. If the text is not meant for Terraform, wrap it in tf.Literal.", problems[0].Remedy)
}

func TestPlainTextIsNoExpression(t *testing.T) {
	main := container("main")
	main.Tty, main.Args = tf.Bool("var.debug"), tf.Expr[*[]*string]("var.arguments")
	main.Port = []*podspec.Port{{ContainerPort: tf.Expr[*float64]("var.port")}}
	main.Env = []*podspec.Env{tf.Dynamic("var.settings", func(tf.Iterator) *podspec.Env { return &podspec.Env{Name: new("A")} })}
	main.EnvFrom = tf.Expr[[]*podspec.EnvFrom]("var.sources")
	err := main.Validate()
	assert.Equal(t, []string{"encodable Args", "encodable Env[0]", "encodable EnvFrom[0]", "encodable Port[0].ContainerPort", "encodable Tty"}, validationFindings(t, err))
	assert.ErrorContains(t, err, `Tty is given plain text in place of an expression. Write a reference as a template, as in "${var.name}".`)

	converted := &podspec.Container{Name: tf.Expr[*string]("main"), Tty: tf.Bool("true"), Port: []*podspec.Port{{ContainerPort: tf.Expr[*float64]("80")}}}
	converted.Image = new("registry/" + *tf.Expr[*string]("${var.image}"))
	assert.NoError(t, converted.Validate())
	assert.Equal(t, "registry/${var.image}", converted.ToTerraform()["image"])
}

func TestProvidersNeedDistinctAliases(t *testing.T) {
	p := newProgram(t)
	add := func(id string, alias *string) *provider.KubernetesProvider {
		return provider.NewKubernetesProvider(p.stack, &id, &provider.KubernetesProviderConfig{Alias: alias})
	}
	add("east", new("east"))
	second, third := add("second", nil), add("third", new("east"))
	problems := p.problems()
	require.Equal(t, []string{"provider-alias Alias", "provider-alias Alias"}, findings(problems))
	assert.Contains(t, problems[0].Error(), "main/second: Alias does not tell this provider from main/kubernetes.")
	assert.Contains(t, problems[1].Error(), "main/third: Alias does not tell this provider from main/east.")

	second.SetAlias(new("west"))
	third.AddOverride(new("alias"), "north")
	assert.NoError(t, tf.Synth(p.app))
}

func TestSensitiveValuesStayOutOfReports(t *testing.T) {
	err := (&secretv1.SecretV1Config{
		Metadata: &meta.Metadata{Name: new("db")},
		Data:     tf.Map(map[string]string{"first": "${hunter2}", "second": "%{hunter2}"}),
	}).Validate()
	assert.Len(t, validationFindings(t, err), 2)
	assert.NotContains(t, err.Error(), "hunter2")
}

func TestAnOverrideMaySupplyWhatIsMissing(t *testing.T) {
	for name, override := range map[string]func(*program, *podv1.PodV1){
		"field":   func(_ *program, pod *podv1.PodV1) { pod.AddOverride(new("spec.container.0.name"), "main") },
		"block":   func(_ *program, pod *podv1.PodV1) { pod.AddOverride(new("spec"), map[string]any{}) },
		"dynamic": func(_ *program, pod *podv1.PodV1) { pod.AddOverride(new("spec.dynamic.container"), map[string]any{}) },
		"stack": func(p *program, _ *podv1.PodV1) {
			p.stack.AddOverride(new("resource.kubernetes_pod_v1.pod.spec.container.0.name"), "main")
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProgram(t)
			pod := newPod(p.stack, &podspec.Container{Image: new("busybox")})
			pod.AddOverride(new("metadata.labels.app"), "unrelated")
			p.stack.AddOverride(new("resource.kubernetes_pod_v1.pod.spec.hostname"), "unrelated")
			assert.Equal(t, []string{"required Spec.Container[0].Name"}, findings(p.problems()))
			override(p, pod)
			assert.NoError(t, tf.Synth(p.app))
		})
	}
}

func TestChecksSeeTheTreeAsAspectsLeftIt(t *testing.T) {
	p := newProgram(t)
	pod := newPod(p.stack, &podspec.Container{Image: new("busybox")})
	configmapv1.NewConfigMapV1(p.stack, new("removed"), nil)
	p.stack.Node().TryRemoveChild(new("removed"))
	cdktf.Aspects_Of(pod).Add(&aspect{func(constructs.IConstruct) { pod.Spec().Container().Get(new(0.0)).SetName(new("main")) }})
	assert.NoError(t, tf.Synth(p.app))
}

func TestRulesCanBeTurnedOff(t *testing.T) {
	p := newProgram(t)
	script := tf.Map(map[string]string{"run": "${HOME}"})
	tf.DisableRules(newConfigMap(p.stack, "job", script), "template-reference")
	newConfigMap(p.stack, "job2", script)
	problems := p.problems()
	require.Len(t, problems, 1)
	assert.Equal(t, "main/job2", problems[0].Construct)

	tf.DisableRules(p.stack, "template-reference")
	assert.NoError(t, tf.Synth(p.app))

	assert.NoError(t, tf.Run(&cdktf.AppConfig{Outdir: new(t.TempDir()), SkipValidation: new(true)}, func(app cdktf.App) {
		newPod(cdktf.NewTerraformStack(app, new("main")), nil)
	}))
}

func TestOwnRules(t *testing.T) {
	p := newProgram(t)
	unknown := container("unknown")
	unknown.Image = newConfigMap(p.stack, "images", nil).Id()
	newPod(p.stack, container("main"), unknown)
	tf.AddRule(p.app, "own-registry", func(_ *podspec.Container, report *tf.Report) {
		report.Error("Image", "is not from our registry", "Mirror it.")
	})
	tf.AddRule(p.stack, "careless", func(spec *podspec.PodSpec, _ *tf.Report) { _ = *spec.Hostname + "" })
	tf.AddRule(p.addStack("other"), "elsewhere", func(_ *podspec.Container, report *tf.Report) { report.Error("", "is wrong", "") })

	problems := p.problems()
	assert.Equal(t, []string{"careless Spec", "own-registry Spec.Container[0].Image"}, findings(problems))
	assert.Contains(t, problems[0].Message, "nil pointer")
	assert.Equal(t, `"busybox:1.36"`, problems[1].Value)
}

func TestOwnRulesSeeAManifest(t *testing.T) {
	p := newProgram(t)
	manifest.NewManifest(p.stack, new("pod"), &manifest.ManifestConfig{Manifest: map[string]any{
		"apiVersion": "v1", "kind": "Pod", "metadata": map[string]any{"name": "web", "namespace": "shop"},
		"spec": map[string]any{"hostUsers": false, "containers": []any{
			map[string]any{"name": "main", "image": "busybox"},
			map[string]any{"name": "unknown", "image": newConfigMap(p.stack, "images", nil).Id()},
		}},
	}})
	tf.AddRule(p.app, "own-registry", func(_ *podspec.Container, report *tf.Report) {
		report.Error("Image", "is not from our registry", "Mirror it.")
	})
	assert.Equal(t, []string{`own-registry Manifest["spec"]["containers"][0]["image"]`}, findings(p.problems()))
}

func TestWarningsBecomeAnnotationsOnce(t *testing.T) {
	const count = 30
	p := newProgram(t)
	for i := range count {
		newConfigMap(p.stack, fmt.Sprint("map", i), nil)
	}
	before := p.synth()
	tf.AddRule(p.stack, "labels", func(_ *meta.Metadata, report *tf.Report) { report.Warn("Labels", "is not set", "Add an owner.") })
	p.synth()
	assert.Equal(t, before, p.synth())

	summary, err := os.ReadFile(filepath.Join(*p.app.Outdir(), "manifest.json"))
	require.NoError(t, err)
	assert.Equal(t, 1, strings.Count(string(summary), "Metadata.Labels is not set. Add an owner. The same holds for main/map1 Metadata.Labels"))
	assert.Equal(t, 1, strings.Count(string(summary), "and 21 more. [labels]"))
	first := at(parse(t, string(summary)), "stacks.main.annotations.0")
	assert.Equal(t, "main/map0", at(first, "constructPath"))
	assert.Equal(t, "@cdktf/warn", at(first, "level"))
}

func TestFailedSynthLeavesTheFileWholeOrAbsent(t *testing.T) {
	p := newProgram(t)
	settings := newConfigMap(p.stack, "settings", tf.Map(map[string]string{"run": "${HOME}"}))
	assert.Len(t, p.problems(), 1)
	assert.NoFileExists(t, p.path("main"))

	settings.ResetData()
	p.synth()
	whole := p.file("main")
	settings.SetData(tf.Map(map[string]string{"run": "${HOME}"}))
	assert.Len(t, p.problems(), 1)
	assert.Equal(t, whole, p.file("main"))
}

func TestSynthOfNothing(t *testing.T) {
	err := tf.Synth(nil)
	assert.ErrorContains(t, err, "the app is nil")
	assert.NotErrorAs(t, err, new(tf.Problems))
}

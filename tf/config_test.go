package tf_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/testbed"
	"github.com/kubesynth/kubesynth/kubernetes/configmapv1"
	"github.com/kubesynth/kubesynth/kubernetes/manifest"
	"github.com/kubesynth/kubesynth/kubernetes/podv1"
	"github.com/kubesynth/kubesynth/kubernetes/provider"
	"github.com/kubesynth/kubesynth/podspec"
	"github.com/kubesynth/kubesynth/tf"
	"github.com/kubesynth/kubesynth/volume"
)

func TestUnsetZeroEmptyAndNullStayDistinct(t *testing.T) {
	main := container("main")
	main.Stdin, main.WorkingDir, main.Args = new(false), new(""), tf.List[string]()
	main.Command, main.Tty, main.Env = tf.Null[*[]*string](), tf.Null[*bool](), []*podspec.Env{}
	main.Lifecycle, main.Port = tf.Null[*podspec.Lifecycle](), tf.Null[[]*podspec.Port]()
	config := podConfig(main)
	config.Spec.Volume = []*volume.Volume{{Name: new("tmp"), EmptyDir: &volume.EmptyDir{}}}
	config.Spec.TerminationGracePeriodSeconds = new(0.0)
	const want = `{
		"container": [{"name": "main", "image": "busybox:1.36", "stdin": false, "working_dir": "", "args": [], "command": null, "tty": null, "env": []}],
		"volume": [{"name": "tmp", "empty_dir": {}}],
		"termination_grace_period_seconds": 0
	}`
	assert.JSONEq(t, want, encode(t, config.Spec.ToTerraform()))

	p := newProgram(t)
	podv1.NewPodV1(p.stack, new("pod"), config)
	assert.JSONEq(t, want, encode(t, at(p.synth(), "resource.kubernetes_pod_v1.pod.spec")))
}

func TestConstructorCopiesItsConfig(t *testing.T) {
	p := newProgram(t)
	data := tf.Map(map[string]string{"key": "first"})
	first, _ := newConfigMap(p.stack, "first", data), newConfigMap(p.stack, "second", data)
	*(*data)["key"] = "changed through a pointer"
	(*first.DataInput())["key"] = new("changed through a copy")
	first.Metadata().SetNamespace(new("other"))

	maps := at(p.synth(), "resource.kubernetes_config_map_v1")
	assert.Equal(t, "first", at(maps, "first.data.key"))
	assert.Equal(t, "first", at(maps, "second.data.key"))
	assert.Equal(t, "other", at(maps, "first.metadata.namespace"))
	assert.Nil(t, at(maps, "second.metadata.namespace"))
}

func TestExpressionsFillFieldsOfEveryType(t *testing.T) {
	p := newProgram(t)
	input := cdktf.NewTerraformVariable(p.stack, new("input"), &cdktf.TerraformVariableConfig{})
	main := container("main")
	main.Stdin, main.Tty = tf.Bool(input.BooleanValue()), tf.Bool(cdktf.Op_Not(input.Value()))
	main.Args, main.Command = input.ListValue(), tf.Expr[*[]*string]("${var.input.command}")
	main.WorkingDir = tf.ValueOf(input.Value()).Get("working dir").AsString()
	main.Port = []*podspec.Port{{ContainerPort: input.NumberValue(), HostPort: tf.ValueOf(input.Value()).Index(1).AsNumber()}}
	pod := newPod(p.stack, main)
	pod.Metadata().SetLabels(cdktf.Token_AsStringMap(input.Value(), nil))
	pod.Spec().SetHostNetwork(pod.Spec().Container().Get(new(0.0)).StdinInput())

	result := at(p.synth(), "resource.kubernetes_pod_v1.pod")
	assert.Equal(t, "${var.input}", at(result, "metadata.labels"))
	assert.Equal(t, "${var.input}", at(result, "spec.host_network"), "an input keeps its expression")
	assert.JSONEq(t, `{
		"name": "main", "image": "busybox:1.36", "stdin": "${var.input}", "tty": "${!var.input}",
		"args": "${var.input}", "command": "${var.input.command}", "working_dir": "${var.input[\"working dir\"]}",
		"port": [{"container_port": "${var.input}", "host_port": "${var.input[1]}"}]
	}`, encode(t, at(result, "spec.container.0")))
}

func TestChangedTokenIsAnOrdinaryValue(t *testing.T) {
	name := tf.ValueOf("${var.name}").AsString()
	*name = "plain"
	assert.Equal(t, map[string]any{"name": "plain"}, (&podspec.Env{Name: name}).ToTerraform())
}

func TestDynamicValues(t *testing.T) {
	type spec struct {
		Size  int64  `json:"size"`
		Empty string `json:"empty,omitempty"`
	}
	p := newProgram(t)
	tf.DisableRules(p.stack, "manifest-result") // It refuses the null in the list, which must still be written.
	settings := newConfigMap(p.stack, "settings", nil)
	manifest.NewManifest(p.stack, new("widget"), &manifest.ManifestConfig{Manifest: map[string]any{
		"apiVersion": "example.com/v1", "kind": "Widget",
		"metadata": map[string]*string{"name": settings.Metadata().Name()},
		"spec":     &spec{Size: 1<<53 + 1},
		"data":     []any{1, nil, settings.Immutable(), settings.Metadata(), settings.Data(), map[string]any{"gone": nil}},
	}})
	const address = "${kubernetes_config_map_v1.settings."
	assert.Equal(t, map[string]any{
		"apiVersion": "example.com/v1", "kind": "Widget",
		"metadata": map[string]any{"name": address + "metadata[0].name}"},
		"spec":     map[string]any{"size": "${9007199254740993}"},
		"data":     []any{1.0, nil, address + "immutable}", address + "metadata[0]}", address + "data}", map[string]any{}},
	}, at(p.synth(), "resource.kubernetes_manifest.widget.manifest"))
}

func TestValuesThatTerraformCannotHold(t *testing.T) {
	cycle := map[string]any{}
	cycle["left"], cycle["right"] = cycle, cycle
	for field, value := range map[string]any{
		`Manifest`:         cycle,
		`Manifest["call"]`: map[string]any{"call": func() {}},
		`Manifest["ints"]`: map[string]any{"ints": map[int]string{1: "one"}},
		`Manifest["nan"]`:  map[string]any{"nan": math.NaN()},
		`Manifest["text"]`: map[string]any{"text": "\xff"},
	} {
		assert.Contains(t, validationFindings(t, (&manifest.ManifestConfig{Manifest: value}).Validate()), "encodable "+field)
	}
}

func TestProviderBlocks(t *testing.T) {
	p := newProgram(t)
	other := provider.NewKubernetesProvider(p.stack, new("other"), &provider.KubernetesProviderConfig{
		Alias: new("first"), Insecure: new(false), VersionConstraint: new("3.1.0"),
		Exec: []*provider.KubernetesProviderExec{{
			ApiVersion: new("client.authentication.k8s.io/v1"), Command: new("login"), Env: tf.Map(map[string]string{"AWS_PROFILE": "Main"}),
		}},
	})
	other.SetAlias(new("other"))
	config := configMap("settings", nil)
	config.Provider = other
	configmapv1.NewConfigMapV1(p.stack, new("settings"), config)

	result := p.synth()
	assert.Equal(t, "kubernetes.other", at(result, "resource.kubernetes_config_map_v1.settings.provider"))
	assert.JSONEq(t, `{"source": "hashicorp/kubernetes", "version": "3.1.0"}`, encode(t, at(result, "terraform.required_providers.kubernetes")))
	assert.JSONEq(t, `{"provider": {"kubernetes": [{}, {"alias": "other", "insecure": false,
		"exec": [{"api_version": "client.authentication.k8s.io/v1", "command": "login", "env": {"AWS_PROFILE": "Main"}}]}]}}`,
		testbed.WithoutGuards(t, encode(t, map[string]any{"provider": at(result, "provider")})))
	assert.Equal(t, "~> 3.1", at(newProgram(t).synth(), "terraform.required_providers.kubernetes.version"))
}

func TestCountTakesAnyNumber(t *testing.T) {
	p := newProgram(t)
	copies := cdktf.NewTerraformVariable(p.stack, new("copies"), &cdktf.TerraformVariableConfig{})
	for i, count := range []any{2, new(2.0), cdktf.TerraformCount_Of(new(2.0)), copies.NumberValue(), tf.Expr[*float64]("${var.copies}"), copies.Value()} {
		config := configMap("settings", nil)
		config.Count = count
		configmapv1.NewConfigMapV1(p.stack, new(fmt.Sprint("map", i)), config)
	}
	maps := at(p.synth(), "resource.kubernetes_config_map_v1")
	for i, want := range []any{2.0, 2.0, 2.0, "${var.copies}", "${var.copies}", "${var.copies}"} {
		assert.Equal(t, want, at(maps, fmt.Sprint("map", i, ".count")), i)
	}
}

func TestOverridesTakeTypedValues(t *testing.T) {
	p := newProgram(t)
	pod := newPod(p.stack, container("main"))
	pod.AddOverride(new("spec.init_container"), []*podspec.Container{container("first")})
	pod.AddOverride(new("spec.host_pid"), tf.Bool("${true}"))
	pod.AddOverride(new("spec.hostname"), nil)
	assert.JSONEq(t, `{"container": [{"name": "main", "image": "busybox:1.36"}], "init_container": [{"name": "first", "image": "busybox:1.36"}],
		"host_pid": "${true}", "hostname": null}`, encode(t, at(p.synth(), "resource.kubernetes_pod_v1.pod.spec")))
}

func TestParallelUseOfPlainGoMethods(t *testing.T) {
	shared := container("main")
	shared.Stdin = tf.Bool("${var.interactive}")
	for i := range 8 {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			t.Parallel()
			config := podConfig(shared, tf.Dynamic("${var.sidecars}", func(each tf.Iterator) *podspec.Container {
				return &podspec.Container{Name: each.Key.AsString(), Image: each.AsString(), Tty: tf.Null[*bool]()}
			}))
			require.NoError(t, config.Validate())
			assert.Equal(t, "${var.interactive}", at(config.ToTerraform(), "spec.dynamic.container.0.content.stdin"))
			assert.Contains(t, config.ToHcl(), "name  = each_container.key")
		})
	}
}

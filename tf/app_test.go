package tf_test

import (
	"fmt"
	"testing"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go"
	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/kubernetes/configmapv1"
	"github.com/kubesynth/kubesynth/kubernetes/configmapv1data"
	"github.com/kubesynth/kubesynth/kubernetes/manifest"
	"github.com/kubesynth/kubesynth/kubernetes/meta"
	"github.com/kubesynth/kubesynth/kubernetes/namespacev1"
	"github.com/kubesynth/kubesynth/kubernetes/podv1"
	"github.com/kubesynth/kubesynth/kubernetes/provider"
	"github.com/kubesynth/kubesynth/kubernetes/secretv1"
	"github.com/kubesynth/kubesynth/podspec"
	"github.com/kubesynth/kubesynth/tf"
)

func newNamespace(scope constructs.Construct, name string) *namespacev1.NamespaceV1 {
	return namespacev1.NewNamespaceV1(scope, new("namespace"), &namespacev1.NamespaceV1Config{Metadata: &meta.ClusterMetadata{Name: &name}})
}

func readingKey(configMap *string, key string) *podspec.Container {
	main := container("main")
	main.Env = []*podspec.Env{{Name: new("A"), ValueFrom: &podspec.ValueFrom{ConfigMapKeyRef: &podspec.ConfigMapKeyRef{Name: configMap, Key: &key}}}}
	return main
}

func TestWhatAReferenceKnows(t *testing.T) {
	p := newProgram(t)
	namespace := newNamespace(p.stack, "shop")
	main := container("main")
	main.Tty, main.Port = new(true), []*podspec.Port{{ContainerPort: new(80.0)}}
	pod := newPod(p.stack, main)
	pod.Metadata().SetNamespace(namespace.Metadata().Name())
	first := pod.Spec().Container().Get(new(0.0))
	known := func(field *string) string {
		text, _ := tf.Known(field)
		return text
	}

	assert.Equal(t, "shop", known(namespace.Metadata().Name()))
	assert.Equal(t, "db.shop.svc:80", known(new(fmt.Sprintf("db.%s.svc:%v", *pod.Metadata().Namespace(), *first.Port().Get(new(0.0)).ContainerPort()))))
	assert.Equal(t, "default", known(newConfigMap(p.stack, "settings", nil).Metadata().Namespace()))
	pod.Spec().SetHostname(tf.Literal("${x}$"))
	assert.Equal(t, "${x}${y}", known(new(*pod.Spec().Hostname()+"{y}")))
	port, _ := tf.Known(first.Port().Get(new(0.0)).ContainerPort())
	tty, _ := tf.Known(tf.Bool(first.Tty()))
	assert.Equal(t, []any{80.0, true}, []any{port, tty})

	counted, looped := newConfigMap(p.stack, "counted", nil), newConfigMap(p.stack, "looped", nil)
	counted.SetCount(2)
	looped.Metadata().SetName(looped.Metadata().Name())
	secret := secretv1.NewSecretV1(p.stack, new("secret"), &secretv1.SecretV1Config{Data: tf.Map(map[string]string{"key": "hunter2"})})
	for name, field := range map[string]*string{
		"computed": namespace.Metadata().Uid(), "an id": namespace.Id(), "counted": counted.Metadata().Name(), "a cycle": looped.Metadata().Name(),
		"unset": secret.Metadata().Name(), "not there": pod.Spec().Container().Get(new(1.0)).Name(),
	} {
		_, isKnown := tf.Known(field)
		assert.False(t, isKnown, name)
	}

	name := namespace.Metadata().Name()
	namespace.AddOverride(new("metadata.name"), "other")
	assert.Equal(t, "other", known(name))
	p.stack.AddOverride(new("resource.kubernetes_namespace_v1.namespace.metadata.name"), "${var.name}")
	assert.Empty(t, known(name))
}

func TestTokensMeanNothingAfterJsiiCloses(t *testing.T) {
	jsii.Close()
	before := newNamespace(newProgram(t).stack, "shop").Metadata().Name()
	jsii.Close()
	p := newProgram(t)
	newNamespace(p.stack, "shop")
	after := cdktf.NewTerraformVariable(p.stack, new("name"), &cdktf.TerraformVariableConfig{}).StringValue()

	require.Equal(t, *before, *after)
	_, known := tf.Known(after)
	assert.False(t, known)
	assert.NoError(t, tf.Synth(p.app))
}

func TestRulesSeeThroughReferencesAndOverrides(t *testing.T) {
	p := newProgram(t)
	labelled := newConfigMap(p.stack, "labelled", tf.Map(map[string]string{"key": "not a label"}))
	newConfigMap(p.stack, "copy", nil).Metadata().SetLabels(labelled.Data())
	newConfigMap(p.stack, "own", nil).AddOverride(new("metadata.name"), "BAD_NAME")
	newConfigMap(p.stack, "stacks", nil)
	p.stack.AddOverride(new("resource.kubernetes_config_map_v1.stacks.metadata"), map[string]any{"name": "BAD_NAME_TOO"})

	problems := p.problems()
	require.Equal(t, []string{`labels Metadata.Labels["key"]`, "name Metadata.Name", "name Metadata.Name"}, findings(problems))
	assert.Equal(t, []string{`"BAD_NAME"`, `"BAD_NAME_TOO"`}, []string{problems[1].Value, problems[2].Value})
}

func TestAWrongValueIsReportedWhereItIsWritten(t *testing.T) {
	p := newProgram(t)
	name := newNamespace(p.stack, "Team_A").Metadata().Name()
	newConfigMap(p.stack, "settings", nil).Metadata().SetNamespace(name)
	assert.Equal(t, []string{"name Metadata.Name"}, findings(p.problems()))
}

func TestOwnRulesSeeLiteralsAndMayRefuseTheUnknown(t *testing.T) {
	p := newProgram(t)
	cdktf.NewTerraformVariable(p.stack, new("tag"), &cdktf.TerraformVariableConfig{})
	images := []*string{new("docker.io/x/y:${var.tag}"), new("example.com/x:${var.tag}"), new("example.com/" + *newNamespace(p.stack, "shop").Metadata().Name())}
	var containers []*podspec.Container
	for i, image := range images {
		containers = append(containers, &podspec.Container{Name: new(fmt.Sprint("c", i)), Image: image})
	}
	newPod(p.stack, containers...).AddOverride(new("spec.container.0.name"), "renamed")
	var visits []string
	tf.AddRule(p.app, "registry", func(c *podspec.Container, report *tf.Report) {
		visits = append(visits, fmt.Sprint(report.Construct(), " ", report.Type(), " ", report.Kind(), " ", report.Path(), " ", *c.Name, " ", *c.Image))
		if prefix, _ := tf.KnownPrefix(c.Image); len(prefix) < 12 || prefix[:12] != "example.com/" {
			report.EvenIfUnknown().Error("Image", "is not from our registry", "Mirror it.")
		}
	})

	assert.Equal(t, []string{"registry Spec.Container[0].Image"}, findings(p.problems()))
	assert.Equal(t, "main/pod kubernetes_pod_v1 Pod Spec.Container[0] renamed docker.io/x/y:${var.tag}", visits[0])
	assert.Equal(t, "main/pod kubernetes_pod_v1 Pod Spec.Container[2] c2 example.com/shop", visits[2])
}

func TestAnErrorBetweenObjectsStopsItsStack(t *testing.T) {
	for _, stacks := range []int{1, 2} {
		p := newProgram(t)
		settings := newConfigMap(p.stack, "settings", tf.Map(map[string]string{"LOG_LEVEL": "info"}))
		newPod(p.stack, readingKey(settings.Metadata().Name(), "LOG_LEVL"))
		if stacks == 2 {
			newConfigMap(p.addStack("other"), "more", nil)
		}

		problems := p.problems()
		require.Equal(t, []string{"missing-key Spec.Container[0].Env[0].ValueFrom.ConfigMapKeyRef.Key"}, findings(problems))
		assert.Equal(t, "main/pod", problems[0].Construct)
		assert.Equal(t, "LOG_LEVEL", problems[0].Suggestion)
		assert.Regexp(t, `See also \S+helpers_test.go:\d+`, problems[0].Remedy)
		assert.NoFileExists(t, p.path("main"))
	}
}

func TestALaterStackMaySupplyWhatIsMissing(t *testing.T) {
	p := newProgram(t)
	newPod(p.stack, readingKey(newConfigMap(p.stack, "settings", nil).Metadata().Name(), "ADDED"))
	configmapv1data.NewConfigMapV1Data(p.addStack("other"), new("added"), &configmapv1data.ConfigMapV1DataConfig{
		Metadata: &configmapv1data.ConfigMapV1DataMetadata{Name: new("settings")}, Data: tf.Map(map[string]string{"ADDED": "yes"}),
	})
	assert.Empty(t, p.warnings())
}

func TestOneObjectDeclaredTwice(t *testing.T) {
	asManifest := &manifest.ManifestConfig{Manifest: map[string]any{
		"apiVersion": "v1", "kind": "ConfigMap", "metadata": map[string]any{"name": "settings", "namespace": "default"},
	}}
	p := newProgram(t)
	newConfigMap(p.stack, "settings", nil)
	twin := manifest.NewManifest(p.stack, new("twin"), asManifest)
	assert.Equal(t, []string{`declared-twice Manifest["metadata"]["name"]`}, findings(p.problems()))

	twin.SetProvider(provider.NewKubernetesProvider(p.stack, new("east"), &provider.KubernetesProviderConfig{Alias: new("east")}))
	configmapv1.NewConfigMapV1(p.stack, new("former"), configMap("settings", nil)).MoveToId(new("kubernetes_config_map_v1.settings"))
	assert.Empty(t, p.warnings())

	other := p.addStack("other")
	newConfigMap(other, "settings", nil)
	warnings := p.warnings()
	require.Len(t, warnings, 1)
	assert.Contains(t, warnings[0], "[declared-twice]")
}

func TestStacksWithOtherProviderSettingsAreOtherClusters(t *testing.T) {
	p := newProgram(t)
	newConfigMap(p.stack, "settings", nil)
	other := cdktf.NewTerraformStack(p.app, new("other"))
	provider.NewKubernetesProvider(other, new("kubernetes"), &provider.KubernetesProviderConfig{ConfigContext: new("prod")})
	newConfigMap(other, "settings", nil)
	assert.Empty(t, p.warnings())
}

func TestOrderComesFromAnyReference(t *testing.T) {
	for name, c := range map[string]struct {
		ordered bool
		tie     func(*program, *namespacev1.NamespaceV1, *configmapv1.ConfigMapV1)
	}{
		"nothing": {false, func(*program, *namespacev1.NamespaceV1, *configmapv1.ConfigMapV1) {}},
		"a getter": {true, func(_ *program, n *namespacev1.NamespaceV1, m *configmapv1.ConfigMapV1) {
			m.Metadata().SetNamespace(n.Metadata().Name())
		}},
		"DependsOn": {true, func(_ *program, n *namespacev1.NamespaceV1, m *configmapv1.ConfigMapV1) {
			m.SetDependsOn(&[]*string{n.Fqn()})
		}},
		"a function of a local": {true, func(p *program, n *namespacev1.NamespaceV1, m *configmapv1.ConfigMapV1) {
			m.SetData(&map[string]*string{"id": cdktf.Fn_Upper(cdktf.NewTerraformLocal(p.stack, new("id"), n.Id()).AsString())})
		}},
	} {
		p := newProgram(t)
		settings := newConfigMap(p.stack, "settings", nil)
		settings.Metadata().SetNamespace(new("shop"))
		c.tie(p, newNamespace(p.stack, "shop"), settings)
		assert.Equal(t, c.ordered, p.warnings() == nil, name)
	}
}

func TestAWarningAboutAnEarlierStackReachesIt(t *testing.T) {
	p := newProgram(t)
	newConfigMap(p.stack, "settings", nil).Metadata().SetNamespace(new("shop"))
	other := p.addStack("other")
	newNamespace(other, "shop")
	for range 2 {
		warnings := p.warnings()
		require.Len(t, warnings, 1)
		assert.Regexp(t, `^main/settings: .*\[apply-order\]$`, warnings[0])
	}

	tf.FailOnWarnings(p.stack)
	assert.Equal(t, []string{"apply-order Metadata.Namespace"}, findings(p.problems()))
	p.stack.AddDependency(other)
	assert.NoError(t, tf.Synth(p.app))
}

func TestOneMistakeInAHelperIsOneWarning(t *testing.T) {
	p := newProgram(t)
	for s, stack := range []cdktf.TerraformStack{p.stack, p.addStack("other")} {
		for i := range 4 {
			config := podConfig(container("main"))
			config.Metadata.Name = new(fmt.Sprintf("pod%d%d", s, i))
			config.Spec.Container[0].ReadinessProbe = &podspec.Probe{HttpGet: &podspec.HttpGet{Port: new("web")}}
			podv1.NewPodV1(stack, config.Metadata.Name, config)
		}
	}
	warnings := p.warnings()
	require.Len(t, warnings, 1)
	assert.Regexp(t, `^main/pod00: .* The same holds for main/pod01 Spec.Container\[0\].ReadinessProbe.HttpGet.Port \(\S+app_test.go:\d+\), .* other/pod13 .*\[probe-port\]$`, warnings[0])

	tf.FailOnWarnings(p.app)
	assert.Len(t, p.problems(), 8)
}

func TestAMoveKeepsTheType(t *testing.T) {
	p := newProgram(t)
	newConfigMap(p.stack, "same", nil).MoveFromId(new(`module.old["a.b"].kubernetes_config_map_v1.same`))
	newConfigMap(p.stack, "versioned", nil).MoveFromId(new("kubernetes_config_map.versioned"))
	newConfigMap(p.stack, "leaving", nil).MoveToId(new("kubernetes_manifest.leaving"))
	assert.Equal(t, []string{"moved-type MoveFromId", "moved-type MoveToId"}, findings(p.problems()))
}

func TestAnAspectMayReferToAnotherStack(t *testing.T) {
	p := newProgram(t)
	other := p.addStack("other")
	theirs, reader := newConfigMap(other, "settings", nil), newConfigMap(p.stack, "reader", nil)
	newConfigMap(p.stack, "settings", nil) // It has the same address.
	cdktf.Aspects_Of(reader).Add(&aspect{func(constructs.IConstruct) { reader.SetData(&map[string]*string{"id": theirs.Id()}) }})

	assert.Contains(t, at(p.synth(), "resource.kubernetes_config_map_v1.reader.data.id"), "data.terraform_remote_state.cross-stack-reference-input-other")
	assert.Contains(t, p.file("other"), "cross-stack-output-kubernetes_config_map_v1settingsid")
}

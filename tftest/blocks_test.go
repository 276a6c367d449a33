package tftest_test

import (
	"fmt"
	"testing"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/stretchr/testify/assert"

	"github.com/kubesynth/kubesynth/kubernetes/configmapv1"
	"github.com/kubesynth/kubesynth/kubernetes/datakubernetessecretv1"
	"github.com/kubesynth/kubesynth/kubernetes/meta"
	"github.com/kubesynth/kubesynth/kubernetes/podv1"
	"github.com/kubesynth/kubesynth/kubernetes/provider"
	"github.com/kubesynth/kubesynth/kubernetes/rbac"
	"github.com/kubesynth/kubesynth/kubernetes/rolev1"
	"github.com/kubesynth/kubesynth/kubernetes/secretv1"
	"github.com/kubesynth/kubesynth/podspec"
	"github.com/kubesynth/kubesynth/tf"
	"github.com/kubesynth/kubesynth/tftest"
	"github.com/kubesynth/kubesynth/volume"
)

type data = map[string]any

const (
	webPod   = "kubernetes_pod_v1.web"
	settings = "kubernetes_config_map_v1.settings"
)

func newStack(app cdktf.App) cdktf.TerraformStack {
	stack := cdktf.NewTerraformStack(app, new("shop"))
	provider.NewKubernetesProvider(stack, new("kubernetes"), &provider.KubernetesProviderConfig{})
	return stack
}

func named(name string) *meta.Metadata { return &meta.Metadata{Name: &name} }

func withContainers(containers ...*podspec.Container) *podv1.PodV1Config {
	return &podv1.PodV1Config{Spec: &podspec.PodSpec{Container: containers}}
}

// shop returns a stack with one of everything, and a reference saved from it.
func shop(t *testing.T) (synthesized *tftest.Stack, settingsName *string) {
	synthesized = tftest.Synth(t, func(app cdktf.App) {
		stack := newStack(app)
		provider.NewKubernetesProvider(stack, new("east"), &provider.KubernetesProviderConfig{Alias: new("east")})
		cdktf.NewTerraformLocal(stack, new("zones"), []string{"a", "b"})
		cdktf.NewTerraformLocal(stack, new("routes"), data{"//": "kept"})
		settingsName = configmapv1.NewConfigMapV1(stack, new("settings"), &configmapv1.ConfigMapV1Config{
			Metadata:  named("settings"),
			Immutable: tf.Null[*bool](),
			Data:      tf.Map(map[string]string{"run.sh": "one\ntwo\nthree\n"}),
		}).Metadata().Name()
		secretv1.NewSecretV1(stack, new("login"), &secretv1.SecretV1Config{
			Metadata: named("login"), Data: tf.Map(map[string]string{"password": "made-up"}), Count: 2,
		})
		datakubernetessecretv1.NewDataKubernetesSecretV1(stack, new("token"), &datakubernetessecretv1.DataKubernetesSecretV1Config{Metadata: named("token")})
		rolev1.NewRoleV1(stack, new("reader"), &rolev1.RoleV1Config{
			Metadata: named("reader"),
			Rule:     []*rbac.Rule{{ApiGroups: tf.List(""), Resources: tf.List("pods"), Verbs: tf.List("get", "list")}},
		})
		podv1.NewPodV1(stack, new("web"), &podv1.PodV1Config{Metadata: named("web"), Spec: &podspec.PodSpec{
			Container: []*podspec.Container{
				{Name: new("app"), Image: new("shop:1"), Args: tf.List("serve", "--quiet")},
				{Name: new("worker"), Image: new("shop:1")},
			},
			Volume: []*volume.Volume{
				{Name: new("settings"), ConfigMap: &volume.ConfigMap{Name: settingsName}},
				{Name: new("cache"), EmptyDir: &volume.EmptyDir{}},
			},
		}})
		podv1.NewPodV1(stack, new("web2"), &podv1.PodV1Config{Metadata: named("db"), Spec: &podspec.PodSpec{
			Container: []*podspec.Container{{Name: new("db"), Image: new("postgres:18")}},
		}})
	})
	return synthesized, settingsName
}

func TestMatching(t *testing.T) {
	stack, settingsName := shop(t)
	withVolume := func(v *volume.Volume) *podv1.PodV1Config {
		return &podv1.PodV1Config{Spec: &podspec.PodSpec{Volume: []*volume.Volume{v}}}
	}
	withVerbs := func(verbs ...string) *rolev1.RoleV1Config {
		return &rolev1.RoleV1Config{Rule: []*rbac.Rule{{Verbs: tf.List(verbs...)}}}
	}
	image, app := &podspec.Container{Image: new("shop:1")}, &podspec.Container{Name: new("app")}

	for _, c := range []struct {
		name, address string
		want          any
		matches       bool
	}{
		{"a type", "kubernetes_pod_v1", nil, true},
		{"the start of a type's name", "kubernetes_pod", nil, false},
		{"a data source", "data.kubernetes_secret_v1.token", nil, true},
		{"a data source as a resource", "kubernetes_secret_v1.token", nil, false},
		{"an alias", "provider.kubernetes.east", &provider.KubernetesProviderConfig{Alias: new("east")}, true},
		{"any resource of a type", "kubernetes_pod_v1", &podv1.PodV1Config{Metadata: named("db")}, true},
		{"a resource whose name goes on", webPod, &podv1.PodV1Config{Metadata: named("db")}, false},
		{"blocks out of order", webPod, withContainers(&podspec.Container{Name: new("worker")}, app), true},
		{"a loose block before a strict one", webPod, withContainers(image, app), true},
		{"one block twice", webPod, withContainers(app, app), false},
		{"fields of two blocks", webPod, withContainers(&podspec.Container{Name: new("worker"), Args: tf.List("serve", "--quiet")}), false},
		{"part of a list", webPod, withContainers(&podspec.Container{Args: tf.List("serve")}), false},
		{"a list out of order", webPod, withContainers(&podspec.Container{Args: tf.List("--quiet", "serve")}), false},
		{"an empty list of blocks", webPod, data{"spec": data{"container": []any{}}}, false},
		{"a set out of order", "kubernetes_role_v1", withVerbs("list", "get"), true},
		{"part of a set", "kubernetes_role_v1", withVerbs("get"), false},
		{"an empty block", webPod, withVolume(&volume.Volume{EmptyDir: &volume.EmptyDir{}}), true},
		{"an empty block that is absent", webPod, withVolume(&volume.Volume{Secret: &volume.Secret{}}), false},
		{"a saved reference", webPod, withVolume(&volume.Volume{ConfigMap: &volume.ConfigMap{Name: settingsName}}), true},
		{"a null", settings, &configmapv1.ConfigMapV1Config{Immutable: tf.Null[*bool]()}, true},
		{"a null for what is unset", settings, data{"id": nil}, false},
		{"false for a null", settings, &configmapv1.ConfigMapV1Config{Immutable: new(false)}, false},
		{"a meta-argument", "kubernetes_secret_v1", data{"count": 2}, true},
		{"a string for a number", "kubernetes_secret_v1", data{"count": "2"}, false},
		{"a typed block in a map", webPod, data{"metadata": named("web")}, true},
	} {
		t.Run(c.name, func(t *testing.T) {
			holds, fails := stack.Has, stack.Lacks
			if !c.matches {
				holds, fails = fails, holds
			}
			assert.True(t, holds(t, c.address, c.want))
			assert.NotEmpty(t, failure(t, func(t testing.TB) bool { return fails(t, c.address, c.want) }))
		})
	}
}

func TestValues(t *testing.T) {
	stack, _ := shop(t)
	assert.Equal(t, "worker", stack.Value(t, webPod+".spec.container[1].name"))
	assert.Equal(t, "web", stack.Value(t, webPod+".metadata[0].name"), "the spelling of a reference")
	assert.Equal(t, "kept", stack.Value(t, `locals.routes["//"]`))
	assert.Equal(t, []any{"a", "b"}, stack.Value(t, "locals.zones"))
	assert.Equal(t, "hashicorp/kubernetes", stack.Value(t, "terraform.required_providers.kubernetes.source"))
	assert.True(t, stack.HasValue(t, settings+".immutable", nil))
	assert.True(t, stack.HasValue(t, webPod+".spec.container[0].args", []string{"serve", "--quiet"}))
	assert.True(t, stack.LacksValue(t, webPod+".spec.security_context.run_as_user"))
	assert.True(t, stack.HasCount(t, "provider.kubernetes", 2))
	assert.True(t, stack.HasCount(t, "kubernetes_service_v1", 0))

	for path, message := range map[string]string{
		webPod + ".spec.contaner":       `kubernetes_pod_v1.web.spec has no "contaner". It has: container, volume`,
		webPod + ".spec.container[2]":   "kubernetes_pod_v1.web.spec.container has no [2]: its length is 2",
		webPod + ".spec.container.name": `kubernetes_pod_v1.web.spec.container is a list of 2: pick one with an index before "name"`,
		webPod + ".metadata.name.first": `kubernetes_pod_v1.web.metadata.name is not an object, so it has no "first"`,
		webPod + ".metadata.name[0]":    "kubernetes_pod_v1.web.metadata.name is not a list, so it has no [0]",
		webPod + ".spec[":               `kubernetes_pod_v1.web.spec[ is not a path: after the address come only .name, [0] and ["key"]`,
		webPod + ".spec[0.5]":           "kubernetes_pod_v1.web.spec[0.5] is not a path: an index is a whole number",
		"kubernetes_pod_v1.wb.spec":     "the stack has no kubernetes_pod_v1.wb.spec. It has: kubernetes_pod_v1.web, kubernetes_pod_v1.web2",
	} {
		assert.Equal(t, message, stop(t, func(t testing.TB) { stack.Value(t, path) }))
	}
}

func TestFailuresExplainThemselves(t *testing.T) {
	stack, _ := shop(t)
	for message, assertion := range map[string]func(testing.TB) bool{
		`none of the 2 blocks at kubernetes_pod_v1 matches. The closest is kubernetes_pod_v1.web2 (- want, + got):
  spec.container[0].image
    - "postgres:17"
    + "postgres:18"`: func(t testing.TB) bool {
			return stack.Has(t, "kubernetes_pod_v1", withContainers(&podspec.Container{Name: new("db"), Image: new("postgres:17")}))
		},
		`kubernetes_pod_v1.web2 does not match (- want, + got):
  spec.container[...]
    - {"name":"proxy"}
    + (not set)`: func(t testing.TB) bool {
			return stack.Has(t, webPod+"2", withContainers(&podspec.Container{Name: new("proxy")}, &podspec.Container{Name: new("db")}))
		},
		`kubernetes_secret_v1.login does not match (- want, + got):
  data.password
    - (sensitive)
    + (sensitive)`: func(t testing.TB) bool {
			return stack.Has(t, "kubernetes_secret_v1", &secretv1.SecretV1Config{Data: tf.Map(map[string]string{"password": "other"})})
		},
		"the value does not match (- want, + got):\n  " + settings + `.data["run.sh"]
    @@ -1,4 +1,4 @@
     one
    -2
    +two
     three
     `: func(t testing.TB) bool {
			return stack.HasValue(t, settings+".data", data{"run.sh": "one\n2\nthree\n"})
		},
		"the stack should have 1 of kubernetes_pod_v1, but has 2: kubernetes_pod_v1.web, kubernetes_pod_v1.web2": func(t testing.TB) bool {
			return stack.HasCount(t, "kubernetes_pod_v1", 1)
		},
		"the stack should have no such kubernetes_secret_v1, but has: kubernetes_secret_v1.login": func(t testing.TB) bool {
			return stack.Lacks(t, "kubernetes_secret_v1", nil)
		},
		"kubernetes_pod_v1.web.metadata.name should be unset, but is set": func(t testing.TB) bool {
			return stack.LacksValue(t, webPod+".metadata.name")
		},
		"the stack has no kubernetes_role_v1.writer.rule. It has: kubernetes_role_v1.reader": func(t testing.TB) bool {
			return stack.LacksValue(t, "kubernetes_role_v1.writer.rule")
		},
	} {
		assert.Equal(t, message, failure(t, assertion))
	}
}

func TestWantedValuesThatWouldMatchTooMuchAreRefused(t *testing.T) {
	stack, _ := shop(t)
	for message, want := range map[string]any{
		"Count is a meta-argument":                      &podv1.PodV1Config{Count: 2},
		"pass a pointer, as in &podv1.PodV1Config{...}": podv1.PodV1Config{},
		"it is a nil *podv1.PodV1Config":                (*podv1.PodV1Config)(nil),
		"Spec.Container[0] is nil":                      withContainers(nil),
		"which Terraform has no type for":               data{"id": make(chan int)},
	} {
		assert.Contains(t, stop(t, func(t testing.TB) { stack.Lacks(t, webPod, want) }), message)
	}
}

func TestSynthFailsNamesTheRule(t *testing.T) {
	nameless := func(app cdktf.App) {
		configmapv1.NewConfigMapV1(newStack(app), new("settings"), &configmapv1.ConfigMapV1Config{})
	}
	assert.Equal(t, "Metadata", tftest.SynthFails(t, "required", nameless).Field)
	assert.Contains(t, stop(t, func(t testing.TB) { tftest.Synth(t, nameless) }), "shop/settings: Metadata ")
	assert.Regexp(t, `^synthesis failed, but not by the rule "other": .*\[required\]$`,
		stop(t, func(t testing.TB) { tftest.SynthFails(t, "other", nameless) }))
	assert.Equal(t, `synthesis succeeded, but the rule "required" should have refused it`,
		stop(t, func(t testing.TB) { tftest.SynthFails(t, "required", greeting("hi")) }))
}

// make test also runs this under the race detector.
func TestParallelTestsKeepTheirStacksApart(t *testing.T) {
	shared, settingsName := shop(t)
	for i := range 16 {
		name := fmt.Sprint("map-", i)
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var id *string
			stack := tftest.Synth(t, func(app cdktf.App) {
				scope := newStack(app)
				id = configmapv1.NewConfigMapV1(scope, &name, &configmapv1.ConfigMapV1Config{Metadata: named(name)}).Id()
				output(scope, "id", id)
			})
			stack.HasCount(t, "kubernetes_config_map_v1", 1)
			stack.HasValue(t, "kubernetes_config_map_v1."+name+".metadata", named(name))
			stack.HasOutput(t, "id", id)
			shared.HasValue(t, webPod+".spec.volume[0].config_map.name", settingsName)
			assert.Contains(t, shared.JSON(), "terraform.shop.tfstate")
		})
	}
}

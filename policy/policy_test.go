package policy_test

import (
	"testing"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go"
	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/stretchr/testify/assert"

	"github.com/kubesynth/kubesynth/kubernetes/meta"
	"github.com/kubesynth/kubesynth/kubernetes/podv1"
	"github.com/kubesynth/kubesynth/kubernetes/provider"
	"github.com/kubesynth/kubesynth/kubernetes/secretv1"
	"github.com/kubesynth/kubesynth/podspec"
	"github.com/kubesynth/kubesynth/policy"
	"github.com/kubesynth/kubesynth/tf"
	"github.com/kubesynth/kubesynth/tftest"
)

func TestMain(m *testing.M) {
	defer jsii.Close()
	m.Run()
}

func newStack(app cdktf.App, id string) cdktf.TerraformStack {
	stack := cdktf.NewTerraformStack(app, &id)
	provider.NewKubernetesProvider(stack, new("kubernetes"), nil)
	return stack
}

func newSecret(scope constructs.Construct, name string) *secretv1.SecretV1 {
	return secretv1.NewSecretV1(scope, &name, &secretv1.SecretV1Config{Metadata: &meta.Metadata{Name: &name}, Data: tf.Map(map[string]string{"key": "hunter2"})})
}

func TestARuleSeesItsScopeOnce(t *testing.T) {
	seen := map[string][]string{}
	record := func(scope constructs.IConstruct, name string) {
		policy.AddRule(scope, name, func(objects []*policy.Object, _ *policy.Report) {
			for _, o := range objects {
				seen[name] = append(seen[name], o.Stack+" "+o.Construct+" "+o.APIVersion+" "+o.String())
			}
		})
	}
	app := tftest.SynthApp(t, func(app cdktf.App) {
		first, second := newStack(app, "first"), newStack(app, "second")
		newSecret(first, "a")
		newSecret(second, "b")
		tf.DisableRules(newSecret(second, "exempt"), "all")
		record(app, "all")
		record(first, "one")
	})
	assert.Equal(t, map[string][]string{
		"all": {"first first/a v1 Secret default/a", "second second/b v1 Secret default/b"},
		"one": {"first first/a v1 Secret default/a"},
	}, seen)
	app.Stack(t, "second").HasNoWarnings(t)
}

func TestFindingsShowNoSecret(t *testing.T) {
	stack := tftest.Synth(t, func(app cdktf.App) {
		newSecret(newStack(app, "main"), "login")
		policy.AddRule(app, "no-secrets", func(objects []*policy.Object, report *policy.Report) {
			report.Warn(objects[0].Get("stringData").Key("key"), "is in the code", "Use a vault.")
			report.Warn(objects[0].Value, "is a Secret", "")
		})
	})
	stack.HasWarning(t, `Data["key"] is in the code. Use a vault. [no-secrets]`)
	stack.HasWarning(t, "is a Secret. [no-secrets]")
}

func TestARuleThatPanics(t *testing.T) {
	problem := tftest.SynthFails(t, "careless", func(app cdktf.App) {
		newSecret(newStack(app, "main"), "login")
		policy.AddRule(app, "careless", func(objects []*policy.Object, _ *policy.Report) { _ = objects[1] })
	})
	assert.Contains(t, problem.Message, "index out of range")
}

func TestExternal(t *testing.T) {
	declare := func(app cdktf.App) {
		stack := newStack(app, "main")
		newSecret(stack, "registry")
		podv1.NewPodV1(stack, new("pod"), &podv1.PodV1Config{Metadata: &meta.Metadata{Name: new("pod")}, Spec: &podspec.PodSpec{
			ImagePullSecrets: []*podspec.ImagePullSecret{{Name: new("regstry")}},
			Container:        []*podspec.Container{{Name: new("main"), Image: new("nginx:1.27")}},
		}})
	}
	tftest.Synth(t, declare).HasWarning(t, `Did you mean "registry"?`)
	tftest.Synth(t, func(app cdktf.App) {
		declare(app)
		policy.External(app, "Secret", "default", "regstry")
	}).HasNoWarnings(t)
}

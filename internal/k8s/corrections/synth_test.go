package corrections_test

import (
	"strings"
	"testing"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/kubernetes/deploymentv1"
	"github.com/kubesynth/kubesynth/kubernetes/jobspec"
	"github.com/kubesynth/kubesynth/kubernetes/jobv1"
	untyped "github.com/kubesynth/kubesynth/kubernetes/manifest"
	"github.com/kubesynth/kubesynth/kubernetes/meta"
	"github.com/kubesynth/kubesynth/kubernetes/namespacev1"
	"github.com/kubesynth/kubesynth/kubernetes/provider"
	"github.com/kubesynth/kubesynth/kubernetes/rbac"
	"github.com/kubesynth/kubesynth/kubernetes/rolebindingv1"
	"github.com/kubesynth/kubesynth/kubernetes/serviceaccountv1"
	"github.com/kubesynth/kubesynth/kubernetes/servicev1"
	"github.com/kubesynth/kubesynth/manifest"
	"github.com/kubesynth/kubesynth/podspec"
	"github.com/kubesynth/kubesynth/tf"
	"github.com/kubesynth/kubesynth/tftest"
)

type object = map[string]any

func newStack(app cdktf.App, id string) cdktf.TerraformStack {
	stack := cdktf.NewTerraformStack(app, &id)
	cdktf.NewLocalBackend(stack, &cdktf.LocalBackendConfig{Path: new(id + ".tfstate")})
	provider.NewKubernetesProvider(stack, new("kubernetes"), nil)
	return stack
}

func synth(t *testing.T, declare func(stack cdktf.TerraformStack)) *tftest.Stack {
	t.Helper()
	return tftest.Synth(t, func(app cdktf.App) { declare(newStack(app, "main")) })
}

func variable(stack cdktf.TerraformStack, name string, value any) cdktf.TerraformVariable {
	return cdktf.NewTerraformVariable(stack, &name, &cdktf.TerraformVariableConfig{Default: value})
}

func newDeployment(stack cdktf.TerraformStack, name string, pod podspec.PodSpec) *deploymentv1.DeploymentV1 {
	labels := tf.Map(map[string]string{"app": name})
	if pod.Container == nil {
		pod.Container = []*podspec.Container{{Name: new("main"), Image: new("app:1")}}
	}
	return deploymentv1.NewDeploymentV1(stack, &name, &deploymentv1.DeploymentV1Config{
		Metadata: &meta.Metadata{Name: &name}, WaitForRollout: new(false),
		Spec: &deploymentv1.DeploymentV1Spec{
			Replicas: new("0"), Selector: &meta.LabelSelector{MatchLabels: labels},
			Template: &deploymentv1.DeploymentV1SpecTemplate{Metadata: &meta.Metadata{Labels: labels}, Spec: &pod},
		},
	})
}

// nonRootPod has a container with a security context that leaves RunAsNonRoot to the pod.
func nonRootPod(wanted *bool) podspec.PodSpec {
	return podspec.PodSpec{
		SecurityContext: &podspec.PodSecurityContext{RunAsNonRoot: wanted},
		Container:       []*podspec.Container{{Name: new("main"), Image: new("app:1"), SecurityContext: &podspec.SecurityContext{RunAsUser: new("1")}}},
	}
}

func newService(stack cdktf.TerraformStack, name string, ports ...*servicev1.ServiceV1SpecPort) *servicev1.ServiceV1 {
	return servicev1.NewServiceV1(stack, &name, &servicev1.ServiceV1Config{Metadata: &meta.Metadata{Name: &name}, Spec: &servicev1.ServiceV1Spec{Port: ports}})
}

func newBinding(stack cdktf.TerraformStack, name string, namespace *string, subjects ...*rbac.Subject) *rolebindingv1.RoleBindingV1 {
	if subjects == nil {
		subjects = []*rbac.Subject{{Kind: new("ServiceAccount"), Name: new("reader")}}
	}
	return rolebindingv1.NewRoleBindingV1(stack, &name, &rolebindingv1.RoleBindingV1Config{
		Metadata: &meta.Metadata{Name: &name, Namespace: namespace}, Subject: subjects,
		RoleRef: &rbac.RoleRef{ApiGroup: new("rbac.authorization.k8s.io"), Kind: new("ClusterRole"), Name: new("view")},
	})
}

func newAccount(stack cdktf.TerraformStack, name string, automount *bool) *serviceaccountv1.ServiceAccountV1 {
	return serviceaccountv1.NewServiceAccountV1(stack, new("account-"+name), &serviceaccountv1.ServiceAccountV1Config{
		Metadata: &meta.Metadata{Name: &name}, AutomountServiceAccountToken: automount,
	})
}

func load(t *testing.T, stack cdktf.TerraformStack, namespace string, source manifest.Source) {
	t.Helper()
	set, err := manifest.Load(manifest.Options{Namespace: namespace}, source)
	require.NoError(t, err)
	set.AddTo(stack)
}

func yaml(text string) manifest.Source {
	return manifest.Reader("objects.yaml", strings.NewReader(text))
}

const firstContainer = ".spec.template.spec.container[0].security_context.run_as_non_root"

func TestAnOverrideWinsAndIsFollowed(t *testing.T) {
	stack := synth(t, func(stack cdktf.TerraformStack) {
		newDeployment(stack, "own", nonRootPod(new(true))).AddOverride(new("spec.template.spec.container.0.security_context.run_as_non_root"), false)
		newDeployment(stack, "off", nonRootPod(new(true))).AddOverride(new("spec.template.spec.security_context.run_as_non_root"), false)
		newDeployment(stack, "on", nonRootPod(new(false))).AddOverride(new("spec.template.spec.security_context.run_as_non_root"), true)
		newService(stack, "web", &servicev1.ServiceV1SpecPort{Port: new(80.0)}).AddOverride(new("spec.port.0.port"), 81)
		newBinding(stack, "read", new("shop"))
		stack.AddOverride(new("resource.kubernetes_role_binding_v1.read.metadata.namespace"), "store")
	})
	stack.HasValue(t, "kubernetes_deployment_v1.own"+firstContainer, false)
	stack.LacksValue(t, "kubernetes_deployment_v1.off"+firstContainer)
	stack.HasValue(t, "kubernetes_deployment_v1.on"+firstContainer, true)
	stack.HasValue(t, "kubernetes_service_v1.web.spec.port[0].target_port", "81")
	stack.HasValue(t, "kubernetes_role_binding_v1.read.subject[0].namespace", "store")
}

func TestABlockThatOnlyAnOverrideHasMustSetItsValue(t *testing.T) {
	problem := tftest.SynthFails(t, "override-gap", func(app cdktf.App) {
		newBinding(newStack(app, "main"), "read", new("shop")).AddOverride(new("subject"), []any{object{"kind": "ServiceAccount", "name": "other"}})
	})
	assert.Equal(t, "Subject[1].Namespace", problem.Field)
	assert.ErrorContains(t, &problem, `Set it to "shop" in the override`)
}

func TestRulesReferencesAndHCLSeeTheCorrectedValue(t *testing.T) {
	var seen []bool
	var hcl string
	stack := synth(t, func(stack cdktf.TerraformStack) {
		tf.AddRule(stack, "sees", func(context *podspec.SecurityContext, _ *tf.Report) {
			seen = append(seen, context.RunAsNonRoot != nil && *context.RunAsNonRoot)
		})
		web := newDeployment(stack, "web", nonRootPod(new(true)))
		assert.Nil(t, web.SpecInput().Template.Spec.Container[0].SecurityContext.RunAsNonRoot)
		subject := newBinding(stack, "read", new("shop")).Subject().Get(new(0.0))
		namespacev1.NewNamespaceV1(stack, new("copy"), &namespacev1.NamespaceV1Config{Metadata: &meta.ClusterMetadata{Name: new("copy-" + *subject.Namespace())}})
		hcl = (*stack.ToHclTerraform())["hcl"].(string)
	})
	assert.Equal(t, []bool{true}, seen)
	assert.Equal(t, 2, strings.Count(hcl, "run_as_non_root = true"), hcl)
	stack.Objects().HasValue(t, `Deployment["default/web"].spec.template.spec.containers[0].securityContext.runAsNonRoot`, true)
	stack.Objects().HasCount(t, `Namespace["copy-shop"]`, 1)
}

func TestADeployedJobKeepsItsValueBesideWhatTheProgramIgnores(t *testing.T) {
	newJob := func(stack cdktf.TerraformStack, name string, ignored any) {
		jobv1.NewJobV1(stack, &name, &jobv1.JobV1Config{
			Metadata: &meta.Metadata{Name: &name}, Lifecycle: &cdktf.TerraformResourceLifecycle{IgnoreChanges: ignored},
			Spec: &jobspec.JobSpec{Template: &jobspec.PodTemplate{Metadata: &jobspec.PodMetadata{}, Spec: new(nonRootPod(new(true)))}},
		})
	}
	stack := synth(t, func(stack cdktf.TerraformStack) {
		newJob(stack, "some", []string{"metadata"})
		newJob(stack, "all", "all")
	})
	assert.ElementsMatch(t, []any{"metadata", "spec[0].template[0].spec[0].container[0].security_context[0].run_as_non_root"},
		stack.Value(t, "kubernetes_job_v1.some.lifecycle.ignore_changes"))
	stack.HasValue(t, "kubernetes_job_v1.all.lifecycle.ignore_changes", "all")
}

const podOfAnotherAccount = `{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {serviceAccountName: quiet, containers: [{name: main, image: "app:1"}]}}`

func TestAPodMustChooseIfSynthCannotAskItsAccount(t *testing.T) {
	for name, declare := range map[string]func(stack cdktf.TerraformStack){
		"typed": func(stack cdktf.TerraformStack) {
			newDeployment(stack, "web", podspec.PodSpec{ServiceAccountName: new("quiet")})
		},
		"loaded": func(stack cdktf.TerraformStack) { load(t, stack, "", yaml(podOfAnotherAccount)) },
		"an account that a variable decides": func(stack cdktf.TerraformStack) {
			newAccount(stack, "quiet", tf.Bool(variable(stack, "token", false).Value()))
			newDeployment(stack, "web", podspec.PodSpec{ServiceAccountName: new("quiet")})
		},
	} {
		problem := tftest.SynthFails(t, "account-token", func(app cdktf.App) { declare(newStack(app, "main")) })
		assert.Contains(t, strings.ToLower(problem.Field), "automountserviceaccounttoken", name)
		assert.ErrorContains(t, &problem, "ServiceAccount default/quiet", name)
	}
}

func TestAPodFollowsAnAccountOfAnEarlierStack(t *testing.T) {
	app := tftest.SynthApp(t, func(app cdktf.App) {
		base := newStack(app, "base")
		newAccount(base, "default", new(false))
		newAccount(base, "plain", nil)
		main := newStack(app, "main")
		main.AddDependency(base)
		newDeployment(main, "quiet", podspec.PodSpec{})
		newDeployment(main, "plain", podspec.PodSpec{ServiceAccountName: new("plain")})
		newDeployment(main, "chosen", podspec.PodSpec{ServiceAccountName: new("other"), AutomountServiceAccountToken: new(true)})
	})
	const automount = ".spec.template.spec.automount_service_account_token"
	stack := app.Stack(t, "main")
	stack.HasValue(t, "kubernetes_deployment_v1.quiet"+automount, false)
	stack.LacksValue(t, "kubernetes_deployment_v1.plain"+automount)
	stack.HasValue(t, "kubernetes_deployment_v1.chosen"+automount, true)
}

func TestAManifestOfLiteralsKeepsItsJSON(t *testing.T) {
	stack := synth(t, func(stack cdktf.TerraformStack) {
		shop := namespacev1.NewNamespaceV1(stack, new("shop"), &namespacev1.NamespaceV1Config{Metadata: &meta.ClusterMetadata{Name: new("shop")}})
		untyped.NewManifest(stack, new("order"), &untyped.ManifestConfig{Manifest: object{
			"apiVersion": "shop.example.com/v1", "kind": "Order", "metadata": object{"name": "a", "namespace": shop.Metadata().Name()},
			"spec": object{"serial": 1<<53 + 1, "note": tf.Literal("${HOME}")},
		}})
	})
	stack.LacksValue(t, "kubernetes_manifest.order.object")
}

package tftest_test

import (
	"testing"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/stretchr/testify/assert"

	"github.com/kubesynth/kubesynth/kubernetes/manifest"
	"github.com/kubesynth/kubesynth/kubernetes/meta"
	"github.com/kubesynth/kubesynth/kubernetes/namespacev1"
	"github.com/kubesynth/kubesynth/kubernetes/provider"
	"github.com/kubesynth/kubesynth/kubernetes/secretv1"
	"github.com/kubesynth/kubesynth/tf"
	"github.com/kubesynth/kubesynth/tftest"
)

func declareShop(app cdktf.App) {
	base, stack := cdktf.NewTerraformStack(app, new("base")), cdktf.NewTerraformStack(app, new("shop"))
	provider.NewKubernetesProvider(base, new("kubernetes"), nil)
	provider.NewKubernetesProvider(stack, new("kubernetes"), nil)
	namespace := namespacev1.NewNamespaceV1(base, new("namespace"), &namespacev1.NamespaceV1Config{Metadata: &meta.ClusterMetadata{Name: new("shop")}}).Metadata()
	secretv1.NewSecretV1(stack, new("login"), &secretv1.SecretV1Config{
		Metadata: &meta.Metadata{Name: new(*namespace.Name() + "-login"), Namespace: namespace.Name()},
		Data:     tf.Map(map[string]string{"password": "hunter2"}),
	})
	manifest.NewManifest(stack, new("settings"), &manifest.ManifestConfig{Manifest: map[string]any{
		"apiVersion": "v1", "kind": "ConfigMap", "metadata": map[string]any{"name": "app.settings", "namespace": namespace.Name()},
		"data": map[string]any{"script": tf.Literal("echo ${HOME}"), "owner": namespace.Uid()},
	}})
}

func TestAReferenceMatchesItsLiteral(t *testing.T) {
	stack := tftest.SynthApp(t, declareShop).Stack(t, "shop")
	stack.Has(t, "kubernetes_secret_v1", &secretv1.SecretV1Config{Metadata: &meta.Metadata{Name: new("shop-login"), Namespace: new("shop")}})
	stack.HasValue(t, "kubernetes_manifest.settings.manifest.metadata.namespace", "shop")
	stack.Lacks(t, "kubernetes_secret_v1", map[string]any{"metadata": map[string]any{"namespace": "other"}})

	template := stack.Value(t, "kubernetes_secret_v1.login.metadata.namespace")
	assert.Contains(t, template, "${data.terraform_remote_state.")
	stack.HasValue(t, "kubernetes_secret_v1.login.metadata.namespace", template)
}

func TestObjects(t *testing.T) {
	objects := tftest.SynthApp(t, declareShop).Stack(t, "shop").Objects()
	objects.HasCount(t, "Secret", 1)
	objects.Has(t, `Secret["shop/shop-login"]`, map[string]any{"apiVersion": "v1", "type": "Opaque"})
	objects.HasValue(t, `ConfigMap["shop/app.settings"].data`, map[string]any{"script": tf.Literal("echo ${HOME}"), "owner": "${...}"})
	objects.LacksValue(t, `ConfigMap["shop/app.settings"].immutable`)
	objects.Lacks(t, "Namespace", nil)
}

func TestObjectsShowNoSecret(t *testing.T) {
	objects := tftest.SynthApp(t, declareShop).Stack(t, "shop").Objects()
	objects.HasValue(t, `Secret["shop/shop-login"].stringData.password`, "hunter2")
	for _, assertion := range []func(testing.TB) bool{
		func(t testing.TB) bool { return objects.Has(t, "Secret", map[string]any{"stringData": "other"}) },
		func(t testing.TB) bool {
			return objects.HasValue(t, `Secret["shop/shop-login"].stringData.password`, "other")
		},
	} {
		assert.NotContains(t, failure(t, assertion), "hunter2")
	}
}

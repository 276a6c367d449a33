package rendering

import (
	"testing"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/core/inspect"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/load/stacks"
	"github.com/kubesynth/kubesynth/internal/k8s/model/sent"
	"github.com/kubesynth/kubesynth/internal/testbed"
	"github.com/kubesynth/kubesynth/kubernetes/meta"
	"github.com/kubesynth/kubesynth/kubernetes/namespacev1"
	"github.com/kubesynth/kubesynth/kubernetes/provider"
	"github.com/kubesynth/kubesynth/kubernetes/servicev1"
	"github.com/kubesynth/kubesynth/tf"
)

func TestWhatCdktfSynthesizes(t *testing.T) {
	testbed.Tool(t, "node")
	output := t.TempDir()
	app := cdktf.NewApp(&cdktf.AppConfig{Outdir: &output})
	base, shop := cdktf.NewTerraformStack(app, new("base")), cdktf.NewTerraformStack(app, new("shop"))
	provider.NewKubernetesProvider(base, new("kubernetes"), &provider.KubernetesProviderConfig{})
	provider.NewKubernetesProvider(shop, new("kubernetes"), &provider.KubernetesProviderConfig{})
	namespace := namespacev1.NewNamespaceV1(base, new("namespace"), &namespacev1.NamespaceV1Config{Metadata: &meta.ClusterMetadata{Name: new("shop")}})
	cdktf.NewTerraformVariable(shop, new("ports"), &cdktf.TerraformVariableConfig{})
	config := &servicev1.ServiceV1Config{
		Metadata: &meta.Metadata{Name: new("web-" + *namespace.Metadata().Name()), Namespace: namespace.Metadata().Name()},
		Spec: &servicev1.ServiceV1Spec{Port: []*servicev1.ServiceV1SpecPort{
			{Name: new("http"), Port: new(80.0)},
			tf.Dynamic("${var.ports}", func(tf.Iterator) *servicev1.ServiceV1SpecPort { return &servicev1.ServiceV1SpecPort{Port: new(81.0)} }),
		}},
	}
	servicev1.NewServiceV1(shop, new("web"), config)
	require.NoError(t, tf.Synth(app))

	loaded, err := stacks.Load(stacks.Source{Output: output, AllStacks: true})
	require.NoError(t, err)
	service := loaded.Resources[1]
	body := sent.Body(service.Config()).Data().(object)
	assert.Equal(t, "shop/web", service.Subject)
	assert.Equal(t, object{"name": "web-shop", "namespace": "shop"}, body["metadata"])
	assert.True(t, service.Follows(loaded.Resources[0]))
	assert.Equal(t, []any{object{"name": "http", "port": 80.0, "protocol": "TCP", "targetPort": 80.0}, tree.Unknown{Template: "${var.ports}", Spread: true}},
		body["spec"].(object)["ports"])
	assert.Equal(t, sent.Body(inspect.Alone(tree.Build(config)).Config()).Get("spec").Data(), body["spec"])
}

package manifest_test

import (
	"testing"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/kubernetes/configmapv1"
	"github.com/kubesynth/kubesynth/kubernetes/secretv1"
	"github.com/kubesynth/kubesynth/manifest"
	"github.com/kubesynth/kubesynth/tf"
)

func TestARandomValueWarnsAtSynthUntilItIsEdited(t *testing.T) {
	useHelm(t)
	set, err := manifest.Load(manifest.Options{}, manifest.Helm(chartOf(t, dataOf+"key: x{{ randAlphaNum 20 }}", nil)))
	require.NoError(t, err)
	synth := func() error {
		app, stack := newStack(t)
		tf.FailOnWarnings(app)
		set.AddTo(stack)
		return tf.Synth(app)
	}
	require.ErrorContains(t, synth(), "it.yaml:3 (document 1): main/configmap_default_it")
	require.ErrorContains(t, synth(), "gets another data.key each time")

	config, err := manifest.Lookup[configmapv1.ConfigMapV1Config](set, "ConfigMap", "it")
	require.NoError(t, err)
	(*config.Data)["key"] = new("fixed")
	require.NoError(t, synth())
}

func TestARandomPasswordIsAnErrorUntilThatFieldIsSettled(t *testing.T) {
	useHelm(t)
	const secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: it}\ndata: {a: {{ randAlpha 20 | b64enc }}}\nstringData: {b: {{ randAlpha 20 }}, user: admin}"
	set, err := manifest.Load(manifest.Options{}, manifest.Helm(chartOf(t, secret, nil)))
	require.NoError(t, err)
	config, err := manifest.Lookup[secretv1.SecretV1Config](set, "Secret", "it")
	require.NoError(t, err)
	synth := func() error {
		app, stack := newStack(t)
		set.AddTo(stack)
		return tf.Synth(app)
	}

	(*config.Data)["user"] = new("root")
	err = synth()
	require.ErrorContains(t, err, "gets another data.a each time")
	require.ErrorContains(t, err, "gets another stringData.b each time")

	(*config.Data)["a"] = new("fixed")
	err = synth()
	require.ErrorContains(t, err, "gets another stringData.b each time")
	require.NotContains(t, err.Error(), "data.a")

	for _, other := range []string{"metadata[0].annotations", "binary_data", `data["user"]`} {
		config.Lifecycle = &cdktf.TerraformResourceLifecycle{IgnoreChanges: []string{other}}
		require.ErrorContains(t, synth(), "gets another stringData.b each time", other)
	}
	for _, covering := range []any{[]string{"data"}, []string{`data["b"]`}, &[]*string{new("data.b")}, "all"} {
		config.Lifecycle = &cdktf.TerraformResourceLifecycle{IgnoreChanges: covering}
		require.NoError(t, synth(), covering)
	}
}

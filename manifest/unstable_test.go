package manifest_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/kubernetes/configmapv1"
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

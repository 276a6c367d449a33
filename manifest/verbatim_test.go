package manifest_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubesynth/kubesynth/internal/testbed"
	"github.com/kubesynth/kubesynth/kubernetes/provider"
	"github.com/kubesynth/kubesynth/manifest"
	"github.com/kubesynth/kubesynth/tftest"
)

func TestWhatLooksLikeATokenIsTextInAFile(t *testing.T) {
	testbed.Setenv(t)
	data := map[string]any{
		"string": "${TfToken[TOKEN.0]}", "beside": "\ufeffa\r$${TfToken[TOKEN.99999]} ${HOME}", "list": "#{TfToken[TOKEN.1]}", "map": "&{TfToken[TOKEN.1]}",
		"number": "-8.109562212591386e+298", "base64": "JHtUZlRva2VuW1RPS0VOLjBdfQ==", "__proto__": "-123456789", "value": "String Map Token Value",
	}
	file, err := json.Marshal(map[string]any{"apiVersion": "v1", "kind": "ConfigMap", "metadata": map[string]any{"name": "file"}, "data": data})
	require.NoError(t, err)

	stack := tftest.Synth(t, func(app cdktf.App) {
		stack := cdktf.NewTerraformStack(app, new("main"))
		provider.NewKubernetesProvider(stack, new("kubernetes"), nil)
		tag := cdktf.NewTerraformVariable(stack, new("tag"), &cdktf.TerraformVariableConfig{Default: "1.0"})
		made := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: "made"}, Data: map[string]string{"tag": *tag.StringValue()}}
		set, err := manifest.Load(manifest.Options{}, manifest.Reader("file", strings.NewReader(string(file))), manifest.Objects(made))
		require.NoError(t, err)
		set.AddTo(stack)
	})
	plan := stack.Plan(t, nil)
	require.Equal(t, data, plan.Value(t, "kubernetes_config_map_v1.configmap_default_file.data"))
	plan.HasValue(t, "kubernetes_config_map_v1.configmap_default_made.data.tag", "1.0")
}

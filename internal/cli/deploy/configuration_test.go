package deploy

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/k8s/model/synthesized"
	"github.com/kubesynth/kubesynth/internal/terraform/project"
)

const synthesizedStack = `{
  "//": {"metadata": {}},
  "locals": {"a": "${local.b}", "b": "${kubernetes_job_v1.migrate.id}"},
  "module": {"m": {"name": "${kubernetes_deployment_v1.for_module.id}"}},
  "output": {"o": {"value": "${kubernetes_deployment_v1.web.id}"}},
  "data": {"kubernetes_secret_v1": {"made": {"depends_on": ["kubernetes_job_v1.migrate"]}}},
  "resource": {
    "kubernetes_job_v1": {"migrate": {}},
    "kubernetes_deployment_v1": {
      "web": {"metadata": {"name": "${local.a}"}, "spec": {"revision_history_limit": 9007199254740993}},
      "off": {"wait_for_rollout": false}, "variable": {"wait_for_rollout": "${var.wait}"}, "for_module": {}, "provisioned": {"provisioner": [{}]}
    },
    "kubernetes_persistent_volume_claim_v1": {"plain": {}, "read": {}},
    "kubernetes_service_v1": {"balancer": {"metadata": {"name": "${kubernetes_persistent_volume_claim_v1.read.spec[0].volume_name}"}}},
    "kubernetes_manifest": {
      "rolls": {"manifest": {"apiVersion": "apps/v1", "kind": "DaemonSet"}, "wait": {"rollout": true}},
      "custom": {"manifest": {"apiVersion": "example.com/v1", "kind": "DaemonSet"}, "wait": {"rollout": true}}
    },
    "terraform_data": {"kubesynth_cluster_1": {"input": "${kubernetes_deployment_v1.web.id}"}}
  }
}`

func TestWhichWaitsADeployTakesOver(t *testing.T) {
	c := &configuration{text: []byte(synthesizedStack)}
	s := c.rewrite(edits{})
	assert.Equal(t, []string{"kubernetes_deployment_v1.web", "kubernetes_job_v1.migrate", "kubernetes_manifest.rolls", "kubernetes_persistent_volume_claim_v1.plain"},
		slices.Sorted(maps.Keys(s.takenOver)))
	assert.Contains(t, string(s.text), "9007199254740993")

	var blocks body
	require.NoError(t, json.Unmarshal(s.text, &blocks))
	gates := object(synthesized.Dig(blocks, "data", gateType))
	require.Len(t, gates, 1, "neither a guard nor an output waits for one")
	gate := "data." + gateType + "." + slices.Collect(maps.Keys(gates))[0]
	assert.Equal(t, []any{gate}, synthesized.Dig(blocks, "resource", "kubernetes_deployment_v1", "web", "depends_on"))
	assert.Equal(t, []any{"kubernetes_job_v1.migrate", gate}, synthesized.Dig(blocks, "data", "kubernetes_secret_v1", "made", "depends_on"))

	assert.Equal(t, s.text, c.rewrite(edits{}).text)
	assert.Empty(t, c.rewrite(edits{keepWaits: true}).takenOver)
}

func TestAKilledDeployLosesNoStack(t *testing.T) {
	file, own := filepath.Join(t.TempDir(), "cdk.tf.json"), []byte(synthesizedStack)
	require.NoError(t, os.WriteFile(file, own, 0o600))
	read := func() []byte {
		text, err := os.ReadFile(file)
		require.NoError(t, err)
		return text
	}
	var left []byte
	require.NoError(t, project.StandIn(file, own, (&configuration{text: own}).rewrite(edits{}).text, func() error {
		left = read()
		return nil
	}))
	assert.Equal(t, own, read())
	assert.True(t, json.Valid(left))

	require.NoError(t, os.WriteFile(file, left, 0o600))
	require.NoError(t, project.Restore(file))
	assert.Equal(t, own, read())
	info, err := os.Stat(file)
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o600), info.Mode())
}

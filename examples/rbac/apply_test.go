package main

import (
	"encoding/json"
	"path/filepath"
	"testing"
	"time"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/testbed"
	"github.com/kubesynth/kubesynth/tf"
)

func TestTheClusterHoldsTheRoles(t *testing.T) {
	cluster := testbed.StartCluster(t)
	outdir := t.TempDir()
	require.NoError(t, tf.Run(&cdktf.AppConfig{Outdir: &outdir}, declareDefaultRoles))
	workspace := testbed.OpenWorkspace(t, testbed.Terraform, filepath.Join(outdir, "stacks", "rbac"))
	workspace.Connect(cluster)
	workspace.Init("-backend-config=path=" + filepath.Join(outdir, "terraform.tfstate"))
	workspace.Apply()

	stored := func(name string) (role object) {
		cluster.Get(t, "/apis/rbac.authorization.k8s.io/v1/clusterroles/"+name, &role)
		return role
	}
	encoded, err := json.Marshal(defaultRoles)
	require.NoError(t, err)
	var manifests map[string]object
	require.NoError(t, json.Unmarshal(encoded, &manifests))

	var allRules []any
	for key, manifest := range manifests {
		metadata := manifest["metadata"].(object)
		role := stored(metadata["name"].(string))
		assert.Subset(t, role["metadata"], metadata, key)
		assert.Equal(t, manifest["aggregationRule"], role["aggregationRule"], key)
		if rules, ok := manifest["rules"].([]any); ok {
			assert.Equal(t, rules, role["rules"], key)
			allRules = append(allRules, rules...)
		}
	}

	// The controller manager fills the aggregated role in its own time.
	var gathered []any
	for deadline := time.Now().Add(2 * time.Minute); len(gathered) < len(allRules) && time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		gathered, _ = stored("monitoring")["rules"].([]any)
	}
	assert.ElementsMatch(t, allRules, gathered)
	assert.Empty(t, testbed.Changes(workspace.Plan()))
}

package testbed_test

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/testbed"
)

func configMap(name string) string {
	return "resource \"kubernetes_config_map_v1\" \"it\" {\n  metadata {\n    name = \"" + name + "\"\n  }\n}\n"
}

func TestEnginesManageObjectsInTheCluster(t *testing.T) {
	cluster := testbed.StartCluster(t)
	assert.NotContains(t, admittedPod(t, cluster), "kube-api-access")
	for _, engine := range []testbed.Engine{testbed.Terraform, testbed.OpenTofu} {
		t.Run(string(engine), func(t *testing.T) {
			name := string(engine)
			path := "/api/v1/namespaces/default/configmaps/" + name
			workspace := testbed.NewWorkspace(t, engine)
			workspace.Connect(cluster)
			workspace.Require(testbed.Kubernetes)
			workspace.Write("main.tf", configMap(name))
			workspace.Init()
			assert.Equal(t, []string{"create kubernetes_config_map_v1.it"}, testbed.Changes(workspace.Plan()))

			workspace.Apply()
			var object struct{ Kind string }
			cluster.Get(t, path, &object)
			assert.Equal(t, "ConfigMap", object.Kind)
			assert.Contains(t, cluster.Kubectl(t, "get", "configmaps"), name)

			workspace.Destroy()
			status, _ := cluster.Do(t, http.MethodGet, path, nil)
			assert.Equal(t, http.StatusNotFound, status)
		})
	}
}

func admittedPod(t *testing.T, cluster *testbed.Cluster) string {
	t.Helper()
	status, body := cluster.Post(t, "/api/v1/namespaces/default/pods?dryRun=All",
		json.RawMessage(`{"metadata": {"name": "p"}, "spec": {"containers": [{"name": "c", "image": "i"}]}}`))
	require.Equal(t, http.StatusCreated, status, string(body))
	return string(body)
}

func TestServiceAccountAdmissionCanBeLeftOn(t *testing.T) {
	cluster := testbed.StartClusterWith(t, testbed.Flags{AdmitServiceAccounts: true})
	assert.Contains(t, admittedPod(t, cluster), "kube-api-access")
}

func TestWorkspaceWithoutCluster(t *testing.T) {
	workspace := testbed.NewWorkspace(t, testbed.Terraform)
	workspace.Require(testbed.Kubernetes)
	workspace.Write("main.tf", configMap("Not_A_Name"))
	workspace.Init()

	installed, err := filepath.Glob(filepath.Join(workspace.Dir, ".terraform/providers/*/*/*/*/*_*"))
	require.NoError(t, err)
	require.NotEmpty(t, installed)
	_, err = os.Readlink(installed[0])
	require.NoError(t, err, "the provider is linked, not copied")

	diagnostics := workspace.Diagnostics()
	require.Len(t, diagnostics, 1)
	assert.Contains(t, diagnostics[0].Summary, "RFC 1123")

	workspace.Write("main.tf", configMap("fine"))
	_, err = workspace.Try("apply", "-auto-approve")
	assert.ErrorContains(t, err, "this test has no cluster")
}

func TestSchemaIsThatOfThePinnedVersion(t *testing.T) {
	assert.Len(t, testbed.Schema(t, testbed.Kubernetes).ResourceSchemas, 81)
}

package check_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/testbed"
)

// testFewRights expects an error from check exactly where the same user's apply fails.
func testFewRights(t *testing.T, cluster *testbed.Cluster) {
	definition := defineThings(t, cluster)
	cluster.Kubectl(t, "apply", "-f", testbed.Root(t, "internal/cli/check/testdata/rights.yaml"))
	kubeconfig := cluster.KubeconfigFor(t, strings.TrimSpace(cluster.Kubectl(t, "create", "token", "few")))
	testbed.Setenv(t)
	t.Setenv("KUBE_CONFIG_PATH", kubeconfig)
	edits := read(t, "rights.txt")
	workspace := testbed.NewWorkspace(t, testbed.Terraform)
	workspace.Env = append(workspace.Env, "KUBE_CONFIG_PATH="+kubeconfig)
	workspace.Require(testbed.Kubernetes)
	workspace.Write("main.tf", side(edits, "-"))
	workspace.Init()
	workspace.Apply()
	_, err := workspace.Try("apply", "-auto-approve", "-var=name=renamed", "-target=kubernetes_config_map_v1.deposed")
	require.ErrorContains(t, err, "cannot delete")
	cluster.Kubectl(t, "patch", "thing", "stopped", "--subresource=status", "--type=merge", "-p", `{"status": {"phase": "Stopped"}}`)

	workspace.Write("main.tf", side(edits, "+"))
	offline := plan(workspace)
	online := offline
	offline.CRDs, online.Server = []string{definition}, true
	assert.Equal(t, map[string]string{"kubernetes_config_map_v1.deposed": "already-exists"}, rulesIn(findings(t, offline)), "the status is unknown")
	found := findings(t, online)
	assert.Equal(t, wantedIn(edits), rulesIn(found), "%v", found)
	got := run(t, online)
	assert.NotContains(t, got.stderr, "no dry run")
	assert.Contains(t, got.stdout, "\nCSIDriver rights\n  ~ metadata.labels.v: \"1\" -> \"2\"\n\n")

	failed := apply(workspace)
	assert.ElementsMatch(t, slices.Collect(maps.Keys(found)), slices.Collect(maps.Keys(failed)), "%v", failed)
	assert.Contains(t, failed["kubernetes_config_map_v1.deposed"], "already exists")
}

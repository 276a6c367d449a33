package guards

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/cli/check"
	"github.com/kubesynth/kubesynth/internal/k8s/guard"
	"github.com/kubesynth/kubesynth/internal/k8s/load/stacks"
	"github.com/kubesynth/kubesynth/internal/testbed"
)

func TestUnderTheCommands(t *testing.T) {
	cluster := testbed.StartCluster(t)
	project := testbed.NewProject(t, "cdktf", "testdata/app", cluster)
	uid := func() string {
		return cluster.Kubectl(t, "get", "pvc/files", "--namespace=shop", "--ignore-not-found", "--output=jsonpath={.metadata.uid}{.metadata.deletionTimestamp}")
	}
	project.Env = []string{"SIZE=2Gi"}
	project.Deploy()
	before := uid()

	project.Env = []string{"SIZE=1Gi"}
	_, err := project.Try("deploy")
	require.ErrorContains(t, err, "kube.AllowDataLoss")
	assert.Equal(t, before, uid())

	testbed.Setenv(t)
	t.Setenv("KUBE_CONFIG_PATH", cluster.Kubeconfig)
	const claim = "kubernetes_persistent_volume_claim_v1.persistentvolumeclaim_shop_files"
	allowance, err := check.ParseAllowance("data-guard")
	require.NoError(t, err)
	report := func() string {
		var stdout strings.Builder
		options := check.Options{Source: stacks.Source{Output: filepath.Join(project.Dir, "cdktf.out")}, Allow: []check.Allowance{allowance}}
		require.ErrorContains(t, check.Run(t.Context(), options, &stdout, &stdout), "the stack's guards have stopped the plan")
		assert.NoFileExists(t, filepath.Join(project.Stack("main").Dir, "kubesynth.tfplan"))
		return stdout.String()
	}
	assert.Equal(t, `OBJECT                            CHANGE                ADDRESS
PersistentVolumeClaim shop/files  replaced, loses data  `+claim+`

PersistentVolumeClaim shop/files
  ~ spec.resources.requests.storage: "2Gi" -> "1Gi"

error: `+claim+` [data-guard]
  PersistentVolumeClaim shop/files is replaced because of a change to spec.resources.requests, which deletes the hold on its volume, whose data goes too unless the reclaim policy is Retain.
  `+claim+` holds data, and would be deleted or made anew. To let the data go, pass this address to kube.AllowDataLoss. If it was deleted by hand, deploy once with KUBESYNTH_ACCEPT_CLUSTER set to the stack's name.

1 error, 0 warnings.
`, report())

	project.Env = nil
	_, err = project.Try("destroy")
	require.ErrorContains(t, err, guard.DestroyVariable)
	assert.Equal(t, before, uid())
	t.Run("OpenTofu", func(t *testing.T) {
		t.Setenv("TERRAFORM_BINARY_NAME", string(testbed.OpenTofu))
		assert.Contains(t, report(), "[data-guard]\n  PersistentVolumeClaim shop/files is deleted")
		require.NoError(t, os.Remove(filepath.Join(project.Stack("main").Dir, ".terraform.lock.hcl")))
	})

	t.Setenv("KUBE_CONFIG_PATH", testbed.StartCluster(t).Kubeconfig)
	assert.Equal(t, "\nerror: provider.kubernetes [cluster-guard]\n  "+guard.OtherCluster+"\n\n1 error, 0 warnings.\n", report())

	project.Env = []string{guard.DestroyVariable + "=main"}
	project.Destroy()
	assert.Empty(t, uid())
}

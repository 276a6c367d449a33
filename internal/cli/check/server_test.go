package check_test

import (
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/cli/check"
	"github.com/kubesynth/kubesynth/internal/testbed"
)

// testServer also has OpenTofu make the plans.
func testServer(t *testing.T, cluster *testbed.Cluster) {
	// The environment now points at a server that is no cluster, so only the provider's block leads to this one.
	testbed.Setenv(t)
	cluster.Kubectl(t, "apply", "-f", testbed.Root(t, "internal/cli/check/testdata/guards.yaml"))
	edits := read(t, "server.txt")
	workspace := testbed.NewWorkspace(t, testbed.OpenTofu)
	workspace.Env = append(workspace.Env, "TF_VAR_kubeconfig="+strings.TrimSuffix(cluster.Kubeconfig, "config"))
	workspace.Require(testbed.Kubernetes)
	workspace.Write("main.tf", side(edits, "-"))
	workspace.Init()
	workspace.Apply()
	require.Eventually(t, func() bool {
		_, quota := cluster.Do(t, http.MethodGet, "/api/v1/namespaces/guarded/resourcequotas/none", nil)
		status, _ := cluster.Post(t, "/api/v1/namespaces/guarded/secrets?dryRun=All",
			map[string]any{"metadata": map[string]any{"name": "a"}, "stringData": map[string]any{"password": "a"}})
		return status != http.StatusCreated && strings.Contains(string(quota), `"used"`)
	}, time.Minute, 100*time.Millisecond)

	workspace.Write("main.tf", side(edits, "+"))
	options := plan(workspace)
	options.Server = true
	before := objects(t, cluster)
	found := findings(t, options)
	require.Equal(t, wantedIn(edits), rulesIn(found), "%v", found)
	assert.Contains(t, found["kubernetes_secret_v1.quoted"][0].Message, "it has the password (sensitive)")
	assert.Contains(t, found["kubernetes_service_v1.over_quota"][0].Message, "exceeded quota")
	assert.Contains(t, found["kubernetes_deployment_v1.privileged"][0].Message, "would violate PodSecurity")
	assert.Equal(t, "notice: the dry run for the provider kubernetes goes to "+cluster.URL+`
notice: kubernetes_pod_v1.urgent: no dry run, since it needs an object that the plan creates
notice: kubernetes_config_map_v1.unknown: no dry run, since some values are known only after the apply, or are write-only
notice: kubernetes_config_map_v1.in_new: no dry run, since the plan creates the namespace
`, run(t, options).stderr)
	after := objects(t, cluster)
	for _, name := range []string{"Deployment privileged", "Service replaced", "Namespace new"} {
		assert.Equal(t, before[name], after[name], "a dry run changes nothing")
	}

	text, err := os.ReadFile(options.Source.Plan)
	require.NoError(t, err)
	workspace.Write("plan.json", regexp.MustCompile(`"uid":"\w`).ReplaceAllString(string(text), `"uid":"x`))
	assert.ErrorContains(t, run(t, options).err, "it is another cluster")
	require.NoError(t, os.Remove(filepath.Join(workspace.Dir, "main.tf")))
	assert.ErrorContains(t, run(t, options).err, "cannot tell which cluster the provider kubernetes points at: its config_path is an expression")
}

func testStack(t *testing.T, cluster *testbed.Cluster) {
	testbed.Setenv(t)
	t.Chdir(t.TempDir())
	testbed.WriteFile(t, "cdktf.out/manifest.json", `{"stacks": {"shop": {"workingDirectory": "stacks/my shop"}}}`)
	testbed.WriteFile(t, "cdktf.out/stacks/my shop/cdk.tf.json", `{
		"terraform": {"required_providers": {"kubernetes": {"source": "hashicorp/kubernetes", "version": "`+testbed.Kubernetes.Version+`"}}},
		"provider": {"kubernetes": [{"config_path": "${var.kubeconfig}"}]},
		"variable": {"kubeconfig": {}, "name": {}, "owner": {}, "number": {"default": "1"}},
		"locals": {"number": "${tonumber(var.number)}"},
		"resource": {"kubernetes_secret_v1": {"it": {
			"metadata": {"name": "${var.name}-of-${var.owner}"}, "data": {"password": "planted-marker"}
		}}}
	}`)
	testbed.WriteFile(t, "my.tfvars", "\ufeffowner = \"shop\"\r\n")
	t.Setenv("TF_VAR_kubeconfig", cluster.Kubeconfig)
	options := check.Options{Stacks: []string{"shop"}, Vars: []string{"name=secret"}, VarFiles: []string{"my.tfvars"}, Server: true}

	got := run(t, options)
	require.NoError(t, got.err)
	assert.Equal(t, `OBJECT                         CHANGE   ADDRESS
Secret default/secret-of-shop  created  kubernetes_secret_v1.it

0 errors, 0 warnings.

The plan is kept. To apply exactly that, run:
  terraform '-chdir=cdktf.out/stacks/my shop' apply kubesynth.tfplan
`, got.stdout)
	assert.NotContains(t, objects(t, cluster), "Secret secret-of-shop")
	assert.NoFileExists(t, "cdktf.out/stacks/my shop/terraform.tfstate")
	testbed.Run(t, testbed.Command(t, ".", "terraform", "-chdir=cdktf.out/stacks/my shop", "apply", "kubesynth.tfplan"))
	assert.Contains(t, objects(t, cluster), "Secret secret-of-shop")

	// Terraform's message quotes the value.
	options.Vars = []string{"name=secret", "number=planted-marker"}
	assert.ErrorContains(t, run(t, options).err, "terraform could not plan the stack:\nError: ")
	assert.NoFileExists(t, "cdktf.out/stacks/my shop/kubesynth.tfplan")
}

// testFailedRollout relies on a cluster in which no pod starts.
func testFailedRollout(t *testing.T, cluster *testbed.Cluster) {
	workspace := newWorkspace(t, cluster)
	workspace.Require(testbed.Kubernetes)
	workspace.Write("main.tf.json", `{"resource": {"kubernetes_deployment_v1": {"slow": {
		"timeouts": {"create": "1s"}, "metadata": {"name": "slow"}, "spec": {"selector": {"match_labels": {"a": "b"}},
		"template": {"metadata": {"labels": {"a": "b"}}, "spec": {"container": {"name": "app", "image": "app:1"}}}}
	}}}}`)
	workspace.Init()
	_, err := workspace.Try("apply", "-auto-approve")
	require.ErrorContains(t, err, "rollout")
	assert.ErrorIs(t, run(t, asStack(t, workspace, cluster.Kubeconfig)).err, check.ErrBrokenState)
}

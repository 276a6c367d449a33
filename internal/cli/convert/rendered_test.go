package convert_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"net/http"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/kubesynth/kubesynth/internal/cli/convert"
	"github.com/kubesynth/kubesynth/internal/testbed"
	"github.com/kubesynth/kubesynth/kubernetes/provider"
	"github.com/kubesynth/kubesynth/manifest"
	"github.com/kubesynth/kubesynth/tf"
)

var overlays = flag.Bool("overlays", false, "also apply the public Kustomize overlays")

// TestAgainstHelmAndKustomize gives the same input to those tools on one cluster, and to Terraform on another.
func TestAgainstHelmAndKustomize(t *testing.T) {
	testbed.Long(t)
	testbed.Tool(t, "helm")
	testbed.Setenv(t)
	byTool, byTerraform := testbed.StartCluster(t), testbed.StartCluster(t)

	t.Run("a chart", func(t *testing.T) { testChart(t, byTool, byTerraform) })
	t.Run("a generated ConfigMap outlives its use", func(t *testing.T) { testAGeneratedConfigMapOutlivesItsUse(t, byTerraform) })
	t.Run("nulls", func(t *testing.T) {
		byTool.Kubectl(t, "apply", "-f", "testdata/nulls.yaml")
		set := loadFrom(t, manifest.Files("testdata/nulls.yaml"))
		workspaceOf(t, byTerraform, set).Apply()
		assertSameObjects(t, fetch(t, byTool, set), fetch(t, byTerraform, set))
	})
	t.Run("what others write", func(t *testing.T) { testWhatOthersWrite(t, byTerraform) })
	t.Run("the public overlays", func(t *testing.T) { testOverlays(t, byTool, byTerraform) })
}

func loadFrom(t *testing.T, source manifest.Source) *manifest.Set {
	t.Helper()
	set, err := manifest.Load(manifest.Options{}, source)
	require.NoError(t, err)
	return set
}

func assertSameObjects(t *testing.T, want, got []object) {
	t.Helper()
	for i := range want {
		assert.Empty(t, differences(want[i], got[i], want), "%s %s", want[i]["kind"], valueAt(want[i], "metadata", "name"))
	}
}

func testOverlays(t *testing.T, byKubectl, byTerraform *testbed.Cluster) {
	if !*overlays {
		t.Skip("make verify-overlays runs this")
	}
	dirs, err := filepath.Glob(filepath.Join(testbed.Shared(t, "kustomize"), "*", "overlays", "*"))
	require.NoError(t, err)
	require.NotEmpty(t, dirs)
	for _, overlay := range dirs {
		t.Run(filepath.Base(overlay), func(t *testing.T) {
			set, err := manifest.Load(manifest.Options{}, manifest.Kustomize(overlay))
			if err != nil {
				_, refusal := testbed.Try(command(t, byKubectl, "kubectl", "apply", "--dry-run=server", "-k", overlay))
				assert.ErrorContains(t, err, "current clusters do not serve")
				assert.ErrorContains(t, refusal, "no matches for kind")
				return
			}
			applied := byKubectl.Kubectl(t, "apply", "-k", overlay)
			workspace := workspaceOf(t, byTerraform, set)
			workspace.Apply()
			assert.Len(t, set.Objects, strings.Count(applied, " created\n"))
			assertSameObjects(t, fetch(t, byKubectl, set), fetch(t, byTerraform, set))
			byKubectl.Kubectl(t, "delete", "-k", overlay)
			byTerraform.Kubectl(t, "delete", "-k", overlay)
		})
	}
}

// finishJobs stands in for a kubelet, on which each pod of a Job succeeds. The result returns the
// Jobs that have run since its last call, each with the images of the namespace's Deployments as it ended.
func finishJobs(t *testing.T, cluster *testbed.Cluster, namespace string) (ran func() []string) {
	var lock sync.Mutex
	var finished []string
	list := func(path string, into any) {
		_, body, _ := cluster.TryDo(http.MethodGet, fmt.Sprintf(path, namespace), nil)
		_ = json.Unmarshal(body, into) // The next round tries again.
	}
	finish := func() {
		lock.Lock()
		defer lock.Unlock()
		var pods corev1.PodList
		list("/api/v1/namespaces/%s/pods?labelSelector=job-name&fieldSelector=status.phase=Pending", &pods)
		for _, pod := range pods.Items {
			var deployments appsv1.DeploymentList
			list("/apis/apps/v1/namespaces/%s/deployments", &deployments)
			entry := pod.Labels["job-name"]
			for _, deployment := range deployments.Items {
				entry += " beside " + deployment.Spec.Template.Spec.Containers[0].Image
			}
			pod.Status.Phase = corev1.PodSucceeded
			body, _ := json.Marshal(pod)
			if status, _, _ := cluster.TryDo(http.MethodPut, "/api/v1/namespaces/"+namespace+"/pods/"+pod.Name+"/status", body); status == http.StatusOK {
				finished = append(finished, entry)
			}
		}
	}
	var running sync.WaitGroup
	t.Cleanup(running.Wait)
	running.Go(func() {
		for ; t.Context().Err() == nil; time.Sleep(500 * time.Millisecond) {
			finish()
		}
	})
	return func() (jobs []string) {
		lock.Lock()
		defer lock.Unlock()
		jobs, finished = finished, nil
		return jobs
	}
}

func command(t *testing.T, cluster *testbed.Cluster, tool string, args ...string) *exec.Cmd {
	cmd := testbed.Command(t, "", tool, args...)
	cmd.Env = append(cmd.Env, cluster.Env()...)
	return cmd
}

// assertSameAsHelm compares all objects but the hooks, without the marks by which Helm knows its own.
func assertSameAsHelm(t *testing.T, byHelm, byTerraform *testbed.Cluster, set *manifest.Set) {
	t.Helper()
	set = &manifest.Set{Objects: slices.DeleteFunc(slices.Clone(set.Objects), func(o *manifest.Object) bool {
		return strings.Contains(o.Config.ToHcl(), `"helm.sh/hook"`)
	})}
	want, got := fetch(t, byHelm, set), fetch(t, byTerraform, set)
	for _, live := range slices.Concat(want, got) {
		metadata := live["metadata"].(object)
		for field, keys := range map[string][]string{"labels": {"app.kubernetes.io/managed-by"}, "annotations": {"meta.helm.sh/release-name", "meta.helm.sh/release-namespace"}} {
			entries, _ := metadata[field].(object)
			if maps.DeleteFunc(entries, func(key string, _ any) bool { return slices.Contains(keys, key) }); len(entries) == 0 {
				delete(metadata, field)
			}
		}
	}
	assertSameObjects(t, want, got)
}

// testChart gives Helm plain values, and Terraform the same as variables.
func testChart(t *testing.T, byHelm, byTerraform *testbed.Cluster) {
	chart, dir := testbed.Root(t, "internal", "k8s", "load", "helm", "testdata", "shop"), t.TempDir()
	synthesize := func(extra map[string]any) *manifest.Set {
		var set *manifest.Set
		require.NoError(t, tf.Run(&cdktf.AppConfig{Outdir: &dir}, func(app cdktf.App) {
			newStack := func(id string) cdktf.TerraformStack {
				stack := cdktf.NewTerraformStack(app, &id)
				cdktf.NewLocalBackend(stack, &cdktf.LocalBackendConfig{Path: new(filepath.Join(dir, id+".tfstate"))})
				provider.NewKubernetesProvider(stack, new("kubernetes"), nil)
				return stack
			}
			stack := newStack("shop")
			variable := func(name string) cdktf.TerraformVariable {
				return cdktf.NewTerraformVariable(stack, &name, &cdktf.TerraformVariableConfig{})
			}
			values := map[string]any{
				"replicas": variable("replicas").NumberValue(), "port": variable("port").NumberValue(), "tag": variable("tag").StringValue(),
				"memory": variable("memory").Value(), "password": "pre-" + *variable("password").StringValue(),
			}
			if maps.Copy(values, extra); extra["password"] == "" {
				tf.DisableRules(stack, "unstable-chart") // It refuses the random password that the chart then makes.
			}
			set = loadFrom(t, manifest.Helm(manifest.Chart{Ref: chart, Release: "web", Namespace: *variable("namespace").StringValue(), Values: values}))
			set.AddDefinitionsTo(newStack("definitions"), stack)
			set.AddTo(stack)
		}))
		for _, o := range set.Objects {
			o.Namespace = "shop"
		}
		return set
	}
	open := func(stack string) *testbed.Workspace {
		workspace := testbed.OpenWorkspace(t, testbed.Terraform, filepath.Join(dir, "stacks", stack))
		workspace.Connect(byTerraform)
		workspace.Init()
		return workspace
	}
	byTerraform.Kubectl(t, "create", "namespace", "shop")
	ranForHelm, ranForTerraform := finishJobs(t, byHelm, "shop"), finishJobs(t, byTerraform, "shop")

	set := synthesize(nil)
	open("definitions").Apply()
	shop := open("shop")
	shop.Write("terraform.tfvars", "namespace = \"shop\"\nreplicas = 2\nport = 80\ntag = \"2.0\"\nmemory = \"1Gi\"\npassword = \"a: #b\"\n")
	install := func(tag string, wantJobs ...string) {
		testbed.Run(t, command(t, byHelm, "helm", "upgrade", "--install", "web", chart, "--namespace=shop", "--create-namespace",
			"--set=replicas=2,port=80,memory=1Gi,password=pre-a: #b", "--set-string=tag="+tag))
		shop.Apply()
		assert.Equal(t, wantJobs, ranForHelm())
		assert.Equal(t, wantJobs, ranForTerraform())
		assertSameAsHelm(t, byHelm, byTerraform, set)
	}
	install("2.0", "migrate", "seed beside example.com/shop:2.0")
	synthesize(nil)
	assertNoChanges(t, shop)

	set = synthesize(map[string]any{"tag": "3.0"})
	install("3.0")

	set = synthesize(map[string]any{"tag": "3.0", "password": ""})
	assert.Equal(t, []string{"update kubernetes_secret_v1." + set.Objects[slices.IndexFunc(set.Objects, func(o *manifest.Object) bool {
		return o.Kind == "Secret" && o.Name == "web"
	})].ID}, testbed.Changes(shop.Plan()), "only what the rule names")
	t.Setenv("KUBESYNTH_DESTROY", "shop") // The chart has Helm keep its Order.
	synthesize(nil)
	shop.Destroy()
	assert.Empty(t, ranForTerraform())
}

func TestAnInputOfOnlyLeftOutHooksConverts(t *testing.T) {
	const hook = "{apiVersion: v1, kind: ConfigMap, metadata: {name: it, annotations: {helm.sh/hook: pre-delete}}}"
	for format, absent := range map[string]string{"json": `"resource"`, "hcl": "resource", "go": "jsii"} {
		var stdout, stderr bytes.Buffer
		require.NoError(t, convert.Run([]string{"-"}, convert.Options{Format: format, Package: "shop"}, strings.NewReader(hook), &stdout, &stderr))
		assert.NotContains(t, stdout.String(), absent)
		assert.Contains(t, stderr.String(), "notice: stdin:1 (document 1): ConfigMap it: left out")
	}
}

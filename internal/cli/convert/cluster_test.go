package convert_test

import (
	"bytes"
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubesynth/kubesynth/internal/cli/convert"
	"github.com/kubesynth/kubesynth/internal/testbed"
	"github.com/kubesynth/kubesynth/manifest"
)

// blocksPods is a webhook among the public manifests that turns away every change to a Pod.
const blocksPods = "pod-security-webhook.kubernetes.io"

// TestAgainstKubectl gives the same files to kubectl on one cluster and to Terraform on another.
func TestAgainstKubectl(t *testing.T) {
	asInRealClusters := testbed.Flags{AdmitServiceAccounts: true}
	byKubectl, byTerraform := testbed.StartClusterWith(t, asInRealClusters), testbed.StartClusterWith(t, asInRealClusters)
	samples := corpus(t)
	set := load(t, manifest.Options{}, samples...)
	prepare(t, set, byKubectl, byTerraform)
	applyWithKubectl(t, byKubectl, samples)

	// Once they exist, webhooks that nothing serves turn away other objects.
	others := slices.DeleteFunc(slices.Clone(set.Objects), isWebhook)
	for _, o := range set.Objects {
		if isWebhook(o) {
			o.DependsOn = others
		}
	}
	workspace := workspaceOf(t, byTerraform, set)
	workspace.Apply()

	t.Run("the second plan, from HCL, is empty", func(t *testing.T) {
		require.NoError(t, os.Remove(filepath.Join(workspace.Dir, "main.tf.json")))
		workspace.Write("main.tf", string(convert.HCL(set)))
		assertNoChanges(t, workspace)
	})

	t.Run("the objects are equal", func(t *testing.T) {
		var found []string
		// Controllers are still writing to both clusters.
		for range 20 {
			found = nil
			want, got := fetch(t, byKubectl, set), fetch(t, byTerraform, set)
			for i, o := range set.Objects {
				for _, difference := range differences(want[i], got[i], want) {
					found = append(found, o.String()+": "+difference)
				}
			}
			if found == nil {
				break
			}
			time.Sleep(time.Second)
		}
		assert.Empty(t, strings.Join(found, "\n"))
		t.Logf("compared %d objects, %d of them typed", len(set.Objects), countTyped(set))
	})

	t.Run("what kubectl get prints is adopted", func(t *testing.T) {
		testbed.Long(t)
		testAdoption(t, byKubectl, set)
	})
}

// needsManifestToImport lists the kinds that their own resources cannot adopt.
var needsManifestToImport = []string{"CronJob", "EndpointSlice", "Job", "Pod", "ReplicationController"}

func testAdoption(t *testing.T, cluster *testbed.Cluster, original *manifest.Set) {
	cluster.Kubectl(t, "delete", "--ignore-not-found", "validatingwebhookconfiguration", blocksPods)
	original = &manifest.Set{Objects: slices.DeleteFunc(slices.Clone(original.Objects), func(o *manifest.Object) bool { return o.Name == blocksPods })}
	before := fetch(t, cluster, original)
	list, err := json.Marshal(map[string]any{"apiVersion": "v1", "kind": "List", "items": before})
	require.NoError(t, err)
	export := func(options manifest.Options) *manifest.Set {
		set, err := manifest.Load(options, manifest.Reader("kubectl get", bytes.NewReader(list)))
		require.NoError(t, err)
		require.Empty(t, errorsOf(set))
		return set
	}
	assert.Equal(t, countTyped(original), countTyped(export(manifest.Options{})), "what the server adds needs no kubernetes_manifest")

	adopting := export(manifest.Options{Import: true})
	for _, o := range adopting.Objects {
		if slices.Contains(needsManifestToImport, o.Kind) {
			assert.Equal(t, "kubernetes_manifest", o.Type, o.String())
		}
	}
	workspace := workspaceOf(t, cluster, adopting)
	workspace.Apply()
	for i, after := range fetch(t, cluster, original) {
		assert.Equal(t, valueAt(before[i], "metadata", "uid"), valueAt(after, "metadata", "uid"), "%s was replaced", original.Objects[i])
	}
	assertNoChanges(t, workspace)
}

// TestRequests covers the two kinds of which no object stays in a cluster.
func TestRequests(t *testing.T) {
	workspace := workspaceOf(t, nil, load(t, manifest.Options{Strict: true}, sample{path: fixture(t, "requests.yaml")}))
	assert.ElementsMatch(t, []string{
		"create kubernetes_certificate_signing_request_v1.certificatesigningrequest_robot",
		"create kubernetes_service_account_v1.serviceaccount_default_robot",
		"create kubernetes_token_request_v1.tokenrequest_default_robot",
	}, testbed.Changes(workspace.Plan()))
}

func isWebhook(o *manifest.Object) bool { return strings.HasSuffix(o.Kind, "WebhookConfiguration") }

// prepare creates what the samples need but do not hold.
func prepare(t *testing.T, set *manifest.Set, clusters ...*testbed.Cluster) {
	for _, cluster := range clusters {
		cluster.Kubectl(t, "apply", "-f", fixture(t, "crd.yaml"))
		cluster.AwaitDefinitions(t)
		for _, o := range set.Objects {
			if _, err := set.Find("Namespace", o.Namespace); err != nil && o.Namespace != "" {
				cluster.Post(t, "/api/v1/namespaces", map[string]any{"metadata": map[string]any{"name": o.Namespace}})
			}
		}
		for _, o := range set.Objects {
			if o.Kind == "Pod" {
				awaitDefaultAccount(t, cluster, o.Namespace)
			}
		}
	}
}

func awaitDefaultAccount(t *testing.T, cluster *testbed.Cluster, namespace string) {
	for deadline := time.Now().Add(2 * time.Minute); time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		if status, _ := cluster.Do(t, http.MethodGet, "/api/v1/namespaces/"+namespace+"/serviceaccounts/default", nil); status == http.StatusOK {
			return
		}
	}
	t.Fatalf("namespace %s got no default ServiceAccount", namespace)
}

func applyWithKubectl(t *testing.T, cluster *testbed.Cluster, samples []sample) {
	// Order matters to kubectl: the namespace comes first, and webhooks last.
	cluster.Kubectl(t, "create", "namespace", "shop")
	awaitDefaultAccount(t, cluster, "shop")
	var webhooks []string
	for _, s := range samples {
		set := load(t, manifest.Options{}, s)
		args := []string{"apply", "--filename=" + s.path, "--namespace=" + s.namespace}
		if strings.HasSuffix(set.Objects[0].Name, "-") {
			args[0] = "create" // apply takes no generateName
		}
		if s.public && isWebhook(set.Objects[0]) {
			webhooks = append(webhooks, args[1])
			continue
		}
		cluster.Kubectl(t, args...)
	}
	if webhooks != nil {
		cluster.Kubectl(t, append([]string{"apply"}, webhooks...)...)
	}
}

func workspaceOf(t *testing.T, cluster *testbed.Cluster, set *manifest.Set) *testbed.Workspace {
	configuration, err := convert.JSON(set)
	require.NoError(t, err)
	workspace := testbed.NewWorkspace(t, testbed.Terraform)
	if cluster != nil {
		workspace.Connect(cluster)
	}
	workspace.Write("main.tf.json", string(configuration))
	workspace.Init()
	return workspace
}

func assertNoChanges(t *testing.T, workspace *testbed.Workspace) {
	t.Helper()
	_, err := workspace.Try("plan", "-detailed-exitcode")
	assert.NoError(t, err)
}

// fetch returns the live object for each object of the set.
func fetch(t *testing.T, cluster *testbed.Cluster, set *manifest.Set) []map[string]any {
	live := make([]map[string]any, len(set.Objects))
	for i, o := range set.Objects {
		path := "/apis/" + o.APIVersion
		if o.APIVersion == "v1" {
			path = "/api/v1"
		}
		if o.Namespace != "" {
			path += "/namespaces/" + o.Namespace
		}
		resource, _ := meta.UnsafeGuessKindToResource(schema.FromAPIVersionAndKind(o.APIVersion, o.Kind))
		path += "/" + resource.Resource

		name := o.Name
		if strings.HasSuffix(name, "-") {
			var list unstructured.UnstructuredList
			cluster.Get(t, path, &list)
			name = list.Items[0].GetName()
		}
		var object unstructured.Unstructured
		cluster.Get(t, path+"/"+name, &object)
		live[i] = object.Object
	}
	return live
}

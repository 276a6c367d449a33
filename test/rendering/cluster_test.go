package rendering

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/load/stacks"
	"github.com/kubesynth/kubesynth/internal/testbed"
)

// TestTheServerStoresTheSameFromRenderAndFromTheProvider gives the rendered YAML to kubectl as a dry
// run, and then applies the stack. The audit log has the server's answer to each, with its defaults,
// before any controller has touched the object.
func TestTheServerStoresTheSameFromRenderAndFromTheProvider(t *testing.T) {
	testbed.Long(t)
	resources := handWritten(t)
	resources.addFile(t, "testdata/patches.yaml")
	resources.addManifests(t)
	// Nothing signs the request, so its resource fails once it has created the object.
	const unsigned = "kubernetes_certificate_signing_request_v1"
	resources[unsigned]["short"]["timeouts"] = object{"create": "1s"}
	output, workspace := synthesize(t, resources)

	cluster, auditLog := startAuditedCluster(t)
	crd := testbed.Root(t, "manifest", "testdata", "crd.yaml")
	cluster.Kubectl(t, "apply", "-f", crd)
	cluster.AwaitDefinitions(t)

	yaml, file := rendered(t, stacks.Source{Output: output, Reveal: true}), filepath.Join(t.TempDir(), "stack.yaml")
	testbed.WriteFile(t, file, yaml)
	cluster.Kubectl(t, "create", "--dry-run=server", "-f", file)

	workspace.Connect(cluster)
	fromPlan := rendered(t, plan(workspace))
	// A plan holds no write-only value, so that one object is marked.
	fromPlan = strings.Replace(fromPlan, "  annotations:\n    has masked or unknown values: this key is invalid, so that the API server refuses the object\n", "", 1)
	assert.Empty(t, gocmp.Diff(yaml, strings.Replace(fromPlan, "stringData: (known after apply)", "stringData:\n  a: b", 1)))
	_, err := workspace.Try("apply", "-parallelism=30", "plan")
	require.ErrorContains(t, err, "with "+unsigned+".short")
	require.Len(t, regexp.MustCompile(`(?m)^Error: `).FindAllString(err.Error(), -1), 1, "%v", err)

	byRender, byProvider := readWrites(t, auditLog)
	assert.Len(t, byRender, strings.Count(yaml, "\n# Source: "))
	kinds := map[string]bool{}
	for _, id := range sorted(byRender) {
		if assert.Contains(t, sorted(byProvider), id) {
			want := byProvider[id]
			assert.Empty(t, gocmp.Diff(stored(t, want, want), stored(t, byRender[id], want)), "%s (-provider +render)", id)
			kinds[fmt.Sprint(want.ResponseObject["apiVersion"], want.ResponseObject["kind"])] = true
		}
	}
	for _, resource := range fields.Resources {
		if resource.Effect == fields.Creates && resource.Kind != "" && !strings.Contains(resource.APIVersion, "beta") {
			assert.Contains(t, kinds, resource.APIVersion+resource.Kind)
		}
	}
	t.Logf("compared %d objects of %d kinds", len(byRender), len(kinds))
}

func startAuditedCluster(t *testing.T) (cluster *testbed.Cluster, auditLog string) {
	policy, auditLog := filepath.Join(t.TempDir(), "policy.yaml"), filepath.Join(t.TempDir(), "audit.log")
	testbed.WriteFile(t, policy, `apiVersion: audit.k8s.io/v1
kind: Policy
omitStages: [RequestReceived]
omitManagedFields: true
rules: [{level: RequestResponse, users: [admin], verbs: [create, patch]}]`)
	return testbed.StartClusterWith(t, testbed.Flags{
		APIServer: []string{
			"--audit-policy-file=" + policy, "--audit-log-path=" + auditLog, "--service-cluster-ip-range=10.0.0.0/24,fd00::/120",
			// These plugins look at other objects, which do not exist in a dry run. ValidatingAdmissionPolicy stays:
			// without any plugin that watches namespaces, the server may never create "default".
			"--disable-admission-plugins=NamespaceLifecycle,PodSecurity,Priority,RuntimeClass,LimitRanger,ResourceQuota," +
				"DefaultStorageClass,DefaultIngressClass,MutatingAdmissionWebhook,ValidatingAdmissionWebhook",
		},
		// The provider waits for what these do.
		ControllerManager: []string{"--controllers=serviceaccount-controller,persistentvolume-binder-controller,replicationcontroller-controller,resourcequota-controller"},
	}), auditLog
}

// A write is one entry of the audit log.
type write struct {
	RequestURI, UserAgent string
	RequestObject         any
	ResponseObject        object
}

// readWrites returns the last write to each object.
func readWrites(t *testing.T, auditLog string) (byRender, byProvider map[string]write) {
	text, err := os.ReadFile(auditLog)
	require.NoError(t, err)
	byRender, byProvider = map[string]write{}, map[string]write{}
	for line := range bytes.Lines(text) {
		var w write
		require.NoError(t, json.Unmarshal(line, &w))
		metadata, _ := w.ResponseObject["metadata"].(object)
		id := fmt.Sprintf("%v %v/%v", w.ResponseObject["kind"], metadata["namespace"], cmp.Or(metadata["generateName"], metadata["name"]))
		switch isDryRun := strings.Contains(w.RequestURI, "dryRun=All"); {
		case isDryRun && strings.HasPrefix(w.UserAgent, "kubectl"):
			byRender[id] = w
		case !isDryRun && strings.Contains(strings.ToLower(w.UserAgent), "terraform"):
			byProvider[id] = w
		}
	}
	return byRender, byProvider
}

// stored returns the server's answer to a write, without what the server picks anew each time. It
// keeps every address and port that the provider asked for.
func stored(t *testing.T, w, provider write) (body object) {
	text := string(asJSON(t, w.ResponseObject))
	metadata := w.ResponseObject["metadata"].(object)
	if uid, ok := metadata["uid"].(string); ok {
		text = strings.ReplaceAll(text, uid, "UID")
	}
	if metadata["generateName"] != nil {
		text = strings.ReplaceAll(text, metadata["name"].(string), "NAME")
	}
	if w.ResponseObject["kind"] == "Service" {
		asked := string(asJSON(t, provider.RequestObject))
		text = allocated.ReplaceAllStringFunc(text, func(value string) string {
			if strings.Contains(asked, value) {
				return value
			}
			return "0"
		})
	}
	require.NoError(t, json.Unmarshal([]byte(text), &body))
	delete(body, "status")
	for _, name := range []string{"creationTimestamp", "resourceVersion", "generation"} {
		delete(body["metadata"].(object), name)
	}
	return body
}

// allocated matches a cluster IP or a node port.
var allocated = regexp.MustCompile(`"10\.0\.0\.\d+"|"fd00::[0-9a-f]*"|\b3[0-2]\d{3}\b`)

package testbed

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"slices"
	"time"
)

// Cluster is a real control plane on loopback: etcd, the API server and the
// controller manager. It has no kubelet, so no pod starts: turn off the
// provider's waits, such as wait_for_rollout.
type Cluster struct {
	URL        string // the API server, as in https://127.0.0.1:40123
	Kubeconfig string // the path of an administrator's kubeconfig
	CAFile     string // the path of the certificate that vouches for URL
	Token      string // the administrator's bearer token

	client *http.Client
}

// Env returns the variables that point kubectl and the provider at the cluster.
// Append them to [Env], or to the Env of a [Command].
func (c *Cluster) Env() []string {
	return []string{"KUBECONFIG=" + c.Kubeconfig, "KUBE_CONFIG_PATH=" + c.Kubeconfig, "KUBE_CONFIG_PATHS=" + c.Kubeconfig}
}

// KubeconfigFor returns the path of a kubeconfig for another bearer token, such as a service account's.
func (c *Cluster) KubeconfigFor(t T, token string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "kubeconfig")
	writeKubeconfig(t, path, c.URL, c.CAFile, token)
	return path
}

// Kubectl runs kubectl, which must succeed, and returns its standard output.
func (c *Cluster) Kubectl(t T, args ...string) string {
	t.Helper()
	cmd := Command(t, "", "kubectl", args...)
	cmd.Env = append(cmd.Env, c.Env()...)
	return Run(t, cmd)
}

// AwaitDefinitions returns once all CRDs are established. kubectl wait fails on one that has no conditions yet.
func (c *Cluster) AwaitDefinitions(t T) {
	t.Helper()
	type condition struct{ Type, Status string }
	type definition struct {
		Status struct{ Conditions []condition }
	}
	for deadline := time.Now().Add(startTimeout); time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		var list struct{ Items []definition }
		c.Get(t, "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", &list)
		if !slices.ContainsFunc(list.Items, func(d definition) bool {
			return !slices.Contains(d.Status.Conditions, condition{"Established", "True"})
		}) {
			return
		}
	}
	t.Fatalf("not all CRDs are established after %s", startTimeout)
}

// Get decodes the object at an API path, such as "/api/v1/namespaces/default",
// into object. The object must exist.
func (c *Cluster) Get(t T, path string, object any) {
	t.Helper()
	status, body := c.Do(t, http.MethodGet, path, nil)
	if status != http.StatusOK {
		t.Fatalf("GET %s: status %d: %s", path, status, body)
	}
	check(t, json.Unmarshal(body, object))
}

// Post sends object as JSON and returns the answer, whatever its status.
// End the path with "?dryRun=All" to ask only for the server's verdict.
func (c *Cluster) Post(t T, path string, object any) (status int, body []byte) {
	t.Helper()
	request, err := json.Marshal(object)
	check(t, err)
	return c.Do(t, http.MethodPost, path, request)
}

// Do sends a request with an optional JSON body and returns the answer, whatever its status.
func (c *Cluster) Do(t T, method, path string, request []byte) (status int, body []byte) {
	t.Helper()
	status, body, err := c.TryDo(method, path, request)
	check(t, err)
	return status, body
}

// TryDo is Do for a request that may get no answer.
func (c *Cluster) TryDo(method, path string, body []byte) (int, []byte, error) {
	request, err := http.NewRequest(method, c.URL+path, bytes.NewReader(body))
	if err != nil {
		return 0, nil, err
	}
	request.Header.Set("Authorization", "Bearer "+c.Token)
	request.Header.Set("Content-Type", "application/json")
	response, err := c.client.Do(request)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	return response.StatusCode, answer, err
}

func writeKubeconfig(t T, path, server, caFile, token string) {
	t.Helper()
	WriteFile(t, path, fmt.Sprintf(`apiVersion: v1
kind: Config
current-context: testbed
contexts:
- name: testbed
  context: {cluster: testbed, user: admin}
clusters:
- name: testbed
  cluster: {server: %q, certificate-authority: %q}
users:
- name: admin
  user: {token: %q}
`, server, caFile, token))
}

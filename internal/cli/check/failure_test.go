package check_test

import (
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/cli/check"
	"github.com/kubesynth/kubesynth/internal/testbed"
)

func underEachEngine(t *testing.T, test func(t *testing.T, workspace *testbed.Workspace, options check.Options)) {
	for _, engine := range []testbed.Engine{testbed.Terraform, testbed.OpenTofu} {
		t.Run(string(engine), func(t *testing.T) {
			workspace := testbed.NewWorkspace(t, engine)
			options := asStack(t, workspace, "")
			t.Setenv("TERRAFORM_BINARY_NAME", string(engine))
			test(t, workspace, options)
		})
	}
}

// failure returns the one message of a run that has no report.
func failure(t *testing.T, options check.Options) string {
	t.Helper()
	got := run(t, options)
	require.Error(t, got.err)
	assert.Empty(t, got.stdout+got.stderr)
	return got.err.Error()
}

// stoppedCluster returns a kubeconfig for a port that has just been closed.
func stoppedCluster(t *testing.T, cluster *testbed.Cluster) string {
	closed := httptest.NewTLSServer(http.NotFoundHandler())
	closed.Close()
	text, err := os.ReadFile(cluster.Kubeconfig)
	require.NoError(t, err)
	stopped := filepath.Join(t.TempDir(), "config")
	testbed.WriteFile(t, stopped, strings.ReplaceAll(string(text), cluster.URL, closed.URL))
	return stopped
}

func testNoCluster(t *testing.T, cluster *testbed.Cluster) {
	underEachEngine(t, func(t *testing.T, workspace *testbed.Workspace, options check.Options) {
		workspace.Require(testbed.Kubernetes)
		failsWith := func(kubeconfig, cause string) {
			t.Setenv("KUBE_CONFIG_PATH", kubeconfig)
			assert.Regexp(t, `^the cluster cannot be reached: .*(`+cause+`).*\nCheck the kubeconfig.*$`, failure(t, options))
		}
		workspace.Write("manifest.tf", `resource "kubernetes_manifest" "it" {
  count    = 2
  manifest = { apiVersion = "v1", kind = "Namespace", metadata = { name = "n${count.index}" } }
}`)
		failsWith(filepath.Join(workspace.Dir, "missing"), "missing, and there is no such file")
		// It fails in other words. It must come after the missing file, with which it would try localhost.
		workspace.Write("typed.tf", "data \"kubernetes_namespace_v1\" \"it\" {\n  metadata { name = \"default\" }\n}\n")
		failsWith(stoppedCluster(t, cluster), "connection refused")
		failsWith(cluster.KubeconfigFor(t, marker), "Unauthorized|credentials")
	})
}

func TestNoTerraform(t *testing.T) {
	options := asStack(t, testbed.NewWorkspace(t, testbed.Terraform), "")
	t.Setenv("PATH", t.TempDir())
	assert.Equal(t, "neither terraform nor tofu is on PATH: install one, or set TERRAFORM_BINARY_NAME to its path", failure(t, options))
}

func TestMissingVariables(t *testing.T) {
	underEachEngine(t, func(t *testing.T, workspace *testbed.Workspace, options check.Options) {
		workspace.Write("main.tf", "variable \"image\" {}\nvariable \"password\" { sensitive = true }\nvariable \"kind\" {}\n")
		options.Vars = []string{"kind=image"} // That is no reason to mask the name.
		assert.Equal(t, "no value is given for the 2 variables image, password; pass --var image=VALUE or a --var-file, or set TF_VAR_image", failure(t, options))
		options.Vars = []string{"imgae=a"}
		assert.Contains(t, failure(t, options), `no variable is named "imgae"`)
	})
}

func TestAHeldLock(t *testing.T) {
	backend := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != "LOCK" {
			w.WriteHeader(http.StatusNotFound)
			return
		}
		w.WriteHeader(http.StatusLocked)
		_, _ = io.WriteString(w, `{"ID": "a1-b2", "Who": "ann@laptop", "Created": "2026-01-02T03:04:05Z"}`)
	}))
	defer backend.Close()
	underEachEngine(t, func(t *testing.T, workspace *testbed.Workspace, options check.Options) {
		workspace.Write("main.tf.json", fmt.Sprintf(`{"terraform": {"backend": {"http": {"address": %[1]q, "lock_address": %[1]q}}}}`, backend.URL))
		assert.Regexp(t, `^the state is locked by ann@laptop, since 2026-01-02 03:04:05.*run:\n  \w+ -chdir=\S+ force-unlock a1-b2$`, failure(t, options))
	})
}

func TestABackendThatSavesNoPlan(t *testing.T) {
	answers := map[string]string{
		"/.well-known/terraform.json":                `{"tfe.v2.1": "/api/v2/"}`,
		"/api/v2/ping":                               `{}`,
		"/api/v2/organizations/shop/entitlement-set": `{"data": {"id": "o", "type": "entitlement-sets", "attributes": {"operations": true}}}`,
		"/api/v2/organizations/shop/workspaces/shop": `{"data": {"id": "ws-1", "type": "workspaces", "attributes": {"name": "shop", "operations": true,
			"execution-mode": "remote", "terraform-version": "latest", "permissions": {"can-queue-run": true}}}}`,
	}
	backend := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		if w.Header().Set("TFP-API-Version", "2.5"); answers[r.URL.Path] == "" {
			w.WriteHeader(http.StatusNotFound)
		}
		_, _ = io.WriteString(w, answers[r.URL.Path])
	}))
	defer backend.Close()
	underEachEngine(t, func(t *testing.T, workspace *testbed.Workspace, options check.Options) {
		workspace.Write("ca.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: backend.Certificate().Raw})))
		t.Setenv("SSL_CERT_FILE", filepath.Join(workspace.Dir, "ca.pem"))
		workspace.Write("main.tf.json", fmt.Sprintf(`{"terraform": {"backend": {"remote": {"hostname": %q, "organization": "shop", "token": %q, "workspaces": {"name": "shop"}}}}}`,
			backend.Listener.Addr(), marker))
		assert.Regexp(t, `^the stack's backend plans on a server and saves no plan.* or run: cdktf deploy shop$`, failure(t, options))
	})
}

func TestABusyServer(t *testing.T) {
	for _, status := range []int{http.StatusTooManyRequests, http.StatusServiceUnavailable, http.StatusGatewayTimeout} {
		t.Run(fmt.Sprint(status), func(t *testing.T) {
			var refusals atomic.Int32
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				w.Header().Set("Content-Type", "application/json")
				if r.Method == http.MethodGet {
					_, _ = io.WriteString(w, `{"apiVersion": "v1", "kind": "APIResourceList", "resources": [{"name": "namespaces", "kind": "Namespace"}]}`)
					return
				}
				switch left := refusals.Add(-1); {
				case left < 0:
					_, _ = io.WriteString(w, `{"apiVersion": "v1", "kind": "Namespace"}`)
					return
				case left > 0: // It spares the test the waits.
					w.Header().Set("Retry-After", "0")
				}
				w.WriteHeader(status)
			}))
			defer server.Close()
			testbed.Setenv(t)
			dryRun := func() check.Options {
				options := fromText(strings.TrimSuffix(planOf(change("kubernetes_namespace.a", `"create"`, `"after": `+shop)), "}") + `, "configuration": {
					"provider_config": {"kubernetes": {"full_name": "hashicorp/kubernetes", "expressions": {"host": {"constant_value": "` + server.URL + `"}}}},
					"root_module": {"resources": [{"address": "kubernetes_namespace.a", "provider_config_key": "kubernetes"}]}}}`)
				options.Server = true
				return options
			}
			refusals.Store(1)
			assert.Empty(t, findings(t, dryRun()))
			assert.Negative(t, refusals.Load())

			refusals.Store(1000)
			options := dryRun()
			options.Allow = allowing(t, "server-refused")
			assert.ErrorContains(t, run(t, options).err, "--server: no answer from "+server.URL)
		})
	}
}

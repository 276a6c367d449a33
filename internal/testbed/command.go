package testbed

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
)

// Env returns an environment in which Terraform, OpenTofu and the cdktf CLI
// stay offline and take providers from the mirror, with the pinned tools first
// on PATH. The developer's own Terraform, Kubernetes, Helm and Google settings
// are left out, so no test can reach their cluster; append [Cluster.Env] to reach
// the test's.
func Env(t T) []string {
	t.Helper()
	dir := t.TempDir()
	cliConfig := filepath.Join(dir, "terraformrc")
	WriteFile(t, cliConfig, fmt.Sprintf("provider_installation {\n  filesystem_mirror {\n    path = %q\n  }\n}\n", mirrorDir(t)))
	kubeconfig := filepath.Join(dir, "kubeconfig")
	writeKubeconfig(t, kubeconfig, noCluster().URL, "", "")

	return append(slices.DeleteFunc(os.Environ(), isPersonal),
		"PATH="+strings.Join(append(toolDirs(t), os.Getenv("PATH")), string(os.PathListSeparator)),
		"TF_CLI_CONFIG_FILE="+cliConfig,
		"TF_IN_AUTOMATION=1",
		"TF_INPUT=0",
		// A provider writes logs that Terraform parses and drops.
		"TF_LOG_SDK=off", "TF_LOG_SDK_PROTO=off", "TF_LOG_SDK_MUX=off", "TF_LOG_SDK_HELPER_SCHEMA=off",
		// Otherwise each start of a provider makes certificates for its local socket, which takes an eighth of a small plan.
		"TF_DISABLE_PLUGIN_TLS=1",
		"CHECKPOINT_DISABLE=1",
		"DISABLE_VERSION_CHECK=true",
		"CDKTF_HOME="+filepath.Join(dir, "cdktf"),
		"FORCE_COLOR=0",
		// With homes of its own, Helm knows no repository, registry or plugin.
		"HELM_CONFIG_HOME="+filepath.Join(dir, "helm", "config"),
		"HELM_CACHE_HOME="+filepath.Join(dir, "helm", "cache"),
		"HELM_DATA_HOME="+filepath.Join(dir, "helm", "data"),
		"KUBECACHEDIR="+filepath.Join(dir, "kubectl"),
		"KUBECONFIG="+kubeconfig,
		// The provider's last resort, so it yields to any setting that a test makes.
		"KUBE_CONFIG_PATHS="+kubeconfig,
		// If a mock fails to bind, the real Google provider stops at this missing file
		// instead of searching the machine and the network for credentials.
		"GOOGLE_APPLICATION_CREDENTIALS="+filepath.Join(dir, "tests-have-no-google-credentials"),
	)
}

// Setenv gives this process the variables of [Env] for the rest of a test whose code runs
// Terraform itself, as tftest does. Like t.Setenv, it rules out t.Parallel.
func Setenv(t *testing.T) {
	t.Helper()
	env := NewWorkspace(t, Terraform).Env
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); isPersonal(variable) {
			t.Setenv(name, "") // so that the test restores it
			check(t, os.Unsetenv(name))
		}
	}
	for _, variable := range env {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
}

func isPersonal(variable string) bool {
	prefixes := []string{"TF_", "TERRAFORM_BINARY_NAME=", "KUBE_", "KUBESYNTH_", "KUBECONFIG=", "KUBERNETES_", "HELM_", "GOOGLE_", "GCLOUD_", "CLOUDSDK_"}
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(variable, prefix) })
}

// noCluster stands in for the API server in tests that start none. Without it,
// clients fall back on whatever listens on localhost.
var noCluster = sync.OnceValue(func() *httptest.Server {
	return httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(http.StatusBadRequest)
		fmt.Fprint(w, `{"apiVersion": "v1", "kind": "Status", "status": "Failure", "code": 400,
			"message": "this test has no cluster: see testbed.StartCluster"}`)
	}))
})

// Command prepares a [Tool] to run in dir with [Env].
func Command(t T, dir, tool string, args ...string) *exec.Cmd {
	t.Helper()
	return command(Tool(t, tool), dir, Env(t), args)
}

func command(path, dir string, env, args []string) *exec.Cmd {
	cmd := exec.Command(path, args...)
	cmd.Dir = dir
	cmd.Env = env
	dieWithParent(cmd)
	return cmd
}

// Try runs a command and returns its standard output. Its error holds
// everything that the command printed.
func Try(cmd *exec.Cmd) (string, error) {
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil {
		return stdout.String(), fmt.Errorf("%s %s: %w\n%s%s",
			filepath.Base(cmd.Path), strings.Join(cmd.Args[1:], " "), err, &stdout, &stderr)
	}
	return stdout.String(), nil
}

// Run is [Try] for a command that must succeed.
func Run(t T, cmd *exec.Cmd) string {
	t.Helper()
	out, err := Try(cmd)
	check(t, err)
	return out
}

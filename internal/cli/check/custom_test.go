package check_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/kubesynth/kubesynth/internal/cli/check"
	"github.com/kubesynth/kubesynth/internal/testbed"
)

func testRulesOnOldSelf(t *testing.T, cluster *testbed.Cluster) {
	crd := testbed.Root(t, "internal", "k8s", "custom", "testdata", "widgets.yaml")
	cluster.Kubectl(t, "apply", "-f", crd)
	cluster.AwaitDefinitions(t)
	workspace := newWorkspace(t, cluster)
	workspace.Require(testbed.Kubernetes)
	declare := func(specs map[string]string) {
		text := fmt.Sprintf("provider \"kubernetes\" { config_path = %q }\n", cluster.Kubeconfig)
		for name, spec := range specs {
			text += fmt.Sprintf(`resource "kubernetes_manifest" %[1]q {
  manifest = { apiVersion = "example.com/v1", kind = "Widget", metadata = { name = %[1]q, namespace = "default" }, spec = { %s } }
}
`, name, spec)
		}
		workspace.Write("main.tf", text)
	}
	const small, large = `disks = [{ name = "a", size = 1 }]`, `disks = [{ name = "a", size = 2 }]`
	declare(map[string]string{"changed": `class = "a"`, "removed": `class = "a", max = 3`, "spelt": `max = 3`, "grown": small, "shrunk": large})
	workspace.Init()
	workspace.Apply()
	declare(map[string]string{"changed": `class = "b"`, "removed": `max = 3`, "spelt": `class = "small", max = 4`, "grown": large, "shrunk": small})
	alone := plan(workspace)
	assert.Contains(t, run(t, alone).stderr, "no definition of Widget was found")

	named, online, inApp := alone, alone, alone
	named.CRDs, online.Server, inApp.Source.Output = []string{crd}, true, appWith(t, crd)
	var refusals [][]string
	for _, options := range []check.Options{named, online, inApp} {
		var addresses []string
		for address, found := range rulesIn(findings(t, options)) {
			assert.Contains(t, found, "custom-update", address)
			addresses = append(addresses, address)
		}
		refusals = append(refusals, addresses)
	}
	var failed []string
	for address := range apply(workspace) {
		failed = append(failed, address)
	}
	assert.Len(t, failed, 3)
	for _, addresses := range refusals {
		assert.ElementsMatch(t, failed, addresses)
	}
}

// appWith returns the output folder of an app whose one stack has the object in a file.
func appWith(t *testing.T, file string) string {
	text, err := os.ReadFile(file)
	require.NoError(t, err)
	var object json.RawMessage
	require.NoError(t, yaml.Unmarshal(text, &object))
	dir := t.TempDir()
	testbed.WriteFile(t, filepath.Join(dir, "manifest.json"), `{"stacks": {"crds": {"workingDirectory": "crds", "synthesizedStackPath": "crds/cdk.tf.json"}}}`)
	testbed.WriteFile(t, filepath.Join(dir, "crds", "cdk.tf.json"), `{"resource": {"kubernetes_manifest": {"it": {"manifest": `+string(object)+`}}}}`)
	return dir
}

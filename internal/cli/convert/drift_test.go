package convert_test

import (
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/cli/convert"
	"github.com/kubesynth/kubesynth/internal/testbed"
	"github.com/kubesynth/kubesynth/manifest"
)

func testWhatOthersWrite(t *testing.T, cluster *testbed.Cluster) {
	text, err := os.ReadFile("testdata/others-write.yaml")
	require.NoError(t, err)
	set := loadFrom(t, manifest.Reader("", strings.NewReader(string(text))))
	workspace := workspaceOf(t, cluster, set)
	workspace.Apply()
	// While it has no server, it would hold up the deletion of every namespace.
	defer cluster.Kubectl(t, "delete", "apiservice", "v1.metrics.example.com")

	certificate, err := os.ReadFile(cluster.CAFile)
	require.NoError(t, err)
	bundle := base64.StdEncoding.EncodeToString(certificate)
	cluster.Kubectl(t, "rollout", "restart", "deployment,daemonset,statefulset")
	for _, o := range set.Objects {
		path := map[string]string{"APIService": "/spec/caBundle", "CustomResourceDefinition": "/spec/conversion/webhook/clientConfig/caBundle"}[o.Kind]
		if isWebhook(o) {
			path = "/webhooks/0/clientConfig/caBundle"
		}
		if path != "" {
			cluster.Kubectl(t, "patch", o.Kind, o.Name, "--type=json", fmt.Sprintf(`--patch=[{"op": "add", "path": %q, "value": %q}]`, path, bundle))
		}
	}
	cluster.Kubectl(t, "patch", "configmap/bundle", "secret/filled-later", `--patch={"data": {"ca.crt": "`+bundle+`"}}`)
	assertNoChanges(t, workspace)

	edited := strings.NewReplacer("busybox:1.36", "busybox:1.37", "team: a", "team: b", "timeoutSeconds: 5", "timeoutSeconds: 6", "versionPriority: 100", "versionPriority: 9").Replace(string(text))
	require.NoError(t, os.Remove(filepath.Join(workspace.Dir, "main.tf.json")))
	workspace.Write("main.tf", string(convert.HCL(loadFrom(t, manifest.Reader("", strings.NewReader(edited))))))
	workspace.Apply()
	for i, live := range fetch(t, cluster, set) {
		delete(live, "metadata")
		assert.Regexp(t, "restartedAt|"+regexp.QuoteMeta(bundle), fmt.Sprint(live), "an edit of %s keeps what others wrote", set.Objects[i])
		assert.NotRegexp(t, "busybox:1.36|team:a|timeoutSeconds:5|versionPriority:100", fmt.Sprint(live), "%s takes the edit", set.Objects[i])
	}
}

func testAGeneratedConfigMapOutlivesItsUse(t *testing.T, cluster *testbed.Cluster) {
	dir := t.TempDir()
	testbed.WriteFile(t, filepath.Join(dir, "web.yaml"), `{apiVersion: apps/v1, kind: Deployment, metadata: {name: generated}, spec: {selector: {matchLabels: {a: b}},
  template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: "i:1", envFrom: [{configMapRef: {name: settings}}, {secretRef: {name: settings}}]}]}}}}`)
	build := func(level string) *manifest.Set {
		testbed.WriteFile(t, filepath.Join(dir, "kustomization.yaml"), fmt.Sprintf(
			"resources: [web.yaml]\nconfigMapGenerator: [{name: settings, literals: [level=%[1]s]}]\nsecretGenerator: [{name: settings, literals: [level=%[1]s]}]", level))
		return loadFrom(t, manifest.Kustomize(dir))
	}
	workspace := workspaceOf(t, cluster, build("info"))
	workspace.Apply()

	configuration, err := convert.JSON(build("debug"))
	require.NoError(t, err)
	workspace.Write("main.tf.json", string(configuration))
	before, after, moved := strings.Cut(workspace.Run("apply", "-auto-approve"), "deployment_default_generated: Modifications complete")
	require.True(t, moved)
	assert.Equal(t, []int{2, 0, 2}, []int{strings.Count(before, "Creation complete"), strings.Count(before, "Destroying..."), strings.Count(after, "Destroying...")})
}

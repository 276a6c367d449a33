package released

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/cli/convert"
	"github.com/kubesynth/kubesynth/internal/testbed"
	"github.com/kubesynth/kubesynth/manifest"
)

func writeConverted(t *testing.T, workspace *testbed.Workspace, yaml string, adopt ...string) {
	t.Helper()
	set, err := manifest.Load(manifest.Options{Forms: &manifest.Forms{Adopt: adopt}}, manifest.Reader("objects.yaml", strings.NewReader(yaml)))
	require.NoError(t, err)
	configuration, err := convert.JSON(set)
	require.NoError(t, err)
	workspace.Write("main.tf.json", string(configuration))
}

func TestYAMLConvertedAgainPlansNoChangeAndSurvivesAnEdit(t *testing.T) {
	t.Parallel()
	cluster := testbed.StartCluster(t)
	workspace := testbed.NewWorkspace(t, testbed.Terraform)
	workspace.Connect(cluster)
	objects := readFile(t, "testdata", "app", "converted", "objects.yaml")
	uid := func() string {
		return cluster.Kubectl(t, "get", "deployment", "blog", "-n", "blog", "-o", "jsonpath={.metadata.uid}")
	}

	// The release's JSON creates the objects, and its state then stands in for the new one.
	released := readFile(t, "testdata", "stacks", "converted.main.json")
	workspace.Write("main.tf.json", withAdditions(t, released, `{"terraform": null}`))
	workspace.Init()
	workspace.Apply()
	workspace.Write("terraform.tfstate", readFile(t, "testdata", "stacks", "converted.main.state"))
	before := uid()

	writeConverted(t, workspace, objects)
	assert.Empty(t, testbed.Changes(workspace.Plan()))

	edited := strings.Replace(objects, "          args:", "          lifecycle: {preStop: {sleep: {seconds: 5}}}\n          args:", 1)
	writeConverted(t, workspace, edited)
	assert.ElementsMatch(t, []string{
		"forget kubernetes_deployment_v1.deployment_blog_blog", "create kubernetes_manifest.deployment_blog_blog",
	}, testbed.Changes(workspace.Plan()))
	writeConverted(t, workspace, edited, "Deployment/blog")
	workspace.Apply()
	assert.Equal(t, before, uid())
}

func TestASecretInAManifestIsUpdatedOnceAndKeepsItsData(t *testing.T) {
	t.Parallel()
	cluster := testbed.StartCluster(t)
	workspace := testbed.NewWorkspace(t, testbed.Terraform)
	workspace.Connect(cluster)
	live := func() string {
		return cluster.Kubectl(t, "get", "secret", "kept", "-n", "default", "-o", "jsonpath={.metadata.uid} {.data}")
	}
	workspace.Write("main.tf.json", readFile(t, "testdata", "secret", "main.json"))
	workspace.Init()
	workspace.Apply()
	before := live()
	require.Contains(t, before, "aHVudGVyMg==")

	writeConverted(t, workspace, readFile(t, "testdata", "secret", "secret.yaml"))
	assert.Equal(t, []string{"update kubernetes_manifest.secret_default_kept"}, testbed.Changes(workspace.Plan()))
	workspace.Apply()
	assert.Equal(t, before, live())
	assert.Empty(t, testbed.Changes(workspace.Plan()))
}

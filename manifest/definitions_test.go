package manifest_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	untyped "github.com/kubesynth/kubesynth/kubernetes/manifest"
	"github.com/kubesynth/kubesynth/kubernetes/provider"
	"github.com/kubesynth/kubesynth/manifest"
	"github.com/kubesynth/kubesynth/tf"
)

func definitionOf(kind, scope string) string {
	return fmt.Sprintf(`---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: %[2]ss.example.com}
spec:
  group: example.com
  scope: %[3]s
  names: {kind: %[1]s, plural: %[2]ss}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            size: {type: integer, maximum: 5}
            token: {type: string, pattern: "^[a-z]+$"}
`, kind, strings.ToLower(kind), scope)
}

func named(name, text string) manifest.Source { return manifest.Reader(name, strings.NewReader(text)) }

const smallCluster = "apiVersion: example.com/v1\nkind: Cluster\nmetadata: {name: a}\nsize: 1\n"

func bodyOf(t *testing.T, set *manifest.Set, kind, name string) map[string]any {
	config, err := manifest.Lookup[untyped.ManifestConfig](set, kind, name)
	require.NoError(t, err)
	return config.Manifest.(map[string]any)
}

func TestANamedDefinitionDecidesTheScope(t *testing.T) {
	crds := manifest.Join(named("a.yaml", definitionOf("Cluster", "Namespaced")), named("b.yaml", definitionOf("NodePool", "Cluster")))
	set, err := manifest.Load(manifest.Options{Namespace: "shop", CRDs: crds},
		named("app.yaml", smallCluster+"---\n{apiVersion: example.com/v1, kind: NodePool, metadata: {name: b}}"))
	require.NoError(t, err)
	assert.Equal(t, "[Cluster shop/a NodePool b]", fmt.Sprint(set.Objects))
}

func TestBadCRDsAreRefusedWithTheirPlace(t *testing.T) {
	valid := definitionOf("Cluster", "Namespaced")
	for crds, want := range map[string]string{
		smallCluster: "crds.yaml: no CustomResourceDefinition found",
		strings.Replace(valid, "k8s.io/v1", "k8s.io/v1beta1", 1): "crds.yaml:2 (document 1): CustomResourceDefinition clusters.example.com: apiVersion: is not apiextensions.k8s.io/v1",
		strings.Replace(valid, "type: integer, ", "", 1):         "crds.yaml:17 (document 1): CustomResourceDefinition clusters.example.com: spec.versions[0].schema.openAPIV3Schema.properties.size.type: is required",
		valid + valid: "already defined",
	} {
		_, err := manifest.Load(manifest.Options{CRDs: named("crds.yaml", crds)}, named("app.yaml", smallCluster))
		assert.ErrorContains(t, err, want)
	}
}

func TestEditsToACustomResourceAreChecked(t *testing.T) {
	set, err := manifest.Load(manifest.Options{CRDs: named("crds.yaml", definitionOf("Cluster", "Namespaced"))}, named("app.yaml", smallCluster))
	require.NoError(t, err)
	body := bodyOf(t, set, "Cluster", "a")
	body["token"] = `${"a"}`
	require.NoError(t, set.Objects[0].Config.Validate())

	body["size"], body["token"] = 6, "Hunter2"
	assert.ErrorContains(t, set.Objects[0].Config.Validate(), `Manifest["size"] 6 must be less than or equal to 5`)
	app := cdktf.NewApp(&cdktf.AppConfig{Outdir: new(t.TempDir())})
	stack := cdktf.NewTerraformStack(app, new("main"))
	provider.NewKubernetesProvider(stack, new("kubernetes"), &provider.KubernetesProviderConfig{})
	set.AddTo(stack)
	problems := fmt.Sprint(tf.Synth(app))
	assert.Regexp(t, `app.yaml:4 .* size 6 must be less than or equal to 5`, problems)
	assert.Contains(t, problems, "token must match")
	assert.NotContains(t, problems, "Hunter2")

	body["apiVersion"] = "example.com/v2"
	assert.ErrorContains(t, set.Objects[0].Config.Validate(), "is not a version that clusters.example.com serves. Use example.com/v1.")
}

func TestADefinitionInTheInputIsCheckedAndReadAsEdited(t *testing.T) {
	for schema, want := range map[string]map[string]string{
		"boolean":     {"Cluster": "has the wrong type"},
		"bool":        {"CustomResourceDefinition": "is not an allowed value"},
		"integer":     {},
		"${var.type}": {},
	} {
		set, err := manifest.Load(manifest.Options{}, named("app.yaml", smallCluster+"colour: 1\n"+definitionOf("Cluster", "Namespaced")))
		require.NoError(t, err)
		version := bodyOf(t, set, "CustomResourceDefinition", "clusters.example.com")["spec"].(map[string]any)["versions"].([]any)[0]
		properties := version.(map[string]any)["schema"].(map[string]any)["openAPIV3Schema"].(map[string]any)["properties"]
		properties.(map[string]any)["colour"] = map[string]any{"type": schema}
		for _, o := range set.Objects {
			if want[o.Kind] == "" {
				assert.NoError(t, o.Config.Validate(), schema)
			} else {
				assert.ErrorContains(t, o.Config.Validate(), want[o.Kind], schema)
			}
		}
	}
}

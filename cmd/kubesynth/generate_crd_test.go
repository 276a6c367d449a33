package main

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const boxDefinition = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: boxes.example.com}
spec:
  group: example.com
  scope: Cluster
  names: {kind: Box, plural: boxes}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            size: {type: integer}
`

var jarDefinition = strings.NewReplacer("boxes", "jars", "Box", "Jar", "example.com", "example.org").Replace(boxDefinition)

func TestGenerateCRDGivesTheSameFromAnyInput(t *testing.T) {
	enterProject(t, map[string]string{
		"crds/box.yaml": boxDefinition, "crds/more/jar.yml": jarDefinition, "crds/kustomization.yaml": "resources: [box.yaml]", "crds/.hidden/bad.yaml": "{",
	})
	mustGenerate(t, "crd crds --out gen")
	require.Contains(t, filesUnder(t, "gen"), "example.org/v1/jars.structs.gen.go")

	item := func(text string) string {
		return "- " + strings.ReplaceAll(text, "\n", "\n  ") + "status: {storedVersions: [v1]}\n"
	}
	for name, stdin := range map[string]string{
		"kubectl get": "apiVersion: v1\nkind: List\nitems:\n" + item(jarDefinition) + item(boxDefinition),
		"a chart":     "---\n# Source: a.yaml\n" + jarDefinition + "---\n---\n{apiVersion: v1, kind: Service}\n---\n" + boxDefinition + "---\n" + boxDefinition,
		"Windows":     "\ufeff" + strings.ReplaceAll(boxDefinition+"---\n"+jarDefinition, "\n", "\r\n"),
	} {
		assert.Equal(t, outcome{}, kubesynth(stdin, "generate", "crd", "-", "--out", "gen", "--check"), name)
	}

	for _, only := range []string{"Box", "example.com", "Box.example.com", "boxes.example.com"} {
		got := runGenerate("crd crds --out gen --check --only " + only)
		assert.Equal(t, 1, got.code)
		assert.Equal(t, "leftover gen/example.org/v1/jars.package.gen.go\nleftover gen/example.org/v1/jars.schema.gen.go\nleftover gen/example.org/v1/jars.structs.gen.go\n", got.stdout)
	}
}

func TestGenerateCRDRefusesBadInputAndWritesNothing(t *testing.T) {
	changed := func(from, to string) string { return strings.Replace(boxDefinition, from, to, 1) }
	enterProject(t, map[string]string{
		"box.yaml": boxDefinition, "jar.yaml": jarDefinition, "empty.yaml": "", "broken.yaml": "a: [", "service.yaml": "{apiVersion: v1, kind: Service}",
		"old.yaml": changed("k8s.io/v1", "k8s.io/v1beta1"), "untyped.yaml": changed("{type: integer}", "{minimum: 1}"), "other.yaml": changed("integer", "string"),
		"unserved.yaml": changed("served: true", "served: false"), "escape.yaml": changed("name: v1", "name: ../../v1"),
	})
	before := slices.Sorted(maps.Keys(filesUnder(t, ".")))
	for line, message := range map[string]string{
		"jar.yaml service.yaml": "service.yaml: no CustomResourceDefinition found",
		"empty.yaml":            "empty.yaml: no CustomResourceDefinition found",
		"-":                     "standard input: no CustomResourceDefinition found",
		"missing.yaml":          "missing.yaml: no such file",
		"broken.yaml":           "broken.yaml:1 (document 1): invalid YAML",
		"jar.yaml old.yaml":     "old.yaml:1 (document 1): CustomResourceDefinition boxes.example.com: apiVersion is not apiextensions.k8s.io/v1",
		"untyped.yaml":          "untyped.yaml:16 (document 1): CustomResourceDefinition boxes.example.com: spec.versions[0].schema.openAPIV3Schema.properties.size.type is required",
		"box.yaml other.yaml":   "other.yaml:1 (document 1): Box.example.com is defined otherwise at box.yaml:1",
		"unserved.yaml":         "unserved.yaml: no definition has a version that is served",
		"escape.yaml":           "spec.versions[0].name is invalid",
		"box.yaml --only Boxx":  `did you mean "Box"?`,
	} {
		got := runGenerate("crd --out gen " + line)
		assert.Equal(t, 1, got.code, line)
		assert.Contains(t, got.stderr, message)
	}
	for _, line := range []string{"crd --out gen", "crd box.yaml", "crd box.yaml --out gen --only="} {
		assert.Equal(t, 2, runGenerate(line).code, line)
	}
	assert.Equal(t, before, slices.Sorted(maps.Keys(filesUnder(t, "."))))
}

package rendering

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/kubesynth/kubesynth/internal/cli/render"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/load/stacks"
	"github.com/kubesynth/kubesynth/internal/testbed"
	"github.com/kubesynth/kubesynth/manifest"
)

type object = map[string]any

// configs holds resources in Terraform's JSON syntax, by type and name.
type configs map[string]map[string]object

// add keeps a copy of a config, which waits for nothing.
func (c configs) add(t *testing.T, resourceType, name string, config object) object {
	var copied object
	require.NoError(t, json.Unmarshal(asJSON(t, config), &copied))
	for _, field := range fields.ResourceOf(resourceType).Root().Config.Fields {
		switch {
		case strings.HasPrefix(field.Name, "wait_") && resourceType != fields.ManifestType:
			copied[field.Name] = false
		case field.Name == "target_state":
			copied[field.Name] = []any{"Pending"}
		case field.Name == "timeouts" && field.Type.Struct.Field("create") != nil:
			copied[field.Name] = object{"create": "1m"}
		}
	}
	if c[resourceType] == nil {
		c[resourceType] = map[string]object{}
	}
	require.NotContains(t, c[resourceType], name)
	c[resourceType][name] = copied
	return copied
}

func asJSON(t *testing.T, value any) []byte {
	text, err := json.MarshalIndent(value, "", " ")
	require.NoError(t, err)
	return text
}

func sorted[V any](entries map[string]V) []string { return slices.Sorted(maps.Keys(entries)) }

func readYAML[T any](t *testing.T, path string) (value T) {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	require.NoError(t, yaml.Unmarshal(text, &value), path)
	return value
}

func glob(t *testing.T, elem ...string) []string {
	paths, err := filepath.Glob(filepath.Join(elem...))
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	return paths
}

func (c configs) addFile(t *testing.T, path string) {
	for resourceType, byName := range readYAML[configs](t, path) {
		for name, config := range byName {
			c.add(t, resourceType, name, config)
		}
	}
}

// handWritten returns the quirks, and the configs of the accuracy test. The first of each type also
// comes as its unversioned twin, where clusters still serve that.
func handWritten(t *testing.T) configs {
	all, dir := configs{}, testbed.Root(t, "test", "accuracy", "testdata")
	all.addFile(t, "testdata/quirks.yaml")
	requests, err := os.ReadFile(testbed.Root(t, "manifest", "testdata", "requests.yaml"))
	require.NoError(t, err)
	request, err := base64.StdEncoding.DecodeString(string(regexp.MustCompile(`request: (\S+)`).FindSubmatch(requests)[1]))
	require.NoError(t, err)
	all["kubernetes_certificate_signing_request_v1"]["short"]["spec"].(object)["request"] = string(request)

	count := 0
	addRenamed := func(resourceType string, config object) object {
		count++
		name := fmt.Sprint("written-", count)
		config = all.add(t, resourceType, name, config)
		if metadata := config["metadata"].(object); metadata["name"] != nil {
			metadata["name"] = name
		} else {
			metadata["generate_name"] = name + "-"
		}
		return config
	}
	for _, path := range glob(t, dir, "resources", "*.yaml") {
		resourceType, byName := "kubernetes_"+strings.TrimSuffix(filepath.Base(path), ".yaml"), readYAML[map[string]object](t, path)
		for _, name := range sorted(byName) {
			config := addRenamed(resourceType, byName[name])
			if name == "node-port" {
				config["spec"].(object)["port"].([]any)[0].(object)["node_port"] = 30001.0 // The manifests have the same one.
			}
		}
		resource := fields.ResourceOf(resourceType)
		for _, twin := range fields.Resources {
			if twin != resource && twin.Effect == fields.Creates && twin.Kind == resource.Kind && twin.APIVersion == resource.APIVersion {
				addRenamed(twin.Type, byName[sorted(byName)[0]])
			}
		}
	}
	hosts := readYAML[map[string]object](t, filepath.Join(dir, "hosts.yaml"))
	for _, path := range glob(t, dir, "podspecs", "*.yaml") {
		specs := readYAML[map[string]object](t, path)
		for _, name := range sorted(specs) {
			resourceType := sorted(hosts)[count%len(hosts)]
			spec := addRenamed(resourceType, hosts[resourceType])["spec"].(object)
			for _, level := range []string{"job_template", "template"} {
				if template, has := spec[level].(object); has {
					spec = template["spec"].(object)
				}
			}
			maps.Copy(spec, specs[name])
		}
	}
	return all
}

var namesNamespace = regexp.MustCompile(`(?m)^\s+namespace: `)

// addManifests imports our YAML of every kind, and the public manifests when they are there.
func (c configs) addManifests(t *testing.T) {
	load := func(path, namespace string) {
		set, err := manifest.Load(manifest.Options{Namespace: namespace}, manifest.Files(path))
		require.NoError(t, err)
		for _, o := range set.Objects {
			config := c.add(t, o.Type, o.ID, o.Config.ToTerraform())
			if o.Name == "sa-token-test" {
				config["spec"].(object)["service_account_name"] = "default" // as admission would
			}
		}
	}
	load(testbed.Root(t, "manifest", "testdata", "typed"), "")
	load(testbed.Root(t, "manifest", "testdata", "untyped"), "")
	t.Run("find the public manifests", func(t *testing.T) {
		for i, path := range glob(t, testbed.Shared(t, "manifests"), "*.yaml") {
			text, err := os.ReadFile(path)
			require.NoError(t, err)
			switch {
			case filepath.Base(path) == "k8spatterns--priority-class.yaml": // Kubernetes itself refuses it.
			case namesNamespace.Match(text):
				load(path, "")
			default:
				load(path, fmt.Sprint("sample-", i))
			}
		}
	})
}

// synthesize writes an output folder with one stack, and returns it and the stack's workspace.
func synthesize(t *testing.T, resources configs) (string, *testbed.Workspace) {
	output := t.TempDir()
	testbed.WriteFile(t, filepath.Join(output, "manifest.json"), `{"stacks": {"main": {"synthesizedStackPath": "main/cdk.tf.json"}}}`)
	testbed.WriteFile(t, filepath.Join(output, "main", "cdk.tf.json"), string(asJSON(t, object{"resource": resources})))
	workspace := testbed.OpenWorkspace(t, testbed.Terraform, filepath.Join(output, "main"))
	workspace.Require(testbed.Kubernetes)
	// Most of the time would go to collecting garbage.
	workspace.Env = append(workspace.Env, "GOGC=800")
	workspace.Init()
	return output, workspace
}

// plan leaves a plan in the file "plan", and returns it as a source.
func plan(workspace *testbed.Workspace) stacks.Source {
	workspace.Run("plan", "-out=plan")
	return stacks.Source{Plan: "-", Stdin: strings.NewReader(workspace.Run("show", "-json", "plan")), Reveal: true}
}

func rendered(t *testing.T, source stacks.Source) string {
	var out bytes.Buffer
	require.NoError(t, render.Run(source, &out, io.Discard))
	return out.String()
}

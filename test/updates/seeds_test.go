package updates

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/kubesynth/kubesynth/internal/testbed"
)

// unique stands in a config for a name that no other object has.
const unique = "unique-name"

func readYAML[T any](t *testing.T, path string) (value T) {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	require.NoError(t, yaml.Unmarshal(text, &value), path)
	return value
}

// loadSeeds returns valid configs by resource type: ours, then those of the rules' accuracy test, whose
// pod specs go into every workload.
func loadSeeds(t *testing.T) map[string][]object {
	seeds := readYAML[map[string][]object](t, "testdata/seeds.yaml")
	dir := testbed.Root(t, "test", "accuracy", "testdata")
	eachIn := func(pattern string, visit func(file string, config object)) {
		files, err := filepath.Glob(pattern)
		require.NoError(t, err)
		for _, file := range files {
			byName := readYAML[map[string]object](t, file)
			for _, name := range sorted(byName) {
				visit(strings.TrimSuffix(filepath.Base(file), ".yaml"), byName[name])
			}
		}
	}
	hosts := readYAML[map[string]object](t, filepath.Join(dir, "hosts.yaml"))
	hosts["kubernetes_replication_controller_v1"] = seeds["kubernetes_replication_controller_v1"][0]
	for resourceType, host := range hosts {
		seeds[resourceType] = slices.Insert(seeds[resourceType], 0, host)
	}
	eachIn(filepath.Join(dir, "resources", "*.yaml"), func(file string, config object) {
		seeds["kubernetes_"+file] = append(seeds["kubernetes_"+file], config)
	})
	addPodSpec := func(_ string, spec object) {
		for resourceType, host := range hosts {
			seeds[resourceType] = append(seeds[resourceType], withPodSpec(host, spec))
			if spec["container"] != nil {
				seeds[resourceType] = append(seeds[resourceType], withPodSpec(host, asSidecars(spec)))
			}
		}
	}
	eachIn("testdata/podspecs.yaml", addPodSpec)
	eachIn(filepath.Join(dir, "podspecs", "*.yaml"), addPodSpec)
	return seeds
}

func podSpecOf(parent object) object {
	for _, name := range towardsPodSpec {
		if child, has := parent[name].(object); has {
			return podSpecOf(child)
		}
	}
	return parent
}

var towardsPodSpec = []string{"spec", "job_template", "template"}

// withPodSpec lays some fields over those of a workload's pod spec.
func withPodSpec(parent, spec object) object {
	for _, name := range towardsPodSpec {
		if child, has := parent[name].(object); has {
			return with(parent, name, withPodSpec(child, spec))
		}
	}
	merged := maps.Clone(parent)
	maps.Copy(merged, spec)
	return merged
}

// asSidecars makes a pod's containers init containers, of the sort that may have probes and hooks.
func asSidecars(spec object) object {
	var sidecars []any
	for _, container := range items(spec["container"]) {
		sidecars = append(sidecars, with(container, "restart_policy", "Always"))
	}
	return with(with(spec, "init_container", sidecars), "container", []any{object{"name": "main", "image": "main"}})
}

// unattended returns a config that waits for nothing, and whose name is unique.
func unattended(root *field, config object) object {
	for _, f := range root.children {
		switch {
		case strings.HasPrefix(f.name, "wait_"):
			config = with(config, f.name, false)
		case f.name == "target_state":
			config = with(config, f.name, []any{"Pending"})
		case f.name == "timeouts":
			limits := object{}
			for _, limit := range f.children {
				limits[limit.name] = "30s"
			}
			config = with(config, f.name, limits)
		}
	}
	if name, named := config["metadata"].(object)["name"].(string); named && !strings.Contains(name, unique) {
		config = with(config, "metadata", with(config["metadata"].(object), "name", unique))
	}
	return config
}

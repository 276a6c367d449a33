package accuracy

import (
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"
)

// object is a block or a map, in the shape of Terraform's JSON.
type object = map[string]any

// A seed is a valid config.
type seed struct {
	name         string
	subject      string // seeds of one subject share a part of the sample
	resourceType string
	config       object
	root         path // mutations stay below it
}

// loadSeeds returns the resources under testdata, and each pod spec there in two of the workloads.
func loadSeeds(t *testing.T, random *rand.Rand) []*seed {
	var seeds, hosts []*seed
	eachConfig(t, "testdata/resources/*.yaml", func(file, name string, config object) {
		seeds = append(seeds, &seed{name: name, subject: file, resourceType: "kubernetes_" + file, config: config})
	})
	eachConfig(t, "testdata/hosts.yaml", func(_, resourceType string, config object) {
		hosts = append(hosts, &seed{subject: "pod spec", resourceType: resourceType, config: config, root: podSpecPath(config)})
	})
	eachConfig(t, "testdata/podspecs/*.yaml", func(_, name string, fields object) {
		for _, index := range random.Perm(len(hosts))[:2] {
			hosted := *hosts[index]
			spec := maps.Clone(hosted.root.in(hosted.config).(object))
			maps.Copy(spec, fields)
			hosted.name, hosted.config = name, hosted.root.set(hosted.config, spec).(object)
			seeds = append(seeds, &hosted)
		}
	})
	return seeds
}

func eachConfig(t *testing.T, pattern string, visit func(file, name string, config object)) {
	files, err := filepath.Glob(pattern)
	require.NoError(t, err)
	for _, file := range files {
		text, err := os.ReadFile(file)
		require.NoError(t, err)
		var configs map[string]object
		require.NoError(t, yaml.UnmarshalStrict(text, &configs), file)
		for _, name := range sortedKeys(configs) {
			visit(strings.TrimSuffix(filepath.Base(file), ".yaml"), name, configs[name])
		}
	}
}

func podSpecPath(workload object) path {
	found := path{"spec"}
	for _, template := range []string{"job_template", "template"} {
		if found.child(template).in(workload) != nil {
			found = found.child(template).child("spec")
		}
	}
	return found
}

func sortedKeys[V any](entries map[string]V) []string { return slices.Sorted(maps.Keys(entries)) }

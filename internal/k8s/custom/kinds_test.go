package custom_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/k8s/custom"
	"github.com/kubesynth/kubesynth/internal/k8s/load/object"
)

// A sampleKind is a definition with its valid examples.
type sampleKind struct {
	file       string
	definition *custom.Definition
	examples   []map[string]any
}

// kindsIn reads each NAME.crd.yaml of a folder, with NAME.example*.
func kindsIn(t testing.TB, dir string) (kinds []sampleKind) {
	t.Helper()
	files, err := filepath.Glob(filepath.Join(dir, "*.crd.yaml"))
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		objects, faults := object.Read(file, strings.NewReader(readFile(t, file)))
		require.Empty(t, faults)
		definitions, faults := custom.Definitions(objects)
		require.Empty(t, faults)
		kind := sampleKind{file: file, definition: definitions[0]}
		examples, err := filepath.Glob(strings.TrimSuffix(file, "crd.yaml") + "example*")
		require.NoError(t, err)
		for _, example := range examples {
			for _, read := range readObjects(t, example) {
				if read["kind"] == kind.definition.Spec.Names.Kind {
					kind.examples = append(kind.examples, read)
				}
			}
		}
		require.NotEmpty(t, kind.examples, file)
		kinds = append(kinds, kind)
	}
	return kinds
}

// readObjects puts each object into the namespace default.
func readObjects(t testing.TB, file string) (manifests []map[string]any) {
	t.Helper()
	objects, faults := object.Read(file, strings.NewReader(readFile(t, file)))
	require.Empty(t, faults)
	for _, o := range objects {
		o.Meta.Namespace = "default"
		manifests = append(manifests, o.Manifest())
	}
	return manifests
}

func (k sampleKind) check(manifest map[string]any) []custom.Finding {
	return k.definition.Check(manifest)
}

func (k sampleKind) version(manifest map[string]any) *custom.Version {
	for _, version := range k.definition.Served {
		if version.APIVersion == manifest["apiVersion"] {
			return version
		}
	}
	panic("no example has a version that is not served")
}

package convert_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/testbed"
	"github.com/kubesynth/kubesynth/manifest"
)

// A sample is one input, with the namespace that keeps it apart from the others.
type sample struct {
	path, namespace string
	public          bool
}

func fixture(t *testing.T, name string) string { return testbed.Root(t, "manifest", "testdata", name) }

// invalidSamples are the public files that Kubernetes itself refuses.
var invalidSamples = []string{"k8spatterns--priority-class.yaml"}

var namesNamespace = regexp.MustCompile(`(?m)^\s+namespace: `)

// publicAccounts has the accounts that public manifests name and do not declare.
const publicAccounts = "testdata/accounts.yaml"

// corpus returns our fixtures, and the public manifests when they are there.
func corpus(t *testing.T) []sample {
	samples := []sample{{path: fixture(t, "typed")}, {path: fixture(t, "untyped")}}
	t.Run("find the public manifests", func(t *testing.T) {
		paths, err := filepath.Glob(filepath.Join(testbed.Shared(t, "manifests"), "*.yaml"))
		require.NoError(t, err)
		samples = append(samples, sample{path: publicAccounts})
		for i, path := range paths {
			text, err := os.ReadFile(path)
			require.NoError(t, err)
			public := sample{path: path, public: true}
			if !namesNamespace.Match(text) {
				public.namespace = fmt.Sprintf("sample-%d", i)
			}
			if !slices.Contains(invalidSamples, filepath.Base(path)) {
				samples = append(samples, public)
			}
		}
	})
	return samples
}

// load returns the samples as one set.
func load(t *testing.T, options manifest.Options, samples ...sample) *manifest.Set {
	t.Helper()
	all := &manifest.Set{}
	for _, s := range samples {
		options.Namespace = s.namespace
		set, err := manifest.Load(options, manifest.Files(s.path))
		require.NoError(t, err)
		all.Objects = append(all.Objects, set.Objects...)
	}
	return all
}

func countTyped(set *manifest.Set) (typed int) {
	for _, o := range set.Objects {
		if o.Type != "kubernetes_manifest" {
			typed++
		}
	}
	return typed
}

package convert_test

import (
	"bytes"
	"flag"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/cli/convert"
	"github.com/kubesynth/kubesynth/internal/testbed"
	"github.com/kubesynth/kubesynth/manifest"
)

var publicCRDs = flag.Bool("public-crds", false, "also apply the public definitions and their examples, which takes minutes")

const definitions = "testdata/custom/definitions.yaml"

func TestCustomResourcesOnACluster(t *testing.T) {
	cluster := testbed.StartCluster(t)
	crds, objects := []string{definitions}, []string{"testdata/custom/objects.yaml"}
	if *publicCRDs {
		crds = append(crds, sharedFiles(t, "*.crd.yaml")...)
	}
	options := manifest.Options{CRDs: manifest.Files(crds...)}
	applyAndSettle := func(set *manifest.Set) {
		require.Empty(t, errorsOf(set))
		workspace := workspaceOf(t, cluster, set)
		printed := workspace.Run("apply", "-auto-approve") + workspace.Run("plan", "-destroy")
		assertNoChanges(t, workspace)
		assert.NotContains(t, printed, "aHVudGVy", "a Secret's data was printed")
	}

	cluster.Kubectl(t, "create", "--dry-run=server", "--filename="+definitions)
	applyAndSettle(load(t, manifest.Options{}, samplesOf(crds)...))
	cluster.AwaitDefinitions(t)

	set := load(t, options, samplesOf(objects)...)
	if *publicCRDs {
		set.Objects = append(set.Objects, publicExamples(t, cluster, options)...)
	}
	applyAndSettle(set)
	assert.Equal(t, "aHVudGVyMi1odW50ZXIy", cluster.Kubectl(t, "get", "secret", "kept", "--output=jsonpath={.data.password}"))

	for _, file := range []string{"testdata/custom/unplannable.yaml", "testdata/custom/unappliable.yaml"} {
		cluster.Kubectl(t, "create", "--dry-run=server", "--filename="+file)
		set := load(t, options, sample{path: file})
		_, err := workspaceOf(t, cluster, set).Try("apply", "-auto-approve")
		for _, o := range set.Objects {
			assert.Regexp(t, o.ID+`\b`, fmt.Sprint(err), "the provider took %s", o)
			assert.Regexp(t, `fails the (plan|apply)|would be lost`, fmt.Sprint(o.Config.Validate()), o.String())
		}
	}
}

func samplesOf(paths []string) (samples []sample) {
	for _, path := range paths {
		samples = append(samples, sample{path: path})
	}
	return samples
}

func sharedFiles(t testing.TB, pattern string) []string {
	paths, err := filepath.Glob(filepath.Join(testbed.Shared(t, "crds"), pattern))
	require.NoError(t, err)
	return paths
}

// publicExamples returns the custom resources among the examples, and creates their namespaces.
func publicExamples(t *testing.T, cluster *testbed.Cluster, options manifest.Options) []*manifest.Object {
	var samples []sample
	for i, path := range sharedFiles(t, "*.example*.yaml") {
		samples = append(samples, sample{path: path, namespace: fmt.Sprint("example-", i)})
	}
	objects := slices.DeleteFunc(load(t, options, samples...).Objects, func(o *manifest.Object) bool { return o.Type != "kubernetes_manifest" })
	for _, o := range objects {
		o.DependsOn = nil
		cluster.Post(t, "/api/v1/namespaces", map[string]any{"metadata": map[string]any{"name": o.Namespace}})
	}
	return objects
}

func TestCRDsCheckObjectsAndAreNotDeployed(t *testing.T) {
	run := func(input string) (stdout, stderr string, err error) {
		var out, findings bytes.Buffer
		err = convert.Run([]string{"-"}, convert.Options{Format: "json", CRDPaths: []string{definitions}}, strings.NewReader(input), &out, &findings)
		return out.String(), findings.String(), err
	}
	const cluster = "apiVersion: example.com/v1\nkind: Cluster\nmetadata: {name: a}\nspec:\n  count: 1\n"
	stdout, _, err := run(cluster)
	require.NoError(t, err)
	assert.NotContains(t, stdout, "CustomResourceDefinition")

	stdout, stderr, err := run(cluster + "  pools:\n    - sise: 1\n")
	require.Error(t, err)
	assert.Empty(t, stdout)
	assert.Contains(t, stderr, `error: stdin:7 (document 1): Cluster default/a: spec.pools[0].sise is not a field here. Did you mean "size"?`)
}

func TestARepeatedKeyInAFallbackIsAnErrorAtOnce(t *testing.T) {
	set, err := manifest.Load(manifest.Options{}, manifest.Reader("pod.yaml", strings.NewReader(
		`{apiVersion: v1, kind: Pod, metadata: {name: a, finalizers: [example.com/a]}, spec: {containers: [{name: a, image: a, env: [{name: A}, {name: A}]}]}}`)))
	require.NoError(t, err)
	assert.Contains(t, fmt.Sprint(errorsOf(set)), "spec.containers[0].env[1] has the same name as an earlier item")
}

// BenchmarkCustomResources converts HTTPRoutes, whose schema has about a hundred CEL rules.
// The first object pays for compiling it, and each further one adds the same time.
func BenchmarkCustomResources(b *testing.B) {
	const route = `---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: route-%d}
spec:
  parentRefs: [{name: gateway}]
  hostnames: [example.com]
  rules: [{matches: [{path: {value: /shop}}], backendRefs: [{name: shop, port: 80}]}]
`
	options := convert.Options{Format: "json", CRDPaths: sharedFiles(b, "*HTTPRoute.crd.yaml")}
	for _, count := range []int{1, 250, 500, 1000, 2000} {
		var input strings.Builder
		for i := range count {
			fmt.Fprintf(&input, route, i)
		}
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				require.NoError(b, convert.Run([]string{"-"}, options, strings.NewReader(input.String()), io.Discard, io.Discard))
			}
		})
	}
}

package check_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/kubesynth/kubesynth/internal/testbed"
)

func testDiff(t *testing.T, cluster *testbed.Cluster) {
	kubectl := func(commands ...string) {
		for _, command := range commands {
			cluster.Kubectl(t, append(strings.Fields(command), "--namespace=diff")...)
		}
	}
	defineThings(t, cluster)
	kubectl("create namespace diff", "create configmap foreign", "create secret generic foreign", "create deployment foreign --image=app:1")
	edits := read(t, "diff.txt")
	workspace := newWorkspace(t, cluster)
	workspace.Require(testbed.Kubernetes, testbed.Random)
	workspace.Write("main.tf", side(edits, "-"))
	workspace.Init()
	workspace.Apply()
	options := asStack(t, workspace, cluster.Kubeconfig)
	report := func(variables ...string) string {
		options.Vars = variables
		got := run(t, options)
		assert.NoError(t, got.err)
		text, _, _ := strings.Cut(got.stdout, "\nThe plan is kept.")
		return text
	}

	assert.Equal(t, "No changes.\n\n0 errors, 0 warnings.\n", report("waits=1"))
	assert.Equal(t, 6, strings.Count(workspace.Run("show", "kubesynth.tfplan"), "will be updated in-place"))

	kubectl("scale deployment drift-only --replicas=5", "set image deployment drift-only drift-and-edit app=app:hotfix",
		"label deployment drift-only --overwrite team=other tier- added=1", "delete configmap drift-deleted",
		`patch secret drift-secret -p {"stringData":{"key":"planted-marker-by-hand"}}`, `patch configmap drift-manifest -p {"data":{"a":"2"}}`)
	workspace.Write("main.tf", side(edits, "+"))
	pinned(t, "diff.golden", report())
}

// anyValue draws from so few words that two values have much in common.
func anyValue(draw *rapid.T, depth int) any {
	switch rapid.IntRange(0, min(depth*3, 3)).Draw(draw, "shape") {
	case 0:
		return rapid.SampledFrom([]any{"w1", "w2", "w3", "w4\nw5\n", "w4\nw5", "", "0", 0, false}).Draw(draw, "scalar")
	case 1:
		list := make([]any, rapid.IntRange(0, 3).Draw(draw, "length"))
		for i := range list {
			list[i] = anyValue(draw, depth-1)
		}
		return list
	}
	object := map[string]any{}
	for _, key := range []string{"name", "port", "other"} {
		if rapid.Bool().Draw(draw, "has") {
			object[key] = anyValue(draw, depth-1)
		}
	}
	return object
}

// mutated returns a value with some parts drawn anew, and some items moved, added or removed.
func mutated(draw *rapid.T, value any) any {
	if rapid.IntRange(0, 7).Draw(draw, "anew") == 7 {
		return anyValue(draw, 2)
	}
	switch value := value.(type) {
	case map[string]any:
		object := map[string]any{}
		for _, key := range slices.Sorted(maps.Keys(value)) {
			object[key] = mutated(draw, value[key])
		}
		return object
	case []any:
		pool := rapid.Permutation(append(slices.Clone(value), anyValue(draw, 2))).Draw(draw, "order")
		list := pool[:rapid.IntRange(0, len(pool)).Draw(draw, "length")]
		for i := range list {
			list[i] = mutated(draw, list[i])
		}
		return list
	}
	return value
}

func TestEachChangeShowsAndNothingElse(t *testing.T) {
	require.NoError(t, flag.Set("rapid.seed", "1"))
	word := regexp.MustCompile(`w\d`)
	report := func(before, after any) string {
		side := func(spec any) []byte {
			object := map[string]any{"apiVersion": "example.com/v1", "kind": "Thing", "metadata": map[string]any{"name": "a"}, "spec": map[string]any{"it": spec}}
			text, _ := json.Marshal(map[string]any{"manifest": object, "object": object})
			return text
		}
		return run(t, fromText(planOf(change("kubernetes_manifest.a", `"update"`, fmt.Sprintf(`"before": %s, "after": %s`, side(before), side(after)))))).stdout
	}
	rapid.Check(t, func(draw *rapid.T) {
		for range 5 {
			before := anyValue(draw, 3)
			after := mutated(draw, before)
			require.Contains(draw, report(before, before), "No changes.")
			got := report(before, after)
			require.Equal(draw, reflect.DeepEqual(before, after), strings.Contains(got, "No changes."), "%#v\n%#v", before, after)
			for _, each := range word.FindAllString(fmt.Sprint(before, after), -1) {
				if strings.Contains(fmt.Sprint(before), each) != strings.Contains(fmt.Sprint(after), each) {
					require.Contains(draw, got, each, "%#v\n%#v", before, after)
				}
			}
		}
	})
}

func TestADefaultOfTheProviderAloneShows(t *testing.T) {
	const binding = `{"metadata": [{"name": "a"}], "subject": [{"kind": "ServiceAccount", "name": "a", "namespace": %q}]}`
	got := run(t, fromText(planOf(change("kubernetes_role_binding_v1.a", `"update"`, fmt.Sprintf(`"before": `+binding+`, "after": `+binding, "", "default")))))
	assert.Contains(t, got.stdout, `+ subjects[name=a].namespace: "default"`)
}

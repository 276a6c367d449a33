package custom_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/custom"
	"github.com/kubesynth/kubesynth/internal/testbed"
	"github.com/kubesynth/kubesynth/test/accuracy/pool"
)

var seed = flag.Uint64("seed", 1, "the seed of the pool of mutants")

const poolSize, drawnMutants = 5000, 300

// TestMutantsAgainstTheAPIServer compares our verdict with that of a dry run. Each mutant that the
// server takes must also pass with any one of its values unknown.
func TestMutantsAgainstTheAPIServer(t *testing.T) {
	cluster := testbed.StartCluster(t)
	t.Run("own", func(t *testing.T) { compareMutants(t, cluster, kindsIn(t, "testdata/kinds")) })
	t.Run("published", func(t *testing.T) { compareMutants(t, cluster, kindsIn(t, testbed.Shared(t, "crds"))) })
}

func compareMutants(t *testing.T, cluster *testbed.Cluster, kinds []sampleKind) {
	for _, kind := range kinds {
		status, answer := cluster.Post(t, "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", kind.definition.CustomResourceDefinition)
		require.Equal(t, http.StatusCreated, status, string(answer))
	}
	cluster.AwaitDefinitions(t)
	ask := func(kind sampleKind, object map[string]any) (taken bool, answer string) {
		path := "/apis/" + object["apiVersion"].(string) + "/namespaces/default/" + kind.definition.Spec.Names.Plural
		status, body := cluster.Post(t, path+"?dryRun=All&fieldValidation=Strict", object)
		return status == http.StatusCreated, string(body)
	}
	// All mutants of a faulty example would count as refused, and as caught.
	for _, kind := range kinds {
		for _, example := range kind.examples {
			taken, answer := ask(kind, example)
			require.True(t, taken, answer)
			require.Empty(t, lines(kind.check(example)), kind.file)
		}
	}

	numbers := make([]uint64, poolSize)
	for i := range numbers {
		numbers[i] = uint64(i)
	}
	numbers = pool.Draw(t, numbers, drawnMutants)
	tally := map[string]int{}
	for _, number := range numbers {
		// Each mutant has its own generator, so it is the same in every draw.
		m := mutator{rand.New(rand.NewPCG(*seed, number))}
		kind := pick(m, kinds)
		mutant := runtime.DeepCopyJSON(pick(m, kind.examples))
		for range 1 + m.IntN(2) {
			m.mutate(mutant, kind.version(mutant).Schema)
		}
		taken, answer := ask(kind, mutant)
		found := kind.check(mutant)
		text, _ := json.Marshal(mutant)
		about := fmt.Sprintf("mutant %d: %s", number, text)

		verdict := verdictOf(found)
		if !taken {
			tally["refused by the server, "+verdict]++
			assert.NotEqual(t, passed, verdict, "a miss: %s\n%s", about, answer)
			continue
		}
		tally["taken by the server, "+verdict]++
		assert.Contains(t, []string{passed, unsendable}, verdict, "a false alarm: %s\n%s", about, lines(found))
		if verdict == passed {
			pick(m, placesIn(mutant, nil)).set(tree.Unknown{})
			assert.Empty(t, lines(kind.check(mutant)), "mutant %d: %v", number, mutant)
		}
	}
	for _, outcome := range slices.Sorted(maps.Keys(tally)) {
		t.Logf("%5d %s", tally[outcome], outcome)
	}
	assert.Greater(t, min(tally["taken by the server, "+passed], tally["refused by the server, "+refused]), len(numbers)/5, "the mutants are one-sided")
}

const passed, refused, converted, unsendable = "passed", "refused", "warned of as converted", "refused for the provider"

func verdictOf(found []custom.Finding) string {
	verdict := passed
	for _, finding := range found {
		switch {
		case finding.Rule == "custom-conversion":
			verdict = converted
		case finding.Rule == "custom-provider":
			verdict = unsendable
		case finding.Severity == diag.Error:
			return refused
		}
	}
	return verdict
}

// A place is a value in an object. Its schema is nil where none describes it.
type place struct {
	value  any
	schema *apiextensionsv1.JSONSchemaProps
	set    func(any)
}

// placesIn leaves out apiVersion and kind. Setting an entry to nil removes it.
func placesIn(value any, schema *apiextensionsv1.JSONSchemaProps) (places []place) {
	add := func(p place) { places = append(append(places, p), placesIn(p.value, p.schema)...) }
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			if value["metadata"] != nil && (key == "apiVersion" || key == "kind") {
				continue
			}
			add(place{value[key], entrySchema(schema, key), func(to any) {
				if value[key] = to; to == nil {
					delete(value, key)
				}
			}})
		}
	case []any:
		for i, item := range value {
			p := place{value: item, set: func(to any) { value[i] = to }}
			if schema != nil && schema.Items != nil {
				p.schema = schema.Items.Schema
			}
			add(p)
		}
	}
	return places
}

func entrySchema(schema *apiextensionsv1.JSONSchemaProps, key string) *apiextensionsv1.JSONSchemaProps {
	if schema == nil {
		return nil
	}
	if property, declared := schema.Properties[key]; declared {
		return &property
	}
	if schema.AdditionalProperties != nil {
		return schema.AdditionalProperties.Schema
	}
	return nil
}

type mutator struct{ *rand.Rand }

func pick[T any](m mutator, from []T) T { return from[m.IntN(len(from))] }

var (
	texts    = []any{"", "a", "web", "Web Site", "80", "true", "/a/../b", "/path", "*.example.com", "10.0.0.1", "5m", "1Gi", "2026-01-02T03:04:05Z", strings.Repeat("x", 300)}
	integers = []any{int64(-1), int64(0), int64(1), int64(2), int64(100), int64(65536), int64(1 << 31)}
	anything = slices.Concat(texts[:6], integers[:3], []any{true, 0.5, []any{}, []any{"a"}, map[string]any{}, map[string]any{"a": "b"}})
)

func (m mutator) mutate(object map[string]any, schema *apiextensionsv1.JSONSchemaProps) {
	p := pick(m, placesIn(object, schema))
	entries, isMap := p.value.(map[string]any)
	items, _ := p.value.([]any)
	switch roll := m.IntN(10); {
	case roll == 0:
		p.set(nil)
	case roll == 1:
		p.set(m.valueFor(nil))
	case roll == 2 && isMap:
		entries["replicaz"] = m.valueFor(nil)
	case isMap && p.schema != nil && len(p.schema.Properties) > 0:
		key := pick(m, slices.Sorted(maps.Keys(p.schema.Properties)))
		entries[key] = m.valueFor(entrySchema(p.schema, key))
	case roll < 6 && len(items) > 0:
		p.set(append(items, runtime.DeepCopyJSONValue(pick(m, items))))
	default:
		p.set(m.valueFor(p.schema))
	}
	// The request names this namespace.
	if metadata, isMap := object["metadata"].(map[string]any); isMap {
		metadata["namespace"] = "default"
	} else {
		object["metadata"] = map[string]any{"namespace": "default"}
	}
}

// valueFor returns a value of a schema's type, which may or may not meet the rest of it.
func (m mutator) valueFor(schema *apiextensionsv1.JSONSchemaProps) (value any) {
	switch {
	case schema == nil || schema.Type == "":
		return runtime.DeepCopyJSONValue(pick(m, anything))
	case len(schema.Enum) > 0 && schema.Type == "string" && m.IntN(4) > 0:
		_ = json.Unmarshal(pick(m, schema.Enum).Raw, &value)
		return value
	case schema.Type == "string":
		return pick(m, texts)
	case schema.Type == "boolean":
		return m.IntN(2) == 0
	case schema.Type == "array":
		return []any{m.valueFor(schema.Items.Schema), m.valueFor(schema.Items.Schema)}[:m.IntN(3)]
	case schema.Type == "object":
		entries := map[string]any{}
		for _, key := range append(slices.Sorted(maps.Keys(schema.Properties)), "extra") {
			if inner := entrySchema(schema, key); inner != nil && (slices.Contains(schema.Required, key) || m.IntN(len(schema.Properties)+1) == 0) {
				entries[key] = m.valueFor(inner)
			}
		}
		return entries
	default:
		return pick(m, integers)
	}
}

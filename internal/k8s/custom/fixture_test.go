package custom_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"

	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/custom"
)

// parse reads YAML in which "?" is an unknown value, "?..." any number of items, and the key "?" any further keys.
func parse(t testing.TB, text string) (object map[string]any) {
	t.Helper()
	require.NoError(t, utilyaml.Unmarshal([]byte(text), &object))
	return withUnknowns(object).(map[string]any)
}

func withUnknowns(value any) any {
	switch value := value.(type) {
	case map[string]any:
		for key, entry := range value {
			value[key] = withUnknowns(entry)
		}
		if _, open := value["?"]; open {
			delete(value, "?")
			value[tree.UnknownKey] = tree.Unknown{}
		}
	case []any:
		for i, item := range value {
			value[i] = withUnknowns(item)
		}
	case string:
		if value == "?" || value == "?..." {
			return tree.Unknown{Spread: value != "?"}
		}
	}
	return value
}

func readFile(t testing.TB, path ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	require.NoError(t, err)
	return string(text)
}

func define(t testing.TB, text string) *custom.Definition {
	t.Helper()
	definition, faults := custom.ReadDefinition(parse(t, text))
	require.Empty(t, faults)
	return definition
}

// widgets goes through the text that a generated package embeds.
func widgets(t testing.TB) *custom.Version {
	t.Helper()
	version, err := custom.ParseVersion(define(t, readFile(t, "testdata", "widgets.yaml")).Served[0].JSON())
	require.NoError(t, err)
	return version
}

func widget(t testing.TB, spec string) map[string]any {
	t.Helper()
	return parse(t, "{apiVersion: example.com/v1, kind: Widget, metadata: {name: w, namespace: default}, spec: {"+spec+"}}")
}

func lines(found []custom.Finding) string {
	all := make([]string, len(found))
	for i, finding := range found {
		all[i] = finding.String()
	}
	return strings.Join(all, "\n")
}

package updates

import (
	"os"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/k8s/fields"
)

// A misspelt key would match nothing, in silence. The rules are tested on a cluster, with the command.
func TestEachKeyNamesAField(t *testing.T) {
	known, seen := map[string]bool{}, map[*fields.Block]bool{}
	var visit func(*fields.Block)
	visit = func(block *fields.Block) {
		if block == nil || seen[block] {
			return
		}
		seen[block] = true
		for _, field := range block.Fields {
			known[keyOf(block, field)] = true
			visit(field.Child)
		}
	}
	for _, resource := range fields.Resources {
		visit(resource.Root())
	}
	for _, file := range []string{"defaults.go", "leftovers.go"} {
		text, err := os.ReadFile(file)
		require.NoError(t, err)
		keys := regexp.MustCompile(`"([a-z]+\.[A-Z]\w+\.\w+)"`).FindAllSubmatch(text, -1)
		require.NotEmpty(t, keys)
		for _, key := range keys {
			assert.True(t, known[string(key[1])], "%s: %s", file, key[1])
		}
	}
}

package splice_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/core/splice"
)

// The tests of package tf compare the restored bytes with those of the real cdktf.

func TestWhatCdktfResolvesOrRefusesIsNotWithheld(t *testing.T) {
	for _, value := range []any{
		"${TfToken[TOKEN.1]}", "#{TfToken[TOKEN.1]}", "port -1.888154589708e+298", "${var.name}", "String Map Token Value", -123456789.0, nil,
		map[string]any{"&{TfToken[TOKEN.1]}": ""}, map[string]any{"__proto__": 1.0}, map[string]any{"é": 1.0},
	} {
		data := map[string]any{"list": []any{value, []any{"literal"}}}
		splice.NewStash().Withhold(data)
		require.IsType(t, []any{}, data["list"], "%v", value)
		assert.Equal(t, value, data["list"].([]any)[0])
		assert.Contains(t, data["list"].([]any)[1], "interrupted_synth")
	}
}

func TestRestore(t *testing.T) {
	stash := splice.NewStash()
	data := map[string]any{"block": map[string]any{"b": []any{}, "a": "<\n"}, "text": "kept"}
	stash.Withhold(data)
	file, err := json.MarshalIndent(data, "", "  ")
	require.NoError(t, err)

	whole, err := stash.Restore(file)
	require.NoError(t, err)
	assert.Equal(t, []string{`{`, `  "block": {`, `    "a": "<\n",`, `    "b": [`, `    ]`, `  },`, `  "text": "kept"`, `}`}, strings.Split(string(whole), "\n"))

	_, err = stash.Restore([]byte(strings.Replace(string(file), " 0 }", " 1 }", 1)))
	assert.ErrorContains(t, err, "stands for nothing")
}

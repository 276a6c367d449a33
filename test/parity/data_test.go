package parity

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

type object = map[string]any

// dig returns the value at a path in JSON data, or nil. A step is a key or an index.
func dig(data any, path ...any) any {
	for _, step := range path {
		if key, isKey := step.(string); isKey {
			members, _ := data.(object)
			data = members[key]
		} else if elements, _ := data.([]any); step.(int) < len(elements) {
			data = elements[step.(int)]
		} else {
			return nil
		}
	}
	return data
}

func parseJSON(t *testing.T, text string) (data any) {
	t.Helper()
	require.NoError(t, json.Unmarshal([]byte(text), &data))
	return data
}

func toJSON(t *testing.T, data any) string {
	t.Helper()
	text, err := json.Marshal(data)
	require.NoError(t, err)
	return string(text)
}

// assertSame names the first paths at which large JSON data differs.
func assertSame(t *testing.T, want, got any, what string) {
	t.Helper()
	const most = 20
	if found := differences("", want, got); found != nil {
		t.Errorf("%s: %d differences:\n%s", what, len(found), strings.Join(found[:min(most, len(found))], "\n"))
	}
}

func differences(path string, want, got any) (found []string) {
	if reflect.DeepEqual(want, got) {
		return nil
	}
	if wanted, isObject := want.(object); isObject {
		for _, key := range slices.Sorted(maps.Keys(wanted)) {
			found = append(found, differences(path+"."+key, wanted[key], dig(got, key))...)
		}
	} else if wanted, isList := want.([]any); isList {
		for i := range wanted {
			found = append(found, differences(fmt.Sprintf("%s[%d]", path, i), wanted[i], dig(got, i))...)
		}
	}
	if found == nil {
		found = []string{fmt.Sprintf("%s\n  - %.500s\n  + %.500s", path, fmt.Sprintf("%#v", want), fmt.Sprintf("%#v", got))}
	}
	return found
}

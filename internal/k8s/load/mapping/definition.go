package mapping

import (
	"encoding/json"
	"maps"
	"math"
	"reflect"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	strictjson "sigs.k8s.io/json"

	"github.com/kubesynth/kubesynth/internal/core/tree"
)

// asReturned gives a CustomResourceDefinition's spec the form in which the API server returns it.
// Any difference fails the apply and taints the resource, and the next apply would then delete the
// definition with all its objects. A spec that the server would refuse stays as it is, for the checks to find.
func (m *mapper) asReturned(written any) any {
	var spec apiextensionsv1.CustomResourceDefinitionSpec
	text, _ := json.Marshal(written) // These values were all decoded from JSON.
	if strays, err := strictjson.UnmarshalStrict(text, &spec, strictjson.DisallowUnknownFields); err != nil || strays != nil {
		return written
	}
	var returned any
	text, _ = json.Marshal(spec)
	_ = utiljson.Unmarshal(text, &returned)
	kept, _ := m.common(written, returned, tree.Path{"spec"})
	return kept
}

// common returns the parts of what is returned that were written, and that the provider can send.
func (m *mapper) common(written, returned any, path tree.Path) (_ any, sendable bool) {
	switch returned := returned.(type) {
	case map[string]any:
		entries, _ := written.(map[string]any)
		kept := make(map[string]any, len(entries))
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			if returned[key] == nil {
				if !isEmpty(entries[key]) {
					m.notice(path.With(key).String(), "left out, since the API server ignores it")
				}
			} else if entry, sendable := m.common(entries[key], returned[key], append(path, key)); sendable {
				kept[key] = entry
			}
		}
		return kept, true
	case []any:
		items, _ := written.([]any)
		kept := make([]any, 0, len(items))
		for i := range min(len(items), len(returned)) {
			if item, sendable := m.common(items[i], returned[i], append(path, i)); sendable {
				kept = append(kept, item)
			}
		}
		return kept, len(kept) > 0 || len(items) == 0
	case float64:
		if math.Abs(returned) >= 1<<63 {
			m.warn(path.String(), "left out, since the provider takes no whole number that needs more than 64 bits once the API server has rounded it")
			return nil, false
		}
	case nil:
		m.warn(path.String(), "left out, since the provider sends no null")
		return nil, false
	}
	return returned, true
}

func isEmpty(plain any) bool {
	value := reflect.ValueOf(plain)
	return plain == nil || value.IsZero() || (value.Kind() == reflect.Slice || value.Kind() == reflect.Map) && value.Len() == 0
}

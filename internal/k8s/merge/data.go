package merge

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/kubesynth/kubesynth/internal/k8s/model/synthesized"
)

// Object is JSON data in the API's spelling.
type Object = map[string]any

var dig = synthesized.Dig

func sortedKeys(o Object) []string { return slices.Sorted(maps.Keys(o)) }

func clone(value any) any {
	switch value := value.(type) {
	case Object:
		copied := make(Object, len(value))
		for key, entry := range value {
			copied[key] = clone(entry)
		}
		return copied
	case []any:
		copied := make([]any, len(value))
		for i, element := range value {
			copied[i] = clone(element)
		}
		return copied
	}
	return value
}

// Equal compares JSON data, whatever Go types its numbers have.
func Equal(a, b any) bool {
	first, _ := json.Marshal(a)
	second, _ := json.Marshal(b)
	return string(first) == string(second)
}

// Holds reports whether a value is another, but for further fields in its objects.
func Holds(whole, part any) bool {
	switch part := part.(type) {
	case Object:
		entries, _ := whole.(Object)
		for key, entry := range part {
			if !Holds(entries[key], entry) {
				return false
			}
		}
		return true
	case []any:
		list, _ := whole.([]any)
		return slices.EqualFunc(list, part, Holds)
	}
	return Equal(whole, part)
}

// Written returns an object without its status, and without the server's notes on it.
func Written(live Object) Object {
	o := clone(live).(Object)
	delete(o, "status")
	metadata, _ := o["metadata"].(Object)
	for _, note := range serversNotes {
		delete(metadata, note)
	}
	return o
}

var serversNotes = []string{"uid", "resourceVersion", "generation", "creationTimestamp", "managedFields"}

// Clone returns a copy that shares nothing.
func Clone(o Object) Object { return clone(o).(Object) }

package object

import (
	"encoding/base64"
	"encoding/json"
	"reflect"

	"k8s.io/apimachinery/pkg/api/resource"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/kubesynth/kubesynth/internal/core/tree"
)

// Manifest returns the object as plain values, in the form in which the API server returns it:
// without nulls or unset fields, and with canonical quantities.
func (o *Object) Manifest() map[string]any {
	manifest := Plain(reflect.ValueOf(o.Value)).(map[string]any)
	manifest["apiVersion"], manifest["kind"] = o.Type.ToAPIVersionAndKind()
	for key, value := range o.Rest {
		if value != nil {
			manifest[key] = withoutNulls(value)
		}
	}
	for _, field := range o.Unknown {
		if field.value != nil {
			put(manifest, field.path, withoutNulls(field.value))
		}
	}
	return manifest
}

// put returns parent with a value at a path. It adds the objects that were left out for being empty, but no list item.
func put(parent any, path tree.Path, value any) any {
	if len(path) == 0 {
		return value
	}
	if i, isIndex := path[0].(int); isIndex {
		items, _ := parent.([]any)
		if i < len(items) {
			items[i] = put(items[i], path[1:], value)
		}
		return parent
	}
	entries, isObject := parent.(map[string]any)
	if !isObject {
		entries = map[string]any{}
	}
	key := path[0].(string)
	if entry := put(entries[key], path[1:], value); entry != nil {
		entries[key] = entry
	}
	return entries
}

func withoutNulls(value any) any {
	switch value := value.(type) {
	case map[string]any:
		for key, entry := range value {
			if withoutNulls(entry) == nil {
				delete(value, key)
			}
		}
	case []any:
		for _, item := range value {
			withoutNulls(item)
		}
	}
	return value
}

// IsUnset reports whether the API server takes a field's value for no value at all. A pointer to
// zero is set.
func IsUnset(value reflect.Value) bool {
	switch t := value.Type(); {
	case t.Kind() == reflect.Slice || t.Kind() == reflect.Map:
		return value.Len() == 0
	case IsNested(t):
		for _, field := range Fields(t) {
			if !IsUnset(value.FieldByIndex(field.Index)) {
				return false
			}
		}
		return true
	case t == reflect.TypeFor[resource.Quantity]():
		quantity := value.Interface().(resource.Quantity)
		return quantity.IsZero()
	default:
		return value.IsZero()
	}
}

// Plain returns part of an API struct as nil, bool, int64, string, []any or map[string]any.
func Plain(value reflect.Value) any {
	switch t := value.Type(); {
	case t.Kind() == reflect.Pointer:
		return Plain(value.Elem())
	case t.Kind() == reflect.String:
		return value.String()
	case t.Kind() == reflect.Bool:
		return value.Bool()
	case value.CanInt():
		return value.Int()
	case t == bytesType:
		return base64.StdEncoding.EncodeToString(value.Bytes())
	case t.Kind() == reflect.Slice:
		items := make([]any, value.Len())
		for i := range items {
			items[i] = Plain(value.Index(i))
		}
		return items
	case t.Kind() == reflect.Map:
		entries := make(map[string]any, value.Len())
		for key, entry := range value.Seq2() {
			entries[key.String()] = Plain(entry)
		}
		return entries
	case IsNested(t):
		return plainStruct(value)
	default:
		// These types were decoded from JSON, so they encode.
		var plain any
		data, _ := json.Marshal(value.Interface())
		_ = utiljson.Unmarshal(data, &plain)
		return plain
	}
}

func plainStruct(value reflect.Value) map[string]any {
	entries := map[string]any{}
	for _, field := range Fields(value.Type()) {
		entry := value.FieldByIndex(field.Index)
		if !IsUnset(entry) || !field.Optional && entry.CanInt() {
			entries[field.Name] = Plain(entry)
		}
	}
	return entries
}

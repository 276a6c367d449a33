package object

import (
	"encoding/json"
	"reflect"
	"strings"
	"sync"
)

// A Field is one field of an API struct, by its name in YAML.
type Field struct {
	Name  string
	Index []int
	Type  reflect.Type
	// Inline names the embedded struct that declares the field, if any.
	Inline string
	// Optional is set for a field that the API leaves out when it is zero.
	Optional bool
}

var fieldCache sync.Map

// Fields returns the fields of an API struct, with those of its inline structs.
func Fields(t reflect.Type) []Field {
	if fields, ok := fieldCache.Load(t); ok {
		return fields.([]Field)
	}
	var fields []Field
	for i := range t.NumField() {
		field := t.Field(i)
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		if !field.Anonymous || name != "" {
			fields = append(fields, Field{Name: name, Index: field.Index, Type: field.Type, Optional: strings.Contains(options, "omit")})
			continue
		}
		for _, inner := range Fields(field.Type) {
			inner.Index, inner.Inline = append([]int{i}, inner.Index...), field.Name
			fields = append(fields, inner)
		}
	}
	fieldCache.Store(t, fields)
	return fields
}

// IsNested reports whether t is a struct that YAML writes as an object, unlike a Quantity or a Time.
func IsNested(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && !reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]())
}

// Visit calls visit for each nested struct in value, parents first.
func Visit(value reflect.Value, visit func(reflect.Value)) {
	switch {
	case value.Kind() == reflect.Pointer && !value.IsNil():
		Visit(value.Elem(), visit)
	case value.Kind() == reflect.Slice && IsNested(value.Type().Elem()):
		for i := range value.Len() {
			Visit(value.Index(i), visit)
		}
	case IsNested(value.Type()):
		visit(value)
		for _, field := range Fields(value.Type()) {
			Visit(value.FieldByIndex(field.Index), visit)
		}
	}
}

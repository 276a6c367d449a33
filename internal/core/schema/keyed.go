package schema

import (
	"fmt"
	"reflect"
)

// Presetter is implemented by the marker of a keyed struct that has entries which a program need not, or cannot, set.
type Presetter interface {
	// Presets returns the text of each such entry. A field that is set takes its place.
	Presets() map[string]string
}

// Of returns the field's value in the struct that a pointer leads to. That of an inline field is the pointer.
func (f *Field) Of(pointer reflect.Value) reflect.Value {
	if f.Inline {
		return pointer
	}
	return pointer.Elem().Field(f.Index)
}

// Inline returns the attribute whose fields stand among the struct's own, or nil. A nil Struct has none.
func (s *Struct) Inline() *Field {
	if s == nil {
		return nil
	}
	return s.inline
}

// GoPath continues a Go field path to a value of the type with keys, which are strings, and indexes.
func (t *Type) GoPath(path string, steps ...any) string {
	for _, step := range steps {
		key, isKey := step.(string)
		switch field := t.Struct.Field(key); {
		case isKey && field != nil:
			path, t = Join(path, field.GoName), field.Type
			continue
		case t.Struct != nil && t.Struct.Presets[key] != "": // No field stands for it.
			return path
		case t.Struct != nil && t.Struct.Rest != nil:
			path = Join(path, t.Struct.Rest.GoName)
		}
		if path, t = path+fmt.Sprintf("[%#v]", step), t.Elem; t == nil {
			t = Any
		}
	}
	return path
}

// Join adds a field to a Go field path. Either may be empty, as the name of an inline field is.
func Join(path, goName string) string {
	if path == "" || goName == "" {
		return path + goName
	}
	return path + "." + goName
}

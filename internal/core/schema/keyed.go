package schema

import "reflect"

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

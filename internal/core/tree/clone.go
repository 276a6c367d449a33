package tree

import (
	"reflect"

	"github.com/kubesynth/kubesynth/internal/core/placeholder"
	"github.com/kubesynth/kubesynth/internal/core/schema"
)

// Clone copies a generated struct or the value of a generated field, so that the copy shares
// nothing with it. Placeholders keep their meaning.
func Clone(value reflect.Value) reflect.Value {
	return clone(value, schema.TypeOf(value.Type()))
}

func clone(value reflect.Value, typ *schema.Type) reflect.Value {
	if value.IsNil() {
		return value
	}
	if typ.Kind == schema.Dynamic {
		normal := Normalize(value.Interface())
		if normal == nil {
			// An explicit null must not turn into an unset field.
			normal = placeholder.New(reflect.TypeFor[*bool](), nil).Interface()
		}
		return reflect.ValueOf(&normal).Elem()
	}
	if meaning := placeholder.Lookup(value); meaning != nil {
		return meaning.Copy(typ.Go, func() reflect.Value { return cloneContent(value, typ) })
	}
	return cloneContent(value, typ)
}

func cloneContent(value reflect.Value, typ *schema.Type) reflect.Value {
	if value.Kind() == reflect.Pointer {
		copied := placeholder.Allocate(typ.Go.Elem())
		copied.Elem().Set(value.Elem())
		detach(copied.Elem(), typ)
		return copied
	}
	copied := reflect.New(typ.Go).Elem()
	copied.Set(value)
	detach(copied, typ)
	return copied
}

// detach replaces what a shallow copy still shares.
func detach(held reflect.Value, typ *schema.Type) {
	switch {
	case typ.Kind == schema.Object:
		for _, field := range typ.Struct.Fields {
			if field.Inline {
				detach(held, field.Type)
			} else if member := held.Field(field.Index); !member.IsNil() {
				member.Set(clone(member, field.Type))
			}
		}
		if rest := typ.Struct.Rest; rest != nil {
			held.Field(rest.Index).Set(clone(held.Field(rest.Index), rest.Type))
		}
	case typ.Kind == schema.List && !held.IsNil():
		list := reflect.MakeSlice(held.Type(), held.Len(), max(held.Len(), 1)) // Even an empty one needs an address of its own.
		for i := range held.Len() {
			list.Index(i).Set(clone(held.Index(i), typ.Elem))
		}
		held.Set(list)
	case typ.Kind == schema.Map && !held.IsNil():
		entries := reflect.MakeMapWithSize(held.Type(), held.Len())
		for key, entry := range held.Seq2() {
			entries.SetMapIndex(key, clone(entry, typ.Elem))
		}
		held.Set(entries)
	}
}

package tree

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/kubesynth/kubesynth/internal/core/schema"
)

// Decode fills a pointer to a generated struct from data in the shape that ToTerraform returns.
// Strings stay templates, and a null leaves its field unset.
func Decode(attributes map[string]any, config any) error {
	target := reflect.ValueOf(config)
	decoded, err := decode(Normalize(attributes), schema.TypeOf(target.Type()), "")
	if err == nil && !decoded.IsNil() {
		target.Elem().Set(decoded.Elem())
	}
	return err
}

// DecodeValue returns JSON data as the value of a field of a type.
func DecodeValue(data any, typ *schema.Type) (reflect.Value, error) { return decode(data, typ, "") }

func decode(data any, typ *schema.Type, path string) (reflect.Value, error) {
	if data == nil {
		return reflect.Zero(typ.Go), nil
	}
	if typ.Kind == schema.Dynamic {
		return reflect.ValueOf(data), nil
	}
	heldType := typ.Go
	if heldType.Kind() == reflect.Pointer {
		heldType = heldType.Elem()
	}
	held := reflect.New(heldType).Elem()
	list, isList := data.([]any)
	entries, isMap := data.(map[string]any)
	number, isNumber := data.(float64)
	var err error
	switch {
	case held.CanInt() && isNumber && number == float64(int(number)):
		held.SetInt(int64(number))
	case typ.Kind == schema.List && isList:
		err = decodeList(list, held, typ.Elem, path)
	case typ.Kind == schema.Map && isMap:
		err = decodeMap(entries, held, typ.Elem, path)
	case typ.Kind == schema.Object && isMap:
		err = decodeObject(entries, held, typ.Struct, path)
	case reflect.TypeOf(data) == heldType:
		held.Set(reflect.ValueOf(data))
	default:
		err = fmt.Errorf("%s: a %T does not fit the type %v", path, data, typ.Go)
	}
	if typ.Go.Kind() == reflect.Pointer {
		return held.Addr(), err
	}
	return held, err
}

func decodeList(list []any, into reflect.Value, elementType *schema.Type, path string) error {
	into.Set(reflect.MakeSlice(into.Type(), len(list), len(list)))
	for i, data := range list {
		element, err := decode(data, elementType, fmt.Sprintf("%s[%d]", path, i))
		if err != nil {
			return err
		}
		into.Index(i).Set(element)
	}
	return nil
}

func decodeMap(entries map[string]any, into reflect.Value, entryType *schema.Type, path string) error {
	into.Set(reflect.MakeMapWithSize(into.Type(), len(entries)))
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		entry, err := decode(entries[key], entryType, fmt.Sprintf("%s[%q]", path, key))
		if err != nil {
			return err
		}
		into.SetMapIndex(reflect.ValueOf(key), entry)
	}
	return nil
}

func decodeObject(members map[string]any, into reflect.Value, plan *schema.Struct, path string) error {
	if path != "" {
		path += "."
	}
	for _, name := range slices.Sorted(maps.Keys(members)) {
		if err := decodeMember(name, members[name], into, plan, path); err != nil {
			return err
		}
	}
	return nil
}

func decodeMember(name string, data any, into reflect.Value, plan *schema.Struct, path string) error {
	field := plan.Field(name)
	inner, isObject := data.(map[string]any)
	switch preset, isPreset := plan.Presets[name]; {
	case field == nil && isPreset && data == preset:
	case field == nil && plan.Rest != nil:
		rest := into.Field(plan.Rest.Index).Addr().Interface().(*map[string]any)
		if *rest == nil {
			*rest = map[string]any{}
		}
		(*rest)[name] = data
	case field == nil:
		return fmt.Errorf("%s%s: %v has no such field", path, name, plan.Go)
	case field.Inline && isObject:
		return decodeObject(inner, into, field.Type.Struct, path+name)
	case field.Inline:
		return fmt.Errorf("%s%s: a %T is not an object", path, name, data)
	default:
		member, err := decode(data, field.Type, path+name)
		if err != nil {
			return err
		}
		into.Field(field.Index).Set(member)
	}
	return nil
}

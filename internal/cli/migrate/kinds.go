package migrate

import (
	"go/types"
	"reflect"
	"strings"
)

func packagePath(object types.Object) string {
	if object == nil || object.Pkg() == nil {
		return ""
	}
	return object.Pkg().Path()
}

func isOurs(object types.Object) bool {
	return strings.HasPrefix(packagePath(object), kubesynthPath+"/")
}

func isFrom(object types.Object, path string) bool { return packagePath(object) == path }

// generatedStruct returns the fields of a struct of our generated packages, or nil.
func generatedStruct(typ types.Type) *types.Struct {
	named, ok := types.Unalias(typ).(*types.Named)
	if !ok || !isOurs(named.Obj()) || strings.HasPrefix(named.Obj().Pkg().Path()+"/", tfPath+"/") {
		return nil
	}
	fields, _ := named.Underlying().(*types.Struct)
	return fields
}

// isHandle is true of constructs and references, which the official bindings declare as interfaces.
func isHandle(typ types.Type) bool {
	fields := generatedStruct(typ)
	if fields == nil {
		return false
	}
	for field := range fields.Fields() {
		if field.Embedded() {
			return true
		}
	}
	return false
}

// isBlock is true of configs and nested blocks.
func isBlock(typ types.Type) bool { return generatedStruct(typ) != nil && !isHandle(typ) }

func isBlockPointer(typ types.Type) bool { return isPointer(typ) && isBlock(pointee(typ)) }

func isBlockList(typ types.Type) bool {
	list, ok := types.Unalias(typ).(*types.Slice)
	return ok && isBlockPointer(list.Elem())
}

func isPointer(typ types.Type) bool {
	_, ok := typ.Underlying().(*types.Pointer)
	return ok
}

// pointee returns what a pointer points to, and any other type itself.
func pointee(typ types.Type) types.Type {
	if pointer, ok := typ.Underlying().(*types.Pointer); ok {
		return pointer.Elem()
	}
	return typ
}

// elementOf returns the element type of a slice or a map, or nil.
func elementOf(typ types.Type) types.Type {
	switch typ := typ.Underlying().(type) {
	case *types.Slice:
		return typ.Elem()
	case *types.Map:
		return typ.Elem()
	}
	return nil
}

func isSlice(typ types.Type) bool {
	_, ok := typ.Underlying().(*types.Slice)
	return ok
}

func isMap(typ types.Type) bool {
	_, ok := typ.Underlying().(*types.Map)
	return ok
}

func isBasic(typ types.Type, class types.BasicInfo) bool {
	basic, ok := typ.Underlying().(*types.Basic)
	return ok && basic.Info()&class != 0
}

func isBoolPointer(typ types.Type) bool {
	return isPointer(typ) && isBasic(pointee(typ), types.IsBoolean)
}

func isAny(typ types.Type) bool {
	methods, ok := types.Unalias(typ).(*types.Interface)
	if named, isNamed := types.Unalias(typ).(*types.Named); isNamed {
		methods, ok = named.Underlying().(*types.Interface)
	}
	return ok && methods.Empty()
}

func isResolvable(typ types.Type) bool {
	methods := types.NewMethodSet(typ)
	return methods.Lookup(nil, "Resolve") != nil && methods.Lookup(nil, "CreationStack") != nil
}

// isValid is false for a type that an error left unknown in any part.
func isValid(typ types.Type) bool {
	for {
		wrapper, ok := types.Unalias(typ).(interface{ Elem() types.Type })
		if !ok {
			_, isTuple := typ.(*types.Tuple)
			return !isTuple && typ.Underlying() != types.Typ[types.Invalid]
		}
		typ = wrapper.Elem()
	}
}

// innermost returns what is inside any pointers, slices and maps.
func innermost(typ types.Type) types.Type {
	for {
		wrapper, ok := types.Unalias(typ).(interface{ Elem() types.Type })
		if !ok {
			return typ
		}
		typ = wrapper.Elem()
	}
}

// holdsBlock reports whether a block is anywhere in data of a type.
func holdsBlock(typ types.Type) bool {
	parts := reachable([]types.Type{typ}, func(typ types.Type) []types.Type {
		if wrapper, ok := typ.Underlying().(interface{ Elem() types.Type }); ok {
			return []types.Type{wrapper.Elem()}
		}
		var exported []types.Type
		if fields, ok := typ.Underlying().(*types.Struct); ok {
			for field := range fields.Fields() {
				if field.Exported() {
					exported = append(exported, field.Type())
				}
			}
		}
		return exported
	})
	for part := range parts {
		if isBlock(part) {
			return true
		}
	}
	return false
}

// keyStyle is how a map names a block's fields.
type keyStyle int

const (
	// camelKeys are jsii's names, which the official bindings read from a map in a list of blocks.
	camelKeys keyStyle = iota
	// terraformKeys pass straight through, as in the content of a dynamic block.
	terraformKeys
)

func (style keyStyle) key(fields *types.Struct, i int) string {
	if style == terraformKeys {
		name, _, _ := strings.Cut(reflect.StructTag(fields.Tag(i)).Get("tf"), ",")
		return name
	}
	name := fields.Field(i).Name()
	return strings.ToLower(name[:1]) + name[1:]
}

// field returns the field of a block that a key names. If there is none, it may return the key that was meant.
func (style keyStyle) field(block types.Type, key string) (field *types.Var, meant string) {
	fields := generatedStruct(block)
	for i := range fields.NumFields() {
		switch candidate := fields.Field(i); {
		case !candidate.Exported():
		case style.key(fields, i) == key:
			return candidate, ""
		case strings.EqualFold(candidate.Name(), strings.ReplaceAll(key, "_", "")):
			meant = style.key(fields, i)
		}
	}
	return nil, meant
}

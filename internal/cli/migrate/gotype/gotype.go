// Package gotype tells apart the Go types that matter to a migration.
package gotype

import (
	"go/types"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/graph"
)

// The import paths that a migration tells apart.
const (
	KubesynthPath = "github.com/kubesynth/kubesynth"
	TFPath        = KubesynthPath + "/tf"
	CdktfPath     = "github.com/hashicorp/terraform-cdk-go/cdktf"
	JSIIPath      = "github.com/aws/jsii-runtime-go"
)

// PackagePath is "" for nil and for what the language declares.
func PackagePath(object types.Object) string {
	if object == nil || object.Pkg() == nil {
		return ""
	}
	return object.Pkg().Path()
}

// IsOurs is true of what kubesynth declares.
func IsOurs(object types.Object) bool {
	return strings.HasPrefix(PackagePath(object), KubesynthPath+"/")
}

// IsFrom is true of what the package with that path declares.
func IsFrom(object types.Object, path string) bool { return PackagePath(object) == path }

// GeneratedStruct returns the fields of a struct of our generated packages, or nil.
func GeneratedStruct(typ types.Type) *types.Struct {
	named, ok := types.Unalias(typ).(*types.Named)
	if !ok || !IsOurs(named.Obj()) || strings.HasPrefix(named.Obj().Pkg().Path()+"/", TFPath+"/") {
		return nil
	}
	fields, _ := named.Underlying().(*types.Struct)
	return fields
}

// IsHandle is true of constructs and references, which the official bindings declare as interfaces.
func IsHandle(typ types.Type) bool {
	fields := GeneratedStruct(typ)
	return fields != nil && slices.ContainsFunc(slices.Collect(fields.Fields()), (*types.Var).Embedded)
}

// IsBlock is true of configs and nested blocks.
func IsBlock(typ types.Type) bool { return GeneratedStruct(typ) != nil && !IsHandle(typ) }

// IsBlockPointer is true of the type of a single block's field.
func IsBlockPointer(typ types.Type) bool { return IsPointer(typ) && IsBlock(Pointee(typ)) }

// IsBlockList is true of the type of a repeated block's field.
func IsBlockList(typ types.Type) bool {
	list, ok := types.Unalias(typ).(*types.Slice)
	return ok && IsBlockPointer(list.Elem())
}

func is[T types.Type](typ types.Type) bool {
	_, ok := typ.Underlying().(T)
	return ok
}

// IsPointer is true of named pointer types too.
func IsPointer(typ types.Type) bool { return is[*types.Pointer](typ) }

// Pointee returns what a pointer points to, and any other type itself.
func Pointee(typ types.Type) types.Type {
	if pointer, ok := typ.Underlying().(*types.Pointer); ok {
		return pointer.Elem()
	}
	return typ
}

// ElementOf returns the element type of a slice or a map, or nil.
func ElementOf(typ types.Type) types.Type {
	switch typ := typ.Underlying().(type) {
	case *types.Slice:
		return typ.Elem()
	case *types.Map:
		return typ.Elem()
	}
	return nil
}

// IsSlice is true of named slice types too.
func IsSlice(typ types.Type) bool { return is[*types.Slice](typ) }

// IsMap is true of named map types too.
func IsMap(typ types.Type) bool { return is[*types.Map](typ) }

// IsBasic is true of a basic type that is in any of the classes.
func IsBasic(typ types.Type, class types.BasicInfo) bool {
	basic, ok := typ.Underlying().(*types.Basic)
	return ok && basic.Info()&class != 0
}

// IsBoolPointer is true of the type of our bool fields, where the official ones took anything.
func IsBoolPointer(typ types.Type) bool {
	return IsPointer(typ) && IsBasic(Pointee(typ), types.IsBoolean)
}

// IsAny is true of the empty interface, but not of a type parameter.
func IsAny(typ types.Type) bool {
	_, isParameter := types.Unalias(typ).(*types.TypeParam)
	methods, ok := typ.Underlying().(*types.Interface)
	return ok && !isParameter && methods.Empty()
}

// IsResolvable is true of cdktf's expressions.
func IsResolvable(typ types.Type) bool {
	methods := types.NewMethodSet(typ)
	return methods.Lookup(nil, "Resolve") != nil && methods.Lookup(nil, "CreationStack") != nil
}

// IsValid is false for a type that an error left unknown in any part.
func IsValid(typ types.Type) bool {
	typ = Innermost(typ)
	_, isTuple := typ.(*types.Tuple)
	return !isTuple && typ.Underlying() != types.Typ[types.Invalid]
}

// Innermost returns what is inside any pointers, slices and maps.
func Innermost(typ types.Type) types.Type {
	for {
		wrapper, ok := types.Unalias(typ).(interface{ Elem() types.Type })
		if !ok {
			return typ
		}
		typ = wrapper.Elem()
	}
}

// HoldsBlock reports whether a block is anywhere in data of a type.
func HoldsBlock(typ types.Type) bool { return graph.Reaches([]types.Type{typ}, visibleParts, IsBlock) }

func visibleParts(typ types.Type) (parts []types.Type) {
	switch typ := typ.Underlying().(type) {
	case interface{ Elem() types.Type }:
		parts = append(parts, typ.Elem())
	case *types.Struct:
		for field := range typ.Fields() {
			if field.Exported() {
				parts = append(parts, field.Type())
			}
		}
	}
	return parts
}

// EmbeddedHandle returns the field by which a struct embeds a pointer to a handle, or nil.
func EmbeddedHandle(wrapper, handlePointer types.Type) *types.Var {
	handle, ok := types.Unalias(Pointee(handlePointer)).(*types.Named)
	if !ok || !IsHandle(handle) {
		return nil
	}
	object, _, _ := types.LookupFieldOrMethod(wrapper, true, nil, handle.Obj().Name())
	if field, ok := object.(*types.Var); ok && field.Embedded() && types.Identical(field.Type(), handlePointer) {
		return field
	}
	return nil
}

// Describe spells a type for a message.
func Describe(typ types.Type) string { return types.TypeString(typ, (*types.Package).Name) }

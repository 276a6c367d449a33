package tf

import (
	"fmt"
	"reflect"

	"github.com/kubesynth/kubesynth/internal/core/placeholder"
	"github.com/kubesynth/kubesynth/internal/core/tree"
)

// Expr fills a field of type T from an expression: a reference, a token, a result of cdktf's
// functions, a [Value], or a template such as "${var.ports}".
//
// Blocks work too. The expression then gives an object, or a list of objects, whose keys are the
// block's Terraform names, and it becomes a dynamic block. For a list of blocks, the result can
// be appended to.
//
// The result is recognised by its address, so assign it as it is, to a field or in a setter. Synth
// refuses one that was written into, and a copy of any but a bool, which is plain false.
// Do not hand it to cdktf's own constructs. Only a *string also holds its template.
func Expr[T any](expression any) T {
	switch goType := reflect.TypeFor[T](); goType.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Map:
		return placeholder.New(goType, tree.Normalize(expression)).Interface().(T)
	case reflect.Interface:
		return any(Expr[*bool](expression)).(T)
	default:
		panic(fmt.Sprintf("tf.Expr and tf.Null need the type of a field, such as *%v, not %[1]v", goType))
	}
}

// Bool fills a bool field from an expression. It is short for Expr[*bool].
func Bool(expression any) *bool { return Expr[*bool](expression) }

// Null is an explicit null for a field of type T. A null block is no block.
// Like a result of [Expr], it serves only as a field or in a setter.
func Null[T any]() T { return Expr[T](nil) }

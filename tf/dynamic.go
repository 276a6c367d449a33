package tf

import (
	"fmt"
	"reflect"
	"regexp"
	"strings"

	"github.com/kubesynth/kubesynth/internal/core/bridge"
	"github.com/kubesynth/kubesynth/internal/core/placeholder"
	"github.com/kubesynth/kubesynth/internal/core/tree"
)

// Iterator is the current element of a dynamic block. Its methods read the element's value.
type Iterator struct {
	// Value is the element.
	*Value
	// Key is the element's key in a map, its index in a list, or the element itself in a set.
	Key *Value
}

// Dynamic returns a block that Terraform repeats for each element of a collection: a reference,
// a token, a [Value], a template or Go data.
//
// The result stands wherever a block does. Among static blocks it keeps its place, and inside
// another dynamic block it can read that one's iterator. Like a result of [Expr], it is
// recognised by its address, and synth refuses a copy of the struct. The content must be a plain block.
func Dynamic[T any](collection any, content func(each Iterator) *T) *T {
	if value, ok := collection.(*Value); ok && value.mayBeNull {
		// coalesce fails on a lone null, and unlike a conditional asks for no common type.
		collection = newValue("try(coalesce(" + bridge.Source(value) + "), [])")
	}
	name := iteratorName(reflect.TypeFor[T]())
	body := content(Iterator{Value: newValue(name + ".value"), Key: newValue(name + ".key")})
	if body == nil {
		return nil
	}
	if placeholder.Lookup(reflect.ValueOf(body)) != nil {
		panic(fmt.Errorf("the content of a dynamic %T is itself dynamic, null or an expression: return a plain block, and filter or flatten the collection", body))
	}
	return placeholder.NewDynamic(reflect.ValueOf(body), tree.Normalize(collection), name).Interface().(*T)
}

// IfPresent returns a block that exists only if a value is not null.
func IfPresent[T any](value any, content func(present *Value) *T) *T {
	once := newValue("[for present in [" + bridge.Source(value) + "] : present if present != null]")
	return Dynamic(once, func(each Iterator) *T { return content(each.Value) })
}

var wordStart = regexp.MustCompile(`([a-z0-9])([A-Z])`)

// iteratorName derives the name from the block's type. No block contains its own type, so nested
// iterators never hide each other, and the same program always gives the same names.
func iteratorName(block reflect.Type) string {
	return placeholder.IteratorPrefix + strings.ToLower(wordStart.ReplaceAllString(block.Name(), "${1}_${2}"))
}

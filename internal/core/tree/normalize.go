package tree

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"strconv"

	"github.com/kubesynth/kubesynth/internal/core/bridge/resolvable"
	"github.com/kubesynth/kubesynth/internal/core/placeholder"
	"github.com/kubesynth/kubesynth/internal/core/schema"
)

// maxDepth stays under the 200 levels at which cdktf gives up, and stops a value that contains itself.
const maxDepth = 150

// unencodable takes the place of a Go value that Terraform has no type for, and says why.
type unencodable struct{ message, remedy string }

func untyped(format string, arguments ...any) unencodable {
	return unencodable{fmt.Sprintf(format, arguments...), "Use strings, numbers, bools, slices, maps with string keys, structs with json tags, or references."}
}

// Normalize copies a value of dynamic type into nil, bool, float64, string, []any and
// map[string]any. A reference becomes its template.
func Normalize(value any) any {
	var walk normalizer
	result := walk.value(reflect.ValueOf(value), 0)
	if walk.tooDeep {
		return untyped("contains itself, or is nested more than %d levels deep", maxDepth)
	}
	return result
}

type normalizer struct{ tooDeep bool }

func (w *normalizer) value(value reflect.Value, depth int) any {
	if w.tooDeep = w.tooDeep || depth > maxDepth; w.tooDeep || !value.IsValid() {
		return nil
	}
	if fault, ok := value.Interface().(unencodable); ok {
		return fault
	}
	switch kind := value.Kind(); {
	case kind == reflect.Interface:
		return w.value(value.Elem(), depth)
	case kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Map:
		return w.reference(value, depth)
	case kind == reflect.Struct:
		if _, isExpression := resolvable.Source(value.Interface()); isExpression {
			return resolvable.Template(value.Interface())
		}
		return w.marshalled(value.Interface(), depth)
	case kind == reflect.Array:
		return w.list(value, depth)
	case value.Type() == reflect.TypeFor[json.Number]():
		return exactNumber(value.String())
	case kind == reflect.String:
		return value.String()
	case kind == reflect.Bool:
		return value.Bool()
	case value.CanFloat():
		return value.Float()
	case value.CanInt() || value.CanUint():
		return exactNumber(fmt.Sprintf("%d", value.Interface()))
	default:
		return untyped("is a %v, which Terraform has no type for", value.Type())
	}
}

func (w *normalizer) reference(value reflect.Value, depth int) any {
	if value.IsNil() {
		return nil
	}
	switch meaning := placeholder.Lookup(value); {
	case meaning == nil:
	case meaning.Fault != "":
		return unencodable{meaning.Fault, meaning.Remedy}
	case meaning.Iterator != "":
		return unencodable{"is a dynamic block, where Terraform wants a value", "Put it into a typed field, or write a for expression."}
	default:
		return meaning.Expression
	}
	switch held := value.Interface().(type) {
	case interface{ ToTerraform() map[string]any }:
		if reflect.Indirect(value).Kind() == reflect.Struct && len(schema.Of(value.Type()).Fields) > 0 {
			return w.generated(held, depth)
		}
		return w.value(reflect.ValueOf(held.ToTerraform()), depth)
	case json.Marshaler, []byte:
		return w.marshalled(held, depth)
	}
	switch value.Kind() {
	case reflect.Slice:
		return w.list(value, depth)
	case reflect.Map:
		return w.entries(value, depth)
	default:
		return w.pointer(value, depth)
	}
}

// generated keeps the first fault in a generated struct, which its JSON would leave out.
func (w *normalizer) generated(block any, depth int) any {
	root := Build(block)
	for n := range root.Faults {
		return unencodable{"holds " + n.Path().InGo() + ", which " + n.text, n.template}
	}
	return w.value(reflect.ValueOf(root.JSON(Encoding{})), depth)
}

func (w *normalizer) pointer(value reflect.Value, depth int) any {
	if resolvable.Is(value.Interface()) {
		template := resolvable.Template(value.Interface())
		if referent := ReferentOf(value.Interface()); referent != nil {
			Refer(template, referent)
		}
		return template
	}
	if construct, ok := value.Interface().(interface{ Fqn() *string }); ok {
		return *construct.Fqn()
	}
	if value.Elem().Kind() == reflect.Pointer || value.Elem().Kind() == reflect.Interface {
		depth++
	}
	return w.value(value.Elem(), depth)
}

func (w *normalizer) list(value reflect.Value, depth int) any {
	list := make([]any, value.Len())
	for i := range list {
		switch {
		case isSpread(value.Index(i)) && len(list) == 1:
			return w.value(value.Index(i), depth)
		case isSpread(value.Index(i)):
			return unencodable{"has a list from tf.Expr among its elements, where Terraform wants a value", "Join the lists with cdktf.Fn_Concat."}
		}
		list[i] = w.value(value.Index(i), depth+1)
	}
	return list
}

func (w *normalizer) entries(value reflect.Value, depth int) any {
	if value.Type().Key().Kind() != reflect.String {
		return untyped("is a %v, but Terraform's map keys are strings", value.Type())
	}
	entries := make(map[string]any, value.Len())
	for key, entry := range value.Seq2() {
		entries[key.String()] = w.value(entry, depth+1)
	}
	return entries
}

func (w *normalizer) marshalled(value any, depth int) any {
	var data any
	encoded, err := json.Marshal(value)
	if err == nil {
		decoder := json.NewDecoder(bytes.NewReader(encoded))
		decoder.UseNumber()
		err = decoder.Decode(&data)
	}
	if err != nil {
		return untyped("is a %T that cannot be encoded as JSON", value)
	}
	return w.value(reflect.ValueOf(data), depth)
}

// largestExact is where a float64 starts to round whole numbers.
const largestExact = 1 << 53

// exactNumber writes an integer that a float64 would round as an expression, which Terraform reads exactly.
func exactNumber(digits string) any {
	number, _ := strconv.ParseFloat(digits, 64)
	if (number >= largestExact || number <= -largestExact) && !bytes.ContainsAny([]byte(digits), ".eE") {
		return "${" + digits + "}"
	}
	return number
}

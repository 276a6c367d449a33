package placeholder

import (
	"math"
	"reflect"
	"slices"
)

const (
	// oddNumber is what a number holds. No program writes it, so it shows in a copy, and so does a 0 written over it.
	oddNumber = 0x1.74665f65787072p-1000
	// oddInteger is the same for an int.
	oddInteger = math.MinInt + 0x7466
	// TraceKey is the one key of a map.
	TraceKey = "(tf.Expr)"
)

var (
	overwritten = &Meaning{
		Fault:  "was changed after tf.Expr, tf.Bool or tf.Null made it, and cannot stand for both",
		Remedy: "Assign a new value to the field, or change the expression, as with cdktf.Fn_Concat or Fn_Merge.",
	}
	// Trace is the meaning of the one member of a list, a map or a block that stands for an expression.
	// Only a copy brings it to light.
	Trace = &Meaning{
		Fault:  "is what remains of a result of tf.Expr that was copied or taken apart",
		Remedy: "Assign that result as it is. To add to it, change the expression, as with cdktf.Fn_Concat or Fn_Merge.",
	}
)

// New returns a value of a field's type that stands for an expression.
func New(goType reflect.Type, expression any) reflect.Value {
	if goType.Kind() == reflect.Slice && goType.Elem().Kind() == reflect.Pointer {
		// With the meaning on the element, users can append to the list.
		element := blank(goType.Elem(), expression)
		Mark(element, &Meaning{Expression: expression, Spread: true})
		return reflect.Append(reflect.MakeSlice(goType, 0, 1), element)
	}
	value := blank(goType, expression)
	Mark(value, &Meaning{Expression: expression})
	return value
}

// IsCopiedNumber reports whether a number was read out of a placeholder.
func IsCopiedNumber(number float64) bool { return number == oddNumber }

// IsCopiedInteger is [IsCopiedNumber] for an int.
func IsCopiedInteger(integer int64) bool { return integer == oddInteger }

// blank returns what the placeholder for an expression holds. That of a null is empty, and so harmless in a copy.
func blank(goType reflect.Type, expression any) reflect.Value {
	value := empty(goType)
	switch held := reflect.Indirect(value); {
	case held.Kind() == reflect.Float64:
		held.SetFloat(oddNumber)
	case held.Kind() == reflect.Int:
		held.SetInt(oddInteger)
	case expression == nil:
	case held.Kind() == reflect.String:
		template, _ := expression.(string)
		held.SetString(template) // A string can hold its meaning, so that it survives a copy.
	case held.Kind() == reflect.Slice:
		list := reflect.Append(held, newTrace(held.Type().Elem()))
		if !held.CanSet() {
			return list
		}
		held.Set(list)
	case held.Kind() == reflect.Map:
		if held.IsNil() {
			held.Set(reflect.MakeMap(held.Type()))
		}
		held.SetMapIndex(reflect.ValueOf(TraceKey), newTrace(held.Type().Elem()))
	case held.Kind() == reflect.Struct:
		if field := firstField(held); field.IsValid() {
			field.Set(newTrace(field.Type()))
		}
	}
	return value
}

// empty returns a pointer, a slice or a map that has an address of its own.
func empty(goType reflect.Type) reflect.Value {
	switch goType.Kind() {
	case reflect.Slice:
		return reflect.MakeSlice(goType, 0, 1)
	case reflect.Map:
		return reflect.MakeMap(goType)
	case reflect.Pointer:
		return Allocate(goType.Elem())
	case reflect.Interface:
		return Allocate(reflect.TypeFor[bool]())
	default: // An element of a type that no generated field has.
		return reflect.Zero(goType)
	}
}

func newTrace(goType reflect.Type) reflect.Value {
	trace := empty(goType)
	if hasAddress(trace) {
		Mark(trace, Trace)
	}
	return trace
}

func hasAddress(value reflect.Value) bool {
	return slices.Contains([]reflect.Kind{reflect.Pointer, reflect.Slice, reflect.Map}, value.Kind()) && !value.IsNil()
}

func firstField(block reflect.Value) reflect.Value {
	for i := range block.NumField() {
		if field := block.Field(i); field.CanSet() {
			return field
		}
	}
	return reflect.Value{}
}

// isIntact reports whether a placeholder still holds what blank gave it.
func isIntact(value reflect.Value, meaning *Meaning) bool {
	var members []reflect.Value
	switch held := reflect.Indirect(value); held.Kind() {
	case reflect.Float64:
		return IsCopiedNumber(held.Float())
	case reflect.Int:
		return IsCopiedInteger(held.Int())
	case reflect.String:
		template, _ := meaning.Expression.(string)
		return held.String() == template
	case reflect.Slice, reflect.Map:
		for _, member := range held.Seq2() {
			members = append(members, member)
		}
	case reflect.Struct:
		for i := range held.NumField() {
			if !held.Field(i).IsZero() {
				members = append(members, held.Field(i))
			}
		}
	default:
		return held.IsZero()
	}
	return !slices.ContainsFunc(members, func(member reflect.Value) bool {
		if member.Kind() == reflect.Interface {
			member = member.Elem()
		}
		return !hasAddress(member) || marked(member) != Trace
	})
}

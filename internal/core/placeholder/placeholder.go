// Package placeholder lets a typed field stand for something that its type cannot hold: an
// expression, a null or a dynamic block. The field holds an ordinary value, which this package
// recognises by its address. Like cdktf's tokens, placeholders last as long as the process.
package placeholder

import (
	"reflect"
	"sync"
	"sync/atomic"
	"unsafe"
)

// IteratorPrefix begins the name of every typed dynamic block's iterator.
const IteratorPrefix = "each_"

// Meaning is what a placeholder stands for.
type Meaning struct {
	// Expression is a value of dynamic type, and nil for null. In a dynamic block it is the collection.
	Expression any
	// Spread marks a list element that stands for any number of elements.
	Spread bool
	// Iterator names the iterator of a dynamic block, whose content is the placeholder itself.
	Iterator string
	// Token is set when the placeholder also holds a real token. It then counts only while
	// it holds that, since its owner may treat it as any other value.
	Token any
}

type address struct {
	pointer unsafe.Pointer
	goType  reflect.Type
}

var (
	meanings sync.Map // address to *Meaning
	inUse    atomic.Bool
)

// Mark gives a pointer, a slice or a map a meaning.
func Mark(value reflect.Value, meaning *Meaning) {
	inUse.Store(true)
	meanings.Store(address{value.UnsafePointer(), value.Type()}, meaning)
}

// Lookup returns the meaning of a pointer, a slice or a map, or nil if it is an ordinary value.
func Lookup(value reflect.Value) *Meaning {
	if !inUse.Load() {
		return nil
	}
	found, ok := meanings.Load(address{value.UnsafePointer(), value.Type()})
	if !ok {
		return nil
	}
	meaning := found.(*Meaning)
	if meaning.Token != nil && !reflect.DeepEqual(meaning.Token, value.Elem().Interface()) {
		return nil
	}
	return meaning
}

// New returns a value of a field's type that stands for an expression.
func New(goType reflect.Type, expression any) reflect.Value {
	meaning := &Meaning{Expression: expression}
	var value reflect.Value
	switch goType.Kind() {
	case reflect.Slice:
		value = reflect.MakeSlice(goType, 1, 1)
		if element := goType.Elem(); element.Kind() == reflect.Pointer {
			// With the meaning on the element, users can append to the list.
			meaning.Spread = true
			value.Index(0).Set(Allocate(element.Elem()))
			Mark(value.Index(0), meaning)
			return value
		}
	case reflect.Map:
		value = reflect.MakeMap(goType)
	default:
		value = Allocate(goType.Elem())
		if template, ok := expression.(string); ok && goType.Elem().Kind() == reflect.String {
			value.Elem().SetString(template) // A string can hold its meaning, so that it survives a copy.
		}
	}
	Mark(value, meaning)
	return value
}

// Allocate is reflect.New, except that even an empty struct gets an address of its own.
func Allocate(goType reflect.Type) reflect.Value {
	if goType.Size() == 0 {
		return reflect.NewAt(goType, unsafe.Pointer(new(byte))) // Nothing is ever read from or written to an empty struct.
	}
	return reflect.New(goType)
}

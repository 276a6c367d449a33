// Package placeholder lets a typed field stand for something that its type cannot hold: an
// expression, a null or a dynamic block. The field holds an ordinary value, which this package
// recognises by its address. Like cdktf's tokens, placeholders last as long as the process.
//
// A program can copy such a value or write into it, which Go cannot prevent. Wherever that leaves
// a trace, the value becomes a fault, and so does not change its meaning in silence.
package placeholder

import (
	"reflect"
	"sync"
	"sync/atomic"
	"unsafe"
)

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
	// Fault says how the value lost its meaning, and Remedy what to do instead.
	Fault, Remedy string

	// stamps are the fields of a dynamic block.
	stamps []*stamp
}

type address struct {
	pointer unsafe.Pointer
	goType  reflect.Type
}

func addressOf(value reflect.Value) address { return address{value.UnsafePointer(), value.Type()} }

var (
	meanings sync.Map // address to *Meaning
	inUse    atomic.Bool
)

// Mark gives a pointer, a slice or a map a meaning.
func Mark(value reflect.Value, meaning *Meaning) {
	inUse.Store(true)
	meanings.Store(addressOf(value), meaning)
}

func marked(value reflect.Value) *Meaning {
	found, _ := meanings.Load(addressOf(value))
	meaning, _ := found.(*Meaning)
	return meaning
}

// Lookup returns the meaning of a pointer, a slice or a map, or nil if it is an ordinary value.
func Lookup(value reflect.Value) *Meaning {
	if !inUse.Load() {
		return nil
	}
	meaning := marked(value)
	switch {
	case meaning == nil && isCopyOfDynamic(value):
		return copiedBlock
	case meaning == nil || meaning.Fault != "":
	case meaning.Token != nil:
		if !reflect.DeepEqual(meaning.Token, value.Elem().Interface()) {
			return nil
		}
	case meaning.Iterator != "":
		meaning.catchUp()
	case !isIntact(value, meaning):
		return overwritten
	}
	return meaning
}

// Copy returns a value that has a meaning and shares nothing with the one that had it. clone copies that one's content.
func (m *Meaning) Copy(goType reflect.Type, clone func() reflect.Value) reflect.Value {
	var copied reflect.Value
	switch {
	case m.Iterator != "":
		return NewDynamic(clone(), m.Expression, m.Iterator)
	case m.Token != nil || m.Fault != "":
		copied = clone()
	default:
		copied = blank(goType, m.Expression)
	}
	Mark(copied, m)
	return copied
}

// Allocate is reflect.New, except that even an empty struct gets an address of its own.
func Allocate(goType reflect.Type) reflect.Value {
	if goType.Size() == 0 {
		return reflect.NewAt(goType, unsafe.Pointer(new(byte))) // Nothing is ever read from or written to an empty struct.
	}
	return reflect.New(goType)
}

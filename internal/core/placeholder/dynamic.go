package placeholder

import (
	"reflect"
	"sync"
	"sync/atomic"
)

// IteratorPrefix begins the name of every typed dynamic block's iterator.
const IteratorPrefix = "each_"

var copiedBlock = &Meaning{
	Fault:  "is a copy of a block from tf.Dynamic or tf.IfPresent, and would always be there, once",
	Remedy: "Assign that block as it is, and set its fields in the function that makes it.",
}

// stamp is a field of a dynamic block. It has an address that nothing else has, so a block that shares it is a copy.
type stamp struct {
	block reflect.Type
	index int
	// value stands in the field for origin, which the program may still change. seen is origin as last read.
	value, origin, seen reflect.Value
}

var (
	stamps   sync.Map // address to *stamp
	stamping atomic.Bool
)

// NewDynamic returns a block that repeats the content of another for each element of a collection.
func NewDynamic(content reflect.Value, collection any, iterator string) reflect.Value {
	block, meaning := duplicate(content), &Meaning{Expression: collection, Iterator: iterator}
	for i := range block.Elem().NumField() {
		field := block.Elem().Field(i)
		if !hasAddress(field) || field.Kind() == reflect.Map {
			continue
		}
		origin := content.Elem().Field(i)
		s := &stamp{block: block.Type(), index: i, value: duplicate(origin), origin: reflect.ValueOf(origin.Interface()), seen: duplicate(origin)}
		if own := marked(origin); own != nil {
			Mark(s.value, own)
		}
		field.Set(s.value)
		stamps.Store(addressOf(s.value), s)
		meaning.stamps = append(meaning.stamps, s)
	}
	stamping.Store(true)
	Mark(block, meaning)
	return block
}

// duplicate returns a pointer or a slice with the same content at another address.
func duplicate(value reflect.Value) reflect.Value {
	if value.Kind() == reflect.Slice {
		return reflect.AppendSlice(reflect.MakeSlice(value.Type(), 0, value.Len()+1), value)
	}
	copied := Allocate(value.Type().Elem())
	copied.Elem().Set(value.Elem())
	return copied
}

// catchUp passes on what the program has written through the pointers that it gave as content.
func (m *Meaning) catchUp() {
	for _, s := range m.stamps {
		if reflect.DeepEqual(s.origin.Interface(), s.seen.Interface()) {
			continue
		}
		if s.seen = duplicate(s.origin); s.origin.Kind() == reflect.Slice {
			reflect.Copy(s.value, s.origin)
		} else {
			s.value.Elem().Set(s.origin.Elem())
		}
	}
}

func isCopyOfDynamic(value reflect.Value) bool {
	if !stamping.Load() || value.Kind() != reflect.Pointer || value.Elem().Kind() != reflect.Struct {
		return false
	}
	for i := range value.Elem().NumField() {
		if field := value.Elem().Field(i); hasAddress(field) {
			if found, ok := stamps.Load(addressOf(field)); ok && found.(*stamp).block == value.Type() && found.(*stamp).index == i {
				return true
			}
		}
	}
	return false
}

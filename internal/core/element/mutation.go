package element

import (
	"reflect"

	"github.com/kubesynth/kubesynth/internal/core/placeholder"
	"github.com/kubesynth/kubesynth/internal/core/schema"
	"github.com/kubesynth/kubesynth/internal/core/tree"
)

// Input returns a copy of what is configured at the place, or nil.
func (p *Place) Input() any {
	p.element.Refresh()
	if value := p.read(); value.IsValid() {
		return tree.Clone(value).Interface()
	}
	return nil
}

// Set configures a copy of the value, creating the single blocks on the way. Nil resets.
func (p *Place) Set(value any) {
	p.element.Refresh()
	p.keep(value)
	p.set(value)
}

func (p *Place) set(value any) {
	given := reflect.ValueOf(value)
	if p.typ != nil && p.typ.Kind == schema.Dynamic {
		given = reflect.ValueOf(&value).Elem()
	}
	switch {
	case !given.IsValid() || given.IsNil():
		p.reset()
	case p.typ == nil:
		p.element.Misuse(p.steps(), "cannot be set, since only the provider computes it", "Remove the call.")
	default:
		p.write(tree.Clone(given))
	}
}

// reset unsets the value. As in the official bindings, an optional block that is left with
// nothing goes too, unless it was given empty.
func (p *Place) reset() {
	if !p.read().IsValid() {
		return
	}
	container := p.parent.read()
	switch {
	case p.field != nil:
		container.Elem().Field(p.field.Index).SetZero()
		if isEmpty(container) && !p.parent.outlastsFields(container) {
			p.parent.reset()
		}
	case p.key != nil:
		reflect.Indirect(container).SetMapIndex(reflect.ValueOf(*p.key), reflect.Value{})
	default:
		list, at := reflect.Indirect(container), int(p.index)
		list.Set(reflect.AppendSlice(list.Slice(0, at), list.Slice(at+1, list.Len())))
	}
}

func (p *Place) outlastsFields(block reflect.Value) bool {
	if kept, known := p.element.keptEmpty[block.Interface()]; known && p.field != nil {
		return kept
	}
	return p.field == nil || p.field.Required || p.inCollection()
}

func (p *Place) inCollection() bool {
	return p.parent != nil && (p.field == nil || p.parent.inCollection())
}

func isEmpty(block reflect.Value) bool {
	return block.Elem().IsZero() && placeholder.Lookup(block) == nil
}

// read returns the configured value itself, or an invalid Value if there is none.
func (p *Place) read() (value reflect.Value) {
	if p.parent == nil {
		return p.element.config
	}
	container := p.parent.read()
	if p.typ == nil || !container.IsValid() || expressionIn(container) != nil {
		return value
	}
	switch held := reflect.Indirect(container); {
	case p.field != nil:
		value = p.field.Of(container)
	case p.key != nil:
		value = held.MapIndex(reflect.ValueOf(*p.key))
	case p.index >= 0 && p.index < float64(held.Len()):
		value = held.Index(int(p.index))
	}
	if value.IsValid() && value.IsNil() {
		return reflect.Value{}
	}
	return value
}

// expressionIn returns the meaning of a value that stands for an expression or a null.
func expressionIn(value reflect.Value) *placeholder.Meaning {
	if meaning := placeholder.Lookup(value); meaning != nil && meaning.Iterator == "" {
		return meaning
	}
	return nil
}

func (p *Place) write(value reflect.Value) bool {
	container, ok := p.parent.container()
	if !ok {
		return false
	}
	switch held := reflect.Indirect(container); {
	case p.field != nil:
		held.Field(p.field.Index).Set(value)
	case p.key != nil:
		held.SetMapIndex(reflect.ValueOf(*p.key), value)
	case p.index >= 0 && p.index < float64(held.Len()):
		held.Index(int(p.index)).Set(value)
	default:
		p.element.Misuse(p.steps(), "does not exist, so a setter cannot change it", "Put the whole list first, and use a literal index.")
		return false
	}
	return true
}

// container returns the value at the place for writing into, and creates it if it is unset or null.
func (p *Place) container() (reflect.Value, bool) {
	if value := p.read(); value.IsValid() {
		meaning := expressionIn(value)
		if meaning == nil {
			if p.typ.Kind == schema.Object && p.parent != nil && isEmpty(value) {
				p.element.keepEmpty(value, true)
			}
			return value, true
		}
		if meaning.Expression != nil || meaning.Fault != "" {
			p.element.Misuse(p.steps(), "is filled by an expression, so a setter cannot change a part of it", "Change the expression, or put the whole block.")
			return value, false
		}
	}
	var fresh reflect.Value
	switch p.typ.Kind {
	case schema.List:
		return reflect.ValueOf([]any{}), true // No index exists in it, as write will find.
	case schema.Map:
		fresh = reflect.MakeMap(p.typ.Go)
	default:
		fresh = placeholder.Allocate(p.typ.Go.Elem())
		p.element.keepEmpty(fresh, false)
	}
	return fresh, p.write(fresh)
}

func (e *Element) keepEmpty(block reflect.Value, kept bool) {
	if e.keptEmpty == nil {
		e.keptEmpty = map[any]bool{}
	}
	e.keptEmpty[block.Interface()] = kept
}

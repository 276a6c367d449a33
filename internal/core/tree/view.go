package tree

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/kubesynth/kubesynth/internal/core/placeholder"
	"github.com/kubesynth/kubesynth/internal/core/schema"
	"github.com/kubesynth/kubesynth/internal/tokens"
)

// A view shows a value of dynamic type as blocks and fields, so that rules can read it. Its nodes
// have the paths of the values that they stand for. In its plans, a field's GoName is the key that
// the value uses, and is empty for a field that the value cannot have.

// NewView returns the root of a view, an object that has no fields yet.
func NewView(origin *Node, typ *schema.Type) *Node {
	return &Node{kind: objectKind, typ: typ, origin: origin}
}

// Show adds a field to an object of a view or, if field is nil, an item to a list or a map. A
// scalar has its origin's value, and a collection starts empty. Without an origin the value is zero.
func (n *Node) Show(field *schema.Field, origin *Node) *Node {
	child := &Node{typ: n.typ.Elem, field: field, parent: n, origin: origin, index: int32(len(n.children))}
	if field != nil {
		child.typ = field.Type
	}
	child.kind = viewKinds[child.typ.Kind]
	if origin != nil {
		child.template, child.text, child.number, child.truth = origin.template, origin.text, origin.number, origin.truth
		if n.kind == mapKind {
			child.key = origin.key
		}
		if origin.unknown && origin.kind == stringKind && child.kind == stringKind {
			child.unknown = true
		} else if origin.unknown {
			child.forget()
		}
	}
	n.children = append(n.children, child)
	return child
}

var viewKinds = [...]kind{
	schema.String: stringKind, schema.Number: numberKind, schema.Bool: boolKind,
	schema.List: listKind, schema.Map: mapKind, schema.Object: objectKind,
}

// Become gives a node of a view a string, a float64 or a bool. Nil makes it unknown.
func (n *Node) Become(value any) {
	switch value := value.(type) {
	case string:
		n.text, n.template = value, tokens.Literal(value)
	case float64:
		n.number = value
	case bool:
		n.truth = value
	default:
		n.forget()
	}
}

// InView reports whether the node is part of a view.
func (n *Node) InView() bool { return n != nil && n.Root().origin != nil }

// IsImplied reports whether the node is a zero value that a view shows in place of an unset one.
func (n *Node) IsImplied() bool { return n.IsKnown() && n.origin == nil && n.InView() }

// Conceal makes a value sensitive, with all that it contains.
func (n *Node) Conceal() { n.concealed = true }

func (n *Node) viewPath() string {
	switch {
	case n.origin != nil:
		return n.origin.Path()
	case n.field != nil && n.field.GoName != "" && n.parent.origin != nil && n.parent.origin.isKeyed():
		return n.parent.origin.Descend(n.field.GoName).Path()
	case n.field != nil && n.field.GoName != "":
		return n.parent.Path() + "[" + strconv.Quote(n.field.GoName) + "]"
	case n.key != "":
		return n.parent.Path() + "[" + strconv.Quote(n.key) + "]"
	default:
		return n.parent.Path()
	}
}

// followInView finds a field by its name in Go. What the viewed value cannot have is unknown.
func (n *Node) followInView(goName string) *Node {
	if n.kind == listKind && len(n.children) > 0 { // Go has one block where the value has a list.
		n = n.children[0]
	}
	plan := n.typ.Innermost()
	if plan == nil {
		return nil
	}
	at := slices.IndexFunc(plan.Fields, func(field *schema.Field) bool {
		return strings.EqualFold(strings.ReplaceAll(field.Name, "_", ""), goName)
	})
	if at < 0 {
		return nil
	}
	next := n.At(plan.Fields[at].Name)
	if next.IsAbsent() && plan.Fields[at].GoName == "" {
		next.forget()
	}
	return next
}

// As returns an object as a pointer to a generated struct, if it is one or if a view shows it as one.
// What the struct has no field for is left out.
func As[Pointer any](object *Node) (block Pointer, ok bool) {
	if object.field != nil && object.field.Inline { // Its struct is the config's.
		return block, false
	}
	if block, ok = object.source.(Pointer); ok || object.source != nil || !object.InView() {
		return block, ok
	}
	goType := reflect.TypeFor[Pointer]()
	if goType.Kind() != reflect.Pointer || goType.Elem().Kind() != reflect.Struct || schema.Of(goType).Subject != object.typ.Struct.Subject {
		return block, false
	}
	block, ok = object.goValue(schema.TypeOf(goType)).Interface().(Pointer)
	return block, ok
}

func (n *Node) goValue(typ *schema.Type) reflect.Value {
	switch {
	case n.kind == expressionKind:
		return placeholder.New(typ.Go, cmp.Or(n.template, "${unknown}"))
	case n.kind == listKind && typ.Kind == schema.Object && len(n.children) > 0:
		return n.children[0].goValue(typ)
	case n.typ.Kind != typ.Kind, n.origin == nil && typ.Elem == nil && typ.Struct == nil:
		return reflect.Zero(typ.Go)
	case typ.Go.Kind() != reflect.Pointer:
		held := reflect.New(typ.Go).Elem()
		n.fillGo(held, typ)
		return held
	default:
		pointer := placeholder.Allocate(typ.Go.Elem())
		n.fillGo(pointer.Elem(), typ)
		return pointer
	}
}

func (n *Node) fillGo(held reflect.Value, typ *schema.Type) {
	switch typ.Kind {
	case schema.String:
		held.SetString(n.template)
	case schema.Number:
		held.SetFloat(n.number)
	case schema.Bool:
		held.SetBool(n.truth)
	case schema.List:
		held.Set(reflect.MakeSlice(held.Type(), 0, len(n.children)))
		for _, element := range n.children {
			held.Set(reflect.Append(held, element.goValue(typ.Elem)))
		}
	case schema.Map:
		held.Set(reflect.MakeMap(held.Type()))
		for _, entry := range n.children {
			held.SetMapIndex(reflect.ValueOf(entry.key), entry.goValue(typ.Elem))
		}
	default:
		for _, child := range n.children {
			if field := typ.Struct.Field(child.field.Name); field != nil {
				held.Field(field.Index).Set(child.goValue(field.Type))
			}
		}
	}
}

package tree

import (
	"cmp"
	"reflect"

	"github.com/kubesynth/kubesynth/internal/core/placeholder"
	"github.com/kubesynth/kubesynth/internal/core/schema"
)

// As returns an object as a pointer to a generated struct that has its subject. What the struct has no field for is left out.
func As[Pointer any](object *Node) (block Pointer, ok bool) {
	goType, own := reflect.TypeFor[Pointer](), object.typ.Struct
	switch {
	case object.field != nil && object.field.Inline: // Its struct is the config's.
		return block, false
	case own.Go != nil && goType.Kind() == reflect.Interface:
		goType = reflect.PointerTo(own.Go)
	case goType.Kind() != reflect.Pointer || goType.Elem().Kind() != reflect.Struct:
		return block, false
	case own.Go != goType.Elem() && (own.Go != nil || own.Subject == "" || schema.Of(goType).Subject != own.Subject):
		return block, false
	}
	block, ok = object.goValue(schema.TypeOf(goType)).Interface().(Pointer)
	return block, ok
}

// goValue returns a new value of a generated field's type. One that does not fit is nil.
func (n *Node) goValue(typ *schema.Type) reflect.Value {
	switch {
	case n.IsAbsent() || n.kind == faultKind:
		return reflect.Zero(typ.Go)
	case typ.Kind == schema.Dynamic:
		return reflect.ValueOf(new(n.JSON(Encoding{Templates: true}))).Elem()
	case n.kind == repeatKind:
		return placeholder.NewDynamic(n.Content().goValue(typ), n.collection.JSON(Encoding{Templates: true}), n.template)
	case n.unknown && (n.kind != stringKind || typ.Kind != schema.String):
		return n.goExpression(typ)
	case n.kind == listKind && typ.Kind == schema.Object && len(n.children) > 0:
		return n.children[0].goValue(typ)
	}
	held := placeholder.Allocate(typ.Go)
	if typ.Go.Kind() == reflect.Pointer {
		held.Elem().Set(placeholder.Allocate(typ.Go.Elem()))
	}
	if !n.fillGo(reflect.Indirect(held.Elem()), typ) {
		return reflect.Zero(typ.Go)
	}
	return held.Elem()
}

// goExpression returns an unknown value in the encoding that it came in, or else as tf.Expr would.
func (n *Node) goExpression(typ *schema.Type) reflect.Value {
	if token, err := decode(n.source, typ, ""); err == nil && n.source != nil {
		return token
	}
	template, _ := n.Expression()
	return placeholder.New(typ.Go, cmp.Or(template, "${unknown}"))
}

func (n *Node) fillGo(held reflect.Value, typ *schema.Type) (fits bool) {
	text, isScalar := n.AsText()
	switch {
	case typ.Kind == schema.String && n.kind == stringKind:
		held.SetString(n.template)
	case typ.Kind == schema.String && isScalar:
		held.SetString(text)
	case typ.Kind == schema.Number && n.kind == numberKind:
		held.Set(reflect.ValueOf(n.number).Convert(held.Type()))
	case typ.Kind == schema.Bool && n.kind == boolKind:
		held.SetBool(n.truth)
	case typ.Kind == schema.List && n.kind == listKind:
		held.Set(reflect.MakeSlice(held.Type(), 0, len(n.children)))
		for _, element := range n.children {
			held.Set(reflect.Append(held, element.goValue(typ.Elem)))
		}
	case typ.Kind == schema.Map && n.kind == mapKind:
		held.Set(reflect.MakeMap(held.Type()))
		for _, entry := range n.children {
			held.SetMapIndex(reflect.ValueOf(entry.key), entry.goValue(typ.Elem))
		}
	case typ.Kind == schema.Object && n.HasKeys():
		n.fillStruct(held, typ.Struct)
	default:
		return false
	}
	return true
}

func (n *Node) fillStruct(held reflect.Value, fields *schema.Struct) {
	rest := map[string]any{}
	for _, child := range n.children {
		name, _ := child.Key()
		switch field := fields.Field(name); {
		case child.preset:
		case field == nil:
			rest[child.key] = child.JSON(Encoding{Templates: true})
		case field.Inline:
			child.fillStruct(held, field.Type.Struct)
		default:
			held.Field(field.Index).Set(child.goValue(field.Type))
		}
	}
	if fields.Rest != nil && len(rest) > 0 {
		held.Field(fields.Rest.Index).Set(reflect.ValueOf(rest))
	}
}

package parity

import (
	"math/rand/v2"
	"reflect"
	"strings"

	"github.com/kubesynth/kubesynth/internal/core/schema"
)

// A config is made as plain data, whose keys are the members' names in JavaScript, so that both
// kinds of bindings can read it.

// token stands in such data for a value that each side makes with its own cdktf.
type token struct {
	Name string `json:"$token"`
}

// maker makes random configs.
type maker struct {
	*rand.Rand
	// density is the chance that an optional field is set. At 1, no collection is empty.
	density float64
	// tokens lets references and nulls stand for values.
	tokens bool
	// text and key make strings.
	text, key func() string
	numbers   []float64
}

func newMaker(seed uint64, density float64) *maker {
	m := &maker{Rand: rand.New(rand.NewPCG(seed, 0)), density: density, numbers: []float64{0, 1, -1, 8080, 1 << 40}}
	m.text = func() string {
		return pick(m, "", "a", "007", "true", "two words", "a\nb\n", `"quoted" \ <é>`, "$${HOME}", "${var.string}")
	}
	m.key = func() string { return pick(m, "a", "camelCase", "app.kubernetes.io/name", "value", "dynamic", "A_B") }
	return m
}

func pick[T any](m *maker, choices ...T) T { return choices[m.IntN(len(choices))] }

// value makes a value with only the members that are in the outline.
func (m *maker) value(typ *schema.Type, names outline) any {
	if m.tokens && typ.Innermost() == nil && m.IntN(5) == 0 {
		return m.token(typ)
	}
	switch typ.Kind {
	case schema.String:
		return m.text()
	case schema.Number:
		return pick(m, m.numbers...)
	case schema.Bool:
		return m.IntN(2) == 0
	case schema.List:
		list := make([]any, m.length())
		for i := range list {
			list[i] = m.element(typ.Elem, names)
		}
		return list
	case schema.Map:
		entries := object{}
		for range m.length() {
			entries[m.key()] = m.element(typ.Elem, names)
		}
		return entries
	case schema.Object:
		return m.object(typ.Struct, names)
	default:
		return object{"apiVersion": "v1", m.key(): []any{m.text(), 0.5, false, object{m.key(): object{}}}}
	}
}

func (m *maker) length() int {
	if m.density == 1 {
		return 1
	}
	return m.IntN(3)
}

// element is never a null, which the element of a typed collection cannot be.
func (m *maker) element(typ *schema.Type, names outline) any {
	for {
		value := m.value(typ, names)
		if held, _ := value.(token); held.Name != "null" {
			return value
		}
	}
}

func (m *maker) object(plan *schema.Struct, names outline) object {
	members := object{}
	for _, field := range plan.Fields {
		inner, known := names[field.Name]
		if known && (field.Required || plan.Complete || m.Float64() < m.density) {
			members[memberName(field.GoName)] = m.value(field.Type, inner)
		}
	}
	return members
}

func (m *maker) token(typ *schema.Type) token {
	switch {
	case m.IntN(6) == 0:
		return token{"null"}
	case typ.Kind == schema.String:
		return token{pick(m, "string", "stringInText", "numberInText", "function", "attribute")}
	case typ.Kind == schema.Number:
		return token{"number"}
	case typ.Kind == schema.Bool:
		return token{"bool"}
	case typ.Kind == schema.List && typ.Elem.Kind == schema.Number:
		return token{"numberList"}
	case typ.Kind == schema.List:
		return token{"list"}
	case typ.Kind == schema.Map:
		return token{"map"}
	default:
		return token{"attribute"}
	}
}

func memberName(goName string) string { return strings.ToLower(goName[:1]) + goName[1:] }

func goName(memberName string) string { return strings.ToUpper(memberName[:1]) + memberName[1:] }

// typed turns data into a value of a generated type.
func typed(data any, typ *schema.Type, resolve func(token, reflect.Type) any) reflect.Value {
	if held, isToken := data.(token); isToken {
		return reflect.ValueOf(resolve(held, typ.Go))
	}
	if data == nil {
		return reflect.Zero(typ.Go)
	}
	if typ.Kind == schema.Dynamic {
		return reflect.ValueOf(data)
	}
	result := reflect.New(typ.Go).Elem()
	held := result
	if typ.Go.Kind() == reflect.Pointer {
		result.Set(reflect.New(typ.Go.Elem()))
		held = result.Elem()
	}
	switch typ.Kind {
	case schema.List:
		held.Set(reflect.MakeSlice(held.Type(), 0, 0))
		for _, element := range data.([]any) {
			held.Set(reflect.Append(held, typed(element, typ.Elem, resolve)))
		}
	case schema.Map:
		held.Set(reflect.MakeMap(held.Type()))
		for key, entry := range data.(object) {
			held.SetMapIndex(reflect.ValueOf(key), typed(entry, typ.Elem, resolve))
		}
	case schema.Object:
		for _, field := range typ.Struct.Fields {
			held.Field(field.Index).Set(typed(data.(object)[memberName(field.GoName)], field.Type, resolve))
		}
	default:
		held.Set(reflect.ValueOf(data).Convert(held.Type()))
	}
	return result
}

// untyped is the reverse of typed, for a value without tokens.
func untyped(value reflect.Value) any {
	if value.IsNil() {
		return nil
	}
	typ, held := schema.TypeOf(value.Type()), reflect.Indirect(value)
	members := object{}
	switch typ.Kind {
	case schema.List:
		list := make([]any, held.Len())
		for i := range list {
			list[i] = untyped(held.Index(i))
		}
		return list
	case schema.Map:
		for key, entry := range held.Seq2() {
			members[key.String()] = untyped(entry)
		}
	case schema.Object:
		for _, field := range typ.Struct.Fields {
			if member := untyped(held.Field(field.Index)); member != nil {
				members[memberName(field.GoName)] = member
			}
		}
	default:
		return held.Interface()
	}
	return members
}

// Package schema reads the tags of a generated struct into the plan that encoding, HCL and
// checks follow. A plan is built once for each type, on first use.
//
// A field's tag is `tf:"name,flag,..."`, with the flags required, nullable, block, set,
// sensitive, min=N and max=N. A blank field describes the struct: its tag is
// `tf:"subject,flag"`, with the flags complete and tuple, and its type names the rule set.
//
// A struct with the flag keyed gives Go types to a value that is dynamic to Terraform. A field of it may
// have a second tag, `key:"any text"`, for its name, and a map with the flag rest holds the entries that
// have no field. A config can have one attribute inline: a blank field with the flags keyed, inline and
// result=NAME describes it, and its fields stand among the config's own, with the flag inline.
//
// Generated packages that users keep depend on this format, so it may only grow.
package schema

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/kubesynth/kubesynth/internal/base/secret"
)

// Kind is the sort of value that a Type holds.
type Kind uint8

// The kinds. A set is a List whose Field says Set.
const (
	Dynamic Kind = iota
	String
	Number
	Bool
	List
	Map
	Object
)

// Type is the Terraform type of a field or an element.
type Type struct {
	Kind   Kind
	Go     reflect.Type
	Elem   *Type   // of a List or a Map
	Struct *Struct // of an Object
}

// Any is the type of a dynamic value and of everything in it.
var Any = &Type{Kind: Dynamic, Go: reflect.TypeFor[any]()}

// Field is an attribute or a nested block.
type Field struct {
	Name   string // in Terraform
	GoName string
	Index  int // in the Go struct
	Type   *Type

	Required  bool
	Nullable  bool // an explicit null satisfies Required
	Block     bool
	Set       bool
	Sensitive bool
	MinItems  int
	MaxItems  int // 0 for no limit

	// Inline marks an attribute whose fields are in its config's Go struct. It has no GoName and no Index.
	Inline bool
	// Result is the attribute that references to an inline one read.
	Result string
	// Twin names this field in the tree that its own is derived from, if that has fields of its own.
	Twin []string
}

// Struct is a config, a block or an object.
type Struct struct {
	Go reflect.Type
	// Subject tells rules what this is: a shared type such as "podspec.Container", or else a
	// place such as "kubernetes_service_v1.spec". It is empty where no rules exist.
	Subject string
	// Marker is the zero value of the blank field's type, or nil.
	Marker any
	// Complete is true of object types, whose unset members Terraform wants as null.
	Complete bool
	// Tuple is true when the fields are the positions of a tuple.
	Tuple bool
	// Fields are sorted by name, except in a tuple.
	Fields []*Field

	// Keyed is true of a struct that stands for a map. Only that has Rest and Presets.
	Keyed   bool
	Rest    *Field
	Presets map[string]string

	byName map[string]*Field
	inline *Field
}

// Field returns the field with a Terraform name, or nil. A nil Struct has no fields.
func (s *Struct) Field(name string) *Field {
	if s == nil {
		return nil
	}
	return s.byName[name]
}

// Innermost returns the struct inside any lists and maps, or nil.
func (t *Type) Innermost() *Struct {
	for t.Elem != nil {
		t = t.Elem
	}
	return t.Struct
}

var types sync.Map // reflect.Type to *Type

// Of returns the plan of a generated struct type, or of a pointer to one.
func Of(goType reflect.Type) *Struct {
	if goType.Kind() != reflect.Pointer {
		goType = reflect.PointerTo(goType)
	}
	return TypeOf(goType).Struct
}

// TypeOf returns the Terraform type of a generated field's Go type.
func TypeOf(goType reflect.Type) *Type {
	known, ok := types.Load(goType)
	if !ok {
		known, _ = types.LoadOrStore(goType, newType(goType))
	}
	return known.(*Type)
}

func newType(goType reflect.Type) *Type {
	held := goType
	if held.Kind() == reflect.Pointer {
		held = held.Elem()
	}
	switch held.Kind() {
	case reflect.Interface:
		return Any
	case reflect.String:
		return &Type{Kind: String, Go: goType}
	case reflect.Float64, reflect.Int:
		return &Type{Kind: Number, Go: goType}
	case reflect.Bool:
		return &Type{Kind: Bool, Go: goType}
	case reflect.Slice:
		return &Type{Kind: List, Go: goType, Elem: TypeOf(held.Elem())}
	case reflect.Map:
		return &Type{Kind: Map, Go: goType, Elem: TypeOf(held.Elem())}
	case reflect.Struct:
		return &Type{Kind: Object, Go: goType, Struct: newStruct(held)}
	default:
		panic(fmt.Sprintf("kubesynth: %v is not the type of a generated field", goType))
	}
}

func newStruct(goType reflect.Type) *Struct {
	plan, inline := &Struct{Go: goType}, &Struct{Go: goType}
	for goField := range goType.Fields() {
		tag, tagged := goField.Tag.Lookup("tf")
		if !tagged {
			continue
		}
		parts := strings.Split(tag, ",")
		name, flags := parts[0], parts[1:]
		holder := plan
		if slices.Contains(flags, "inline") {
			holder = inline
		}
		if goField.Name != "_" {
			holder.add(goField, name, flags)
			continue
		}
		holder.describe(goField, name, flags)
		if holder == inline {
			plan.inline = DeclareField(name, "", &Type{Kind: Object, Go: reflect.PointerTo(goType), Struct: inline}, flags)
			plan.inline.Inline, plan.inline.Required = true, true
			plan.Fields = append(plan.Fields, plan.inline)
		}
	}
	inline.index()
	plan.index()
	return plan
}

// describe reads a blank field.
func (s *Struct) describe(blank reflect.StructField, subject string, flags []string) {
	s.Subject, s.Marker = subject, reflect.Zero(blank.Type).Interface()
	s.Complete, s.Tuple, s.Keyed = slices.Contains(flags, "complete"), slices.Contains(flags, "tuple"), slices.Contains(flags, "keyed")
	if marker, ok := s.Marker.(Presetter); ok {
		s.Presets = marker.Presets()
	}
}

func (s *Struct) add(goField reflect.StructField, name string, flags []string) {
	if key, ok := goField.Tag.Lookup("key"); ok {
		name = key
	}
	field := DeclareField(name, goField.Name, TypeOf(goField.Type), flags)
	if field.Index = goField.Index[0]; slices.Contains(flags, "rest") {
		s.Rest = field
	} else {
		s.Fields = append(s.Fields, field)
	}
}

func (s *Struct) index() {
	if !s.Tuple {
		slices.SortFunc(s.Fields, func(a, b *Field) int { return strings.Compare(a.Name, b.Name) })
	}
	s.byName = make(map[string]*Field, len(s.Fields))
	for _, field := range s.Fields {
		s.byName[field.Name] = field
		isText := field.Type.Kind == String || field.Type.Elem != nil && field.Type.Elem.Kind == String
		field.Sensitive = field.Sensitive || isText && secret.IsField(s.Subject, field.Name)
	}
}

func (f *Field) apply(flag string) {
	name, argument, _ := strings.Cut(flag, "=")
	limit, _ := strconv.Atoi(argument)
	switch name {
	case "required":
		f.Required = true
	case "nullable":
		f.Nullable = true
	case "block":
		f.Block = true
	case "set":
		f.Set = true
	case "sensitive":
		f.Sensitive = true
	case "min":
		f.MinItems = limit
	case "max":
		f.MaxItems = limit
	case "result":
		f.Result = argument
	}
}

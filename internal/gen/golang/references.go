package golang

import (
	"fmt"

	"github.com/kubesynth/kubesynth/internal/gen/model"
	"github.com/kubesynth/kubesynth/internal/gen/names"
)

func (f *file) references() {
	if f.pkg.Functions != nil || f.pkg.Construct.IsInputOnly() && !f.isModule() {
		return
	}
	for _, s := range f.pkg.Structs {
		if s.Shared != nil || f.isConfig(s) || f.isModule() && s.Settable {
			continue
		}
		receiver := s.GoName + "OutputReference"
		f.printf("\n// %s refers to one [%s].\ntype %[1]s struct{ %[3]s }\n", receiver, s.GoName, f.impl("BlockReference"))
		f.internalValue(receiver, &model.Type{Kind: model.Object, Struct: s})
		f.accessors(receiver, "r", s)
		for _, collection := range s.Collections {
			f.collection(s, collection)
		}
	}
}

func (f *file) collection(s *model.Struct, t *model.Type) {
	receiver := s.GoName + names.Suffix(t)
	base, parameter, step := "ListReference", "index *float64", "Index(index)"
	if t.Kind == model.Map {
		base, parameter, step = "MapReference", "key *string", "Key(key)"
	}
	f.printf("\n// %s refers to a collection of [%s].\ntype %[1]s struct{ %[3]s }\n", receiver, s.GoName, f.impl(base))
	result, value := f.reference(t.Elem, f.impl("Self")+"(r)."+step, true)
	f.printf("func (r *%s) Get(%s) %s { return %s }", receiver, parameter, result, value)
	if s.Settable {
		f.internalValue(receiver, t)
	}
}

func (f *file) internalValue(receiver string, t *model.Type) {
	self := f.impl("Self") + "(r)"
	f.printf("func (r *%s) InternalValue() %s { return %s[%[2]s](%[4]s) }", receiver, f.goType(t), f.impl("Input"), self)
	f.printf("func (r *%s) SetInternalValue(v %s) { %s.Set(v) }", receiver, f.goType(t), self)
}

// accessors prints the getter of each field, and the setter, reset and input of each settable one.
func (f *file) accessors(receiver, holder string, s *model.Struct) {
	for _, field := range s.Fields {
		place := fmt.Sprintf("%s(%s, %q)", f.impl("At"), holder, field.Name)
		if field.Inline {
			place = fmt.Sprintf("%s(%s, %q).Attribute(%q)", f.impl("At"), holder, f.inline().Attribute, field.Name)
		}
		if s.Tuple {
			place = fmt.Sprintf("%s(%s).Position(%s)", f.impl("Self"), holder, field.Name)
		}
		input := func(name string) {
			f.printf("func (r *%s) %s() %s { return %s[%[3]s](%[5]s) }", receiver, name, f.goType(field.Type), f.impl("Input"), place)
		}
		if f.pkg.Construct.IsInputOnly() && s.Settable {
			// With nothing to refer to, a getter returns what was set.
			input(field.GoName)
		} else {
			if !field.Settable && field.Description != "" && s.Settable {
				f.comment(field.GoName + " is computed. " + sentence(field.Description))
			}
			result, value := f.reference(field.Type, place+unwrapping[field.Wrapper], field.Settable)
			f.printf("func (r *%s) %s() %s { return %s }", receiver, field.GoName, result, value)
		}
		if !field.Settable {
			continue
		}
		if field.Input != "" {
			input(field.Input)
		}
		f.printf("func (r *%s) %s(v %s) { %s.Set(v) }", receiver, field.Setter, f.goType(field.Type), place)
		if field.Resetter != "" {
			f.printf("func (r *%s) %s() { %s.Reset() }", receiver, field.Resetter, place)
		}
	}
}

var unwrapping = map[model.Kind]string{model.List: ".Only()", model.Set: ".ToList().Only()"}

// reference returns a getter's result type, and its value for a place.
func (f *file) reference(t *model.Type, place string, settable bool) (result, value string) {
	if t.Kind == model.Set {
		place += ".ToList()"
	}
	if inner := t.Innermost(); inner != nil {
		name, base := f.declared(inner, names.Suffix(t)), "List"
		switch t.Kind {
		case model.Object:
			name, base = f.declared(inner, "OutputReference"), "Block"
		case model.Map:
			base = "Map"
		default:
		}
		return "*" + name, fmt.Sprintf("&%s{%sReference: %s(%s)}", name, base, f.impl(base), place)
	}
	if f.isModule() || f.inline() != nil {
		return f.outputReference(t, place)
	}
	shape := primitiveShape(t)
	if class, ok := lookupClasses[shape]; ok && !settable {
		arguments := "ListArguments"
		if t.Kind == model.Map || t.Kind == model.Dynamic {
			arguments = "MapArguments"
		}
		return f.cdktf(class), fmt.Sprintf("%s(%s.%s())", f.cdktf("New"+class), place, arguments)
	}
	if token, ok := tokenForms[shape]; ok {
		return token.result, place + "." + token.method + "()"
	}
	return f.cdktf("IResolvable"), place + ".AsResolvable()"
}

func primitiveShape(t *model.Type) string {
	innermost := t
	for innermost.Elem != nil {
		innermost = innermost.Elem
	}
	return [...]string{model.Dynamic: "Any", model.String: "String", model.Number: "Number", model.Bool: "Bool"}[innermost.Kind] + names.Suffix(t)
}

// tokenForms are the shapes for which cdktf has a token.
var tokenForms = map[string]struct{ result, method string }{
	"String":     {"*string", "AsString"},
	"Number":     {"*float64", "AsNumber"},
	"StringList": {"*[]*string", "AsStringList"},
	"NumberList": {"*[]*float64", "AsNumberList"},
	"StringMap":  {"*map[string]*string", "AsStringMap"},
	"NumberMap":  {"*map[string]*float64", "AsNumberMap"},
	"BoolMap":    {"*map[string]*bool", "AsBoolMap"},
	"AnyMap":     {"*map[string]any", "AsAnyMap"},
	"Any":        {"*map[string]any", "AsAnyMap"},
}

// lookupClasses are the cdktf classes that the official bindings return for computed attributes.
// BooleanList is not among them, since its Get panics in Go.
var lookupClasses = map[string]string{
	"StringMap":      "StringMap",
	"NumberMap":      "NumberMap",
	"BoolMap":        "BooleanMap",
	"AnyMap":         "AnyMap",
	"Any":            "AnyMap",
	"StringListList": "StringListList",
	"NumberListList": "NumberListList",
	"StringMapList":  "StringMapList",
	"NumberMapList":  "NumberMapList",
}

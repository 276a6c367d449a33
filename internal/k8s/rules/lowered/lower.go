package lowered

import (
	"encoding/base64"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/schema"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/syntax"
)

// Object is a lowered manifest, and what in it did not fit its kind.
type Object struct {
	// View is nil if the kind is unknown.
	View    *tree.Node
	Strays  []Stray
	Misfits []Misfit
	Echoes  []Echo
}

// Stray is an entry for which the API has no field. Meant is the field that it resembles, or "".
type Stray struct {
	Entry *tree.Node
	Meant string
}

// Misfit is a value that Terraform cannot convert to its field's type. It is unknown in the view.
type Misfit struct {
	Value *tree.Node
	// Want is as in "a list".
	Want string
}

// Echo is a value that the API server gives back in another form, or not at all if As is "".
type Echo struct {
	Value *tree.Node
	// Field is Value, or the map that holds it: computed_fields cannot name one entry.
	Field *tree.Node
	As    string
}

// Lower reads a manifest's body. It also marks the values of a Secret in the body as sensitive.
func (l *Lowerer) Lower(body *tree.Node) (object Object) {
	apiVersion, versionKnown := body.Lookup("apiVersion").Text()
	kind, kindKnown := body.Lookup("kind").Text()
	if kind == "Secret" || !kindKnown {
		for _, entry := range body.Items() {
			if key, _ := entry.Key(); !slices.Contains([]string{"apiVersion", "kind", "metadata", "type"}, key) {
				entry.Conceal()
			}
		}
	}
	// A generated kind requires its name, and one finding about that is enough.
	nameless := body.Plan() != nil && body.Lookup("metadata").Lookup("name").IsAbsent()
	if !versionKnown || !kindKnown || !keysKnown(body) || nameless {
		return object
	}
	root := l.root(apiVersion, kind)
	object.View = tree.NewView(body, root.typ)
	object.fill(object.View, body, root)
	if root.typ.Struct.Subject != OtherKind {
		object.findStrays(body, root, "apiVersion", "kind", "status")
	}
	return object
}

func keysKnown(entries *tree.Node) bool {
	return !slices.ContainsFunc(entries.Items(), func(entry *tree.Node) bool {
		_, known := entry.Key()
		return !known
	})
}

func (o *Object) findStrays(entries *tree.Node, s *shape, besides ...string) {
	for _, entry := range entries.Items() {
		key, _ := entry.Key()
		if entry.IsAbsent() || slices.Contains(s.keys, key) || slices.Contains(besides, key) {
			continue
		}
		meant := s.spellings[key]
		if meant == "" {
			meant = diag.Nearest(key, s.keys)
		}
		o.Strays = append(o.Strays, Stray{entry, meant})
	}
}

// fill reads the fields of an object. entries is nil for an implied one.
func (o *Object) fill(view, entries *tree.Node, s *shape) {
	for _, m := range s.members {
		if m.Inline {
			o.fill(view.Show(m.lowered, entries), entries, m.child)
			continue
		}
		value := entries.Lookup(m.API.Name)
		if isOmitted(value, m.API) {
			o.Echoes = append(o.Echoes, Echo{Value: value, Field: value})
		}
		if value.IsAbsent() || m.emptyIsUnset && isZero(value, m.API) {
			if !m.implied {
				continue
			}
			value = nil
		}
		switch shown := view.Show(m.lowered, value); {
		case value.IsUnknown():
		case m.API.List && !value.IsList():
			o.misfit(shown, value, "a list")
		case m.API.Map && !value.IsMap():
			o.misfit(shown, value, "a map")
		case m.API.List || m.API.Map:
			o.items(shown, value, m)
		case m.lowered.Type.Kind == schema.List:
			o.read(shown.Show(nil, value), value, m)
		default:
			o.read(shown, value, m)
		}
	}
}

func isOmitted(value *tree.Node, api fields.APIField) bool {
	if api.List || api.Map {
		return (api.List && value.IsList() || api.Map && value.IsMap()) && len(value.Items()) == 0
	}
	truth, isBool := value.Bool()
	return !api.Pointer && !api.KeepsZero && api.Shape != fields.IntOrString &&
		(isZero(value, api) || isBool && !truth && api.Shape == fields.Bool)
}

func isZero(value *tree.Node, api fields.APIField) bool {
	text, isText := value.Text()
	number, isNumber := value.Number()
	return isText && text == "" && (api.Shape == fields.String || api.Shape == fields.IntOrString) ||
		isNumber && number == 0 && (api.Shape == fields.Int32 || api.Shape == fields.Int64 || api.Shape == fields.IntOrString)
}

func (o *Object) items(shown, collection *tree.Node, m *member) {
	for _, item := range collection.Items() {
		switch {
		case item.IsKnown():
			o.read(shown.Show(nil, item), item, m)
		case item.IsUnknown():
			shown.Show(nil, item)
		default:
			shown.Show(nil, item).Become(nil)
			if m.API.Map {
				o.Echoes = append(o.Echoes, Echo{Value: item, Field: collection})
			}
		}
	}
}

func (o *Object) misfit(shown, value *tree.Node, want string) {
	shown.Become(nil)
	o.Misfits = append(o.Misfits, Misfit{value, want})
}

// read fills in one object or scalar from a known value, or from none.
func (o *Object) read(shown, value *tree.Node, m *member) {
	switch {
	case m.child == nil && value == nil:
	case m.child == nil:
		if converted, want := convert(value, m); want != "" {
			o.misfit(shown, value, want)
		} else {
			shown.Become(converted)
			o.echoQuantity(value, m)
		}
	case value != nil && !value.IsMap():
		o.misfit(shown, value, "an object")
	case !keysKnown(value):
		shown.Become(nil)
	default:
		o.fill(shown, value, m.child)
		o.findStrays(value, m.child)
	}
}

func (o *Object) echoQuantity(value *tree.Node, m *member) {
	if m.API.Shape != fields.Quantity {
		return
	}
	text, _ := spell(value)
	if amount, ok := syntax.ParseQuantity(text); ok && amount.String() != text {
		echo := Echo{Value: value, Field: value, As: amount.String()}
		if m.API.Map {
			echo.Field = value.Parent()
		}
		o.Echoes = append(o.Echoes, echo)
	}
}

// convert returns a scalar as the typed resource would hold it, or else says what it should be.
// Like the provider, it takes numbers and bools as text, and the reverse.
func convert(value *tree.Node, m *member) (converted any, want string) {
	text, isScalar := spell(value)
	switch m.API.Shape {
	case fields.Bool:
		if truth, err := strconv.ParseBool(text); err == nil && (text == "true" || text == "false" || isText(value)) {
			return truth, ""
		}
		return nil, "true or false"
	case fields.Int32, fields.Int64, fields.Octal:
		return convertInteger(text, m)
	case fields.Quantity:
		text = strings.Trim(text, " ")
	case fields.Bytes:
		if decoded, err := base64.StdEncoding.DecodeString(text); !m.API.Map {
			if text, isScalar = string(decoded), isScalar && err == nil; !isScalar {
				return nil, "text in base64"
			}
		}
	default:
	}
	if !isScalar {
		return nil, "text"
	}
	return text, ""
}

func convertInteger(text string, m *member) (converted any, want string) {
	bits := 32
	if m.API.Shape == fields.Int64 {
		bits = 64
	}
	number, err := strconv.ParseFloat(text, 64)
	if limit := math.Ldexp(1, bits-1); err != nil || number != math.Trunc(number) || number < -limit || number >= limit {
		return nil, fmt.Sprintf("a whole number of at most %d bits", bits)
	}
	switch {
	case m.API.Shape == fields.Octal:
		return fmt.Sprintf("%#o", int64(number)), ""
	case m.lowered.Type.Kind == schema.String:
		return strconv.FormatInt(int64(number), 10), ""
	default:
		return number, ""
	}
}

func isText(value *tree.Node) bool {
	_, known := value.Text()
	return known
}

func spell(value *tree.Node) (text string, isScalar bool) {
	if number, known := value.Number(); known {
		if number == 0 { // which may be -0
			return "0", true
		}
		return strconv.FormatFloat(number, 'f', -1, 64), true
	}
	if truth, known := value.Bool(); known {
		return strconv.FormatBool(truth), true
	}
	return value.Text()
}

package mapping

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/kubesynth/kubesynth/internal/core/schema"
	"github.com/kubesynth/kubesynth/internal/k8s/catalog"
	"github.com/kubesynth/kubesynth/internal/k8s/load/object"
)

// typed maps the object to its own resource, or records the reasons why that would change it.
func (s *scene) typed(value reflect.Value, row exception) {
	before := len(s.Notices)
	if s.adopts() {
		s.checkAdoption(row.adoption)
	}
	if len(s.Reasons) == 0 {
		maps.Copy(s.Attributes, s.block(value, planOf(s.Type)))
	}
	if !s.options.Wait {
		maps.Copy(s.Attributes, row.noWait)
	}
	if len(s.Reasons) > 0 {
		s.Notices = s.Notices[:before]
		return
	}
	for subject, caveat := range s.caveats {
		if !s.noticed[subject] {
			s.noticed[subject], s.Notices = true, append(s.Notices, caveat)
		}
	}
}

func (s *scene) checkAdoption(cost adoption) {
	switch cost {
	case adoptsInPlace:
	case adoptionRestartsPods:
		s.notice("", "the first apply after the import writes the provider's defaults into the pod template, which restarts the pods")
	case adoptionReplaces:
		s.refuse("would delete and recreate it after an import; for the typed resource, delete the object and do not import it")
	case adoptionUnsupported:
		s.refuse("cannot import this kind")
	}
}

func planOf(terraformType string) *schema.Struct {
	return schema.Of(catalog.Resources[terraformType].Config)
}

func (s *scene) block(value reflect.Value, plan *schema.Struct) attributes {
	if adapt := exceptions[value.Type()].adapt; adapt != nil {
		adapt(&value, s)
	}
	body := attributes{}
	for _, l := range links(value.Type(), plan) {
		s.path = append(s.path, l.api.Name)
		mapped := s.linked(value.FieldByIndex(l.api.Index), l)
		s.path = s.path[:len(s.path)-1]
		switch {
		case mapped == nil:
		case l.under == "":
			body[l.target.Name] = mapped
		default:
			if body[l.under] == nil {
				body[l.under] = attributes{}
			}
			body[l.under].(attributes)[l.target.Name] = mapped
		}
	}
	return body
}

// linked returns the Terraform value of one field, or nil to leave it out.
func (s *scene) linked(value reflect.Value, l link) any {
	switch {
	case object.IsUnset(value):
		return s.unset(value, l)
	case l.neutral != nil && reflect.DeepEqual(object.Plain(value), l.neutral):
	case l.dropEmpty && object.IsUnset(value.Elem()):
	case l.target == nil && l.idle:
	case l.target == nil:
		s.refuse("lacks this field")
	case l.neverSent:
		s.refuse("accepts this field but never sends it")
	case l.unsendable != nil && object.Plain(value) == l.unsendable:
		s.refuse(fmt.Sprintf("cannot send %#v here", l.unsendable))
	case l.only != nil && !allAmong(object.Plain(value), l.only):
		s.refuse(fmt.Sprintf("can send only %v here", l.only))
	case l.octal:
		return fmt.Sprintf("0%o", object.Plain(value))
	case l.target.MaxItems > 0 && value.Kind() == reflect.Slice && value.Len() > l.target.MaxItems,
		l.target.Type.Kind == schema.Object && value.Kind() == reflect.Slice && value.Len() > 1:
		s.refuse(fmt.Sprintf("takes at most %d of these", max(l.target.MaxItems, 1)))
	default:
		mapped := s.convert(reflect.Indirect(value), l.target.Type)
		body, isBlock := mapped.(attributes)
		for name, fill := range l.fillInside {
			body[name] = cmp.Or(body[name], fill)
		}
		if !l.dropEmpty || !isBlock || len(body) > 0 {
			return mapped
		}
	}
	return nil
}

// unset handles a field that the object leaves out, where the provider needs a value anyway.
func (s *scene) unset(value reflect.Value, l link) any {
	switch {
	case l.target == nil:
	case l.fill != nil:
		return literal(l.fill)
	case !l.target.Required && l.target.MinItems == 0:
	case value.Kind() == reflect.Struct || value.CanInt():
		return s.convert(value, l.target.Type)
	case value.Kind() == reflect.String && !l.api.Optional:
		// The API requires it too. Validation says so.
	default:
		s.refuse("requires this field, which the object leaves unset or empty")
	}
	return nil
}

func allAmong(value any, allowed []any) bool {
	values, isList := value.([]any)
	if !isList {
		values = []any{value}
	}
	return !slices.ContainsFunc(values, func(v any) bool { return !slices.Contains(allowed, v) })
}

// convert gives a value the shape of its Terraform type.
func (s *scene) convert(value reflect.Value, to *schema.Type) any {
	isList := value.Kind() == reflect.Slice
	switch {
	case isList && to.Kind == schema.String:
		if !isText(value.Bytes()) {
			s.refuse("takes only text here")
		}
		return literal(string(value.Bytes()))
	case to.Kind == schema.List && isList:
		items := make([]any, value.Len())
		for i := range items {
			s.path = append(s.path, i)
			items[i] = s.convert(value.Index(i), to.Elem)
			s.path = s.path[:len(s.path)-1]
		}
		return items
	case to.Kind == schema.List:
		return []any{s.convert(value, to.Elem)}
	case to.Kind == schema.Object && isList:
		return s.convert(value.Index(0), to)
	case to.Kind == schema.Object:
		return s.block(value, to.Struct)
	case to.Kind == schema.String:
		return literal(fmt.Sprint(object.Plain(value)))
	case to.Kind == schema.Number && !exactInFloat(value.Int()):
		s.refuse("would round this number")
		return nil
	default:
		return literal(object.Plain(value))
	}
}

package mapping

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/kubesynth/kubesynth/internal/core/schema"
	"github.com/kubesynth/kubesynth/internal/k8s/corrections"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/load/object"
)

// typed maps the object to its own resource, or records the reasons why that would change it.
func (s *scene) typed(value reflect.Value, row anyRow) {
	before := len(s.Notices)
	if s.adopts() {
		s.checkAdoption(row.adoption)
	}
	if len(s.Reasons) == 0 {
		maps.Copy(s.Attributes, corrections.Loaded(s.Type, s.block(value, fields.ResourceOf(s.Type).Root())))
	}
	if !s.options.Wait {
		maps.Copy(s.Attributes, row.noWait)
	}
	if len(s.Reasons) == 0 && s.options.Refusals != nil {
		s.Reasons = s.options.Refusals(s.Resource)
	}
	if len(s.Reasons) > 0 {
		s.Notices = s.Notices[:before]
	}
}

func (s *scene) checkAdoption(cost adoption) {
	switch cost {
	case adoptsInPlace:
	case adoptionRestartsPods:
		s.warn("", "the first apply after the import writes the provider's defaults into the pod template, which restarts the pods")
	case adoptionReplaces:
		s.refuse("would delete and recreate it after an import; for the typed resource, delete the object and do not import it")
	case adoptionUnsupported:
		s.refuse("cannot import this kind")
	}
}

func (s *scene) block(value reflect.Value, block *fields.Block) attributes {
	if adapt := hooks[value.Type()].adapt; adapt != nil {
		adapt(&value, s)
	}
	body := attributes{}
	for _, api := range object.Fields(value.Type()) {
		field, under := block.APIField(api.Name)
		s.path = append(s.path, api.Name)
		mapped := s.field(value.FieldByIndex(api.Index), field)
		s.path = s.path[:len(s.path)-1]
		switch {
		case mapped == nil:
		case under == nil:
			body[field.Terraform.Name] = mapped
		default:
			if body[under.Terraform.Name] == nil {
				body[under.Terraform.Name] = attributes{}
			}
			body[under.Terraform.Name].(attributes)[field.Terraform.Name] = mapped
		}
	}
	return body
}

// field returns the Terraform value of one field, or nil to leave it out.
func (s *scene) field(value reflect.Value, f *fields.Field) any {
	switch {
	case object.IsUnset(value):
		return s.unset(value, f)
	case f.Neutral != nil && reflect.DeepEqual(object.Plain(value), f.Neutral):
	case f.EmptyIsUnset && object.IsUnset(value.Elem()):
	case f.Terraform == nil && f.Idle:
	case f.Terraform == nil:
		s.refuse("lacks this field")
	case f.NeverSent:
		s.refuse("accepts this field but never sends it")
	case f.Unsendable != nil && object.Plain(value) == f.Unsendable:
		s.refuse(fmt.Sprintf("cannot send %#v here", f.Unsendable))
	case f.Only != nil && !allAmong(object.Plain(value), f.Only):
		s.refuse(fmt.Sprintf("can send only %v here", f.Only))
	case f.Octal:
		return fmt.Sprintf("0%o", object.Plain(value))
	case f.Terraform.MaxItems > 0 && value.Kind() == reflect.Slice && value.Len() > f.Terraform.MaxItems,
		f.Terraform.Type.Kind == schema.Object && value.Kind() == reflect.Slice && value.Len() > 1:
		s.refuse(fmt.Sprintf("takes at most %d of these", max(f.Terraform.MaxItems, 1)))
	default:
		mapped := s.convert(reflect.Indirect(value), f.Terraform.Type, f.Child)
		body, isBlock := mapped.(attributes)
		for name, fill := range f.FillInside {
			body[name] = cmp.Or(body[name], fill)
		}
		if !f.EmptyIsUnset || !isBlock || len(body) > 0 {
			return mapped
		}
	}
	return nil
}

// unset handles a field that the object leaves out, where the provider needs a value anyway.
func (s *scene) unset(value reflect.Value, f *fields.Field) any {
	switch {
	case f.Terraform == nil:
	case f.Fill != nil:
		return Literal(f.Fill)
	case !f.Terraform.Required && f.Terraform.MinItems == 0:
	case value.Kind() == reflect.Struct || value.CanInt():
		return s.convert(value, f.Terraform.Type, f.Child)
	case value.Kind() == reflect.String && f.API.KeepsZero:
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
func (s *scene) convert(value reflect.Value, to *schema.Type, block *fields.Block) any {
	isList := value.Kind() == reflect.Slice
	switch {
	case isList && to.Kind == schema.String:
		if !isText(value.Bytes()) {
			s.refuse("takes only text here")
		}
		return Literal(string(value.Bytes()))
	case to.Kind == schema.List && isList:
		items := make([]any, value.Len())
		for i := range items {
			s.path = append(s.path, i)
			items[i] = s.convert(value.Index(i), to.Elem, block)
			s.path = s.path[:len(s.path)-1]
		}
		return items
	case to.Kind == schema.List:
		return []any{s.convert(value, to.Elem, block)}
	case to.Kind == schema.Object && isList:
		return s.convert(value.Index(0), to, block)
	case to.Kind == schema.Object:
		return s.block(value, block)
	case to.Kind == schema.String:
		return Literal(fmt.Sprint(object.Plain(value)))
	case to.Kind == schema.Number && !exactInFloat(value.Int()):
		s.refuse("would round this number")
		return nil
	default:
		return Literal(object.Plain(value))
	}
}

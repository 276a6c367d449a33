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
func (m *mapper) typed(value reflect.Value, row anyRow) {
	before := len(m.Notices)
	if m.adopts() {
		m.checkAdoption(row.adoption)
	}
	if len(m.Reasons) == 0 {
		maps.Copy(m.Attributes, corrections.Loaded(m.Type, m.block(value, fields.ResourceOf(m.Type).Root())))
	}
	if !m.options.Wait {
		maps.Copy(m.Attributes, row.noWait)
	}
	if len(m.Reasons) == 0 && m.options.Refusals != nil {
		m.Reasons = m.options.Refusals(m.Resource)
	}
	if len(m.Reasons) > 0 {
		m.Notices = m.Notices[:before]
	}
}

func (m *mapper) checkAdoption(cost adoption) {
	switch cost {
	case adoptsInPlace:
	case adoptionRestartsPods:
		m.warn("", "the first apply after the import writes the provider's defaults into the pod template, which restarts the pods, unless kubesynth deploy makes it")
	case adoptionReplaces:
		m.refuse("would delete and recreate it after an import; for the typed resource, delete the object and do not import it")
	case adoptionUnsupported:
		m.refuse("cannot import this kind")
	}
}

func (m *mapper) block(value reflect.Value, block *fields.Block) attributes {
	if adapt := hooks[value.Type()].adapt; adapt != nil {
		adapt(&value, m)
	}
	body := attributes{}
	for _, api := range object.Fields(value.Type()) {
		field, under := block.APIField(api.Name)
		m.path = append(m.path, api.Name)
		mapped := m.field(value.FieldByIndex(api.Index), field)
		m.path = m.path[:len(m.path)-1]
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
func (m *mapper) field(value reflect.Value, f *fields.Field) any {
	switch {
	case object.IsUnset(value):
		return m.unset(value, f)
	case f.Neutral != nil && reflect.DeepEqual(object.Plain(value), f.Neutral):
	case f.EmptyIsUnset && object.IsUnset(value.Elem()):
	case f.Terraform == nil && f.Idle:
	case f.Terraform == nil:
		m.refuse("lacks this field")
	case f.NeverSent:
		m.refuse("accepts this field but never sends it")
	case f.Unsendable != nil && object.Plain(value) == f.Unsendable:
		m.refuse(fmt.Sprintf("cannot send %#v here", f.Unsendable))
	case f.Only != nil && !allAmong(object.Plain(value), f.Only):
		m.refuse(fmt.Sprintf("can send only %v here", f.Only))
	case f.Octal:
		return fmt.Sprintf("0%o", object.Plain(value))
	case f.Terraform.MaxItems > 0 && value.Kind() == reflect.Slice && value.Len() > f.Terraform.MaxItems,
		f.Terraform.Type.Kind == schema.Object && value.Kind() == reflect.Slice && value.Len() > 1:
		m.refuse(fmt.Sprintf("takes at most %d of these", max(f.Terraform.MaxItems, 1)))
	default:
		mapped := m.convert(reflect.Indirect(value), f.Terraform.Type, f.Child)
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
func (m *mapper) unset(value reflect.Value, f *fields.Field) any {
	switch {
	case f.Terraform == nil:
	case f.Fill != nil:
		return Literal(f.Fill)
	case !f.Terraform.Required && f.Terraform.MinItems == 0:
	case value.Kind() == reflect.Struct || value.CanInt():
		return m.convert(value, f.Terraform.Type, f.Child)
	case value.Kind() == reflect.String && f.API.KeepsZero:
		// The API requires it too. Validation says so.
	default:
		m.refuse("requires this field, which the object leaves unset or empty")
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
func (m *mapper) convert(value reflect.Value, to *schema.Type, block *fields.Block) any {
	isList := value.Kind() == reflect.Slice
	switch {
	case isList && to.Kind == schema.String:
		if !isText(value.Bytes()) {
			m.refuse("takes only text here")
		}
		return Literal(string(value.Bytes()))
	case to.Kind == schema.List && isList:
		items := make([]any, value.Len())
		for i := range items {
			m.path = append(m.path, i)
			items[i] = m.convert(value.Index(i), to.Elem, block)
			m.path = m.path[:len(m.path)-1]
		}
		return items
	case to.Kind == schema.List:
		return []any{m.convert(value, to.Elem, block)}
	case to.Kind == schema.Object && isList:
		return m.convert(value.Index(0), to, block)
	case to.Kind == schema.Object:
		return m.block(value, block)
	case to.Kind == schema.String:
		return Literal(fmt.Sprint(object.Plain(value)))
	case to.Kind == schema.Number && !exactInFloat(value.Int()):
		m.refuse("would round this number")
		return nil
	default:
		return Literal(object.Plain(value))
	}
}

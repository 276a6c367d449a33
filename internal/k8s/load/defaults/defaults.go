// Package defaults writes Kubernetes' default into the fields for which the provider keeps the last
// value when a config has none. Deleting such a line of YAML then resets the field, as with kubectl.
//
// A default is written only if it equals what the server holds for an object without the field, so
// that a deployed object shows no change, and only if the provider can update the field in place.
package defaults

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/kubesynth/kubesynth/internal/core/placeholder"
	"github.com/kubesynth/kubesynth/internal/core/schema"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
)

// Written returns a resource's config with the defaults, and leaves the given one as it is. Call it
// after the program's changes, since some defaults follow from other fields.
func Written[Config any](config Config) Config {
	value := reflect.ValueOf(config)
	resource := schema.Of(value.Type()).Subject
	if !slices.Contains(resources, resource) {
		return config
	}
	value = tree.Clone(value)
	fill(value, fields.ResourceOf(resource).Root(), nil)
	return value.Interface().(Config)
}

// A block is a struct of a config, with its entry in the table of fields.
type block struct {
	*fields.Block
	value  reflect.Value
	parent *block
}

// fill writes the defaults into a block, or into each block of a list. It leaves an expression alone.
func fill(value reflect.Value, entry *fields.Block, parent *block) {
	switch {
	case value.IsNil() || placeholder.Lookup(value) != nil:
	case value.Kind() == reflect.Slice:
		for _, element := range value.Seq2() {
			fill(element, entry, parent)
		}
	case value.Elem().Kind() == reflect.Struct:
		for _, field := range entry.Fields {
			block{entry, value.Elem(), parent}.fillField(field)
		}
	}
}

func (b block) fillField(field *fields.Field) {
	key := b.APIType + "." + field.API.Name
	applies, isWritten := written[key]
	if field.Terraform == nil || isWritten && !applies(b) {
		return
	}
	target := b.of(field)
	if isWritten && target.IsNil() {
		value, _ := defaultOf(key, field, target.Type(), b.text(fields.DefaultSibling(key))) // A test decodes every default.
		target.Set(value)
	}
	if field.Child != nil {
		fill(target, field.Child, &b)
	}
}

func defaultOf(key string, field *fields.Field, goType reflect.Type, sibling any) (reflect.Value, error) {
	data := fields.ServerDefault(key, sibling)
	if data == nil {
		data = map[string]any{}
	}
	return tree.DecodeValue(inTerraform(data, field), schema.TypeOf(goType))
}

// inTerraform gives a field's value the provider's names and shapes.
func inTerraform(data any, field *fields.Field) any {
	object, isObject := data.(map[string]any)
	switch list, isList := data.([]any); {
	case field.Terraform.Type.Kind == schema.String:
		return fmt.Sprint(data)
	case isList:
		var blocks []any
		for _, element := range list {
			blocks = append(blocks, inTerraform(element, field).([]any)...)
		}
		return blocks
	case isObject && field.Child != nil:
		body := map[string]any{}
		for name, value := range object {
			member, _ := field.Child.APIField(name)
			body[member.Terraform.Name] = inTerraform(value, member)
		}
		if field.Terraform.Type.Kind == schema.List {
			return []any{body}
		}
		return body
	}
	return data
}

func (b block) of(field *fields.Field) reflect.Value {
	return b.value.FieldByName(field.Terraform.GoName)
}

// has reports whether the field with a name in the API is set, perhaps to an expression.
func (b block) has(name string) bool {
	field, _ := b.APIField(name)
	return field != nil && !b.of(field).IsNil()
}

// literal returns a field's Go value, or nil if it is unset or an expression.
func (b block) literal(name string) any {
	if field, _ := b.APIField(name); b.has(name) && placeholder.Lookup(b.of(field)) == nil {
		return b.of(field).Interface()
	}
	return nil
}

// text returns a field's string, or nil if that is not known.
func (b block) text(name string) any {
	pointer, _ := b.literal(name).(*string)
	if text, known := tree.Build(pointer).Text(); known {
		return text
	}
	return nil
}

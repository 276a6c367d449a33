package updates

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/kubesynth/kubesynth/internal/k8s/fields"
)

// object is a block or a map, in the shape of Terraform's JSON.
type object = map[string]any

// A field is a resource type, or an attribute or a block in one.
type field struct {
	name     string
	parent   *field
	children []*field // nil for an attribute without fields of its own
	typ      cty.Type // of such an attribute

	required, computed, readOnly bool
	isBlock, isSet               bool
	// inList is set where the protocol holds the blocks in a list, and repeated where that may have several.
	inList, repeated bool

	known *fields.Field
}

func resourceField(schema *tfjson.ProviderSchema, resourceType string) *field {
	root := blockField(resourceType, schema.ResourceSchemas[resourceType].Block)
	root.link(&fields.Field{Child: fields.ResourceOf(resourceType).Root()})
	return root
}

func blockField(name string, block *tfjson.SchemaBlock) *field {
	f := &field{name: name, isBlock: true, children: attributeFields(block.Attributes)}
	for _, name := range sorted(block.NestedBlocks) {
		nested := block.NestedBlocks[name]
		child := blockField(name, nested.Block)
		child.required = nested.MinItems > 0
		child.nest(nested.NestingMode, nested.MaxItems)
		f.children = append(f.children, child)
	}
	return f
}

func attributeFields(attributes map[string]*tfjson.SchemaAttribute) []*field {
	found := []*field{}
	for _, name := range sorted(attributes) {
		attribute := attributes[name]
		f := &field{name: name, typ: attribute.AttributeType, required: attribute.Required, computed: attribute.Computed}
		f.readOnly = !attribute.Required && !attribute.Optional || name == "id"
		if nested := attribute.AttributeNestedType; nested != nil {
			f.children = attributeFields(nested.Attributes)
			f.nest(nested.NestingMode, nested.MaxItems)
		}
		found = append(found, f)
	}
	return found
}

func (f *field) nest(mode tfjson.SchemaNestingMode, most uint64) {
	f.isSet = mode == tfjson.SchemaNestingModeSet
	f.inList = f.isSet || mode == tfjson.SchemaNestingModeList
	f.repeated = f.inList && most != 1
}

func (f *field) link(known *fields.Field) {
	f.known = known
	for _, child := range f.children {
		if child.parent = f; !child.readOnly {
			child.link(known.Child.Field(child.name))
		}
	}
}

// settable returns the fields of a block that a config may set.
func (f *field) settable() []*field {
	return slices.DeleteFunc(slices.Clone(f.children), func(child *field) bool { return child.readOnly })
}

// descendants returns all that a config may set below a field, each parent before its children.
func (f *field) descendants() (all []*field) {
	for _, child := range f.settable() {
		all = append(append(all, child), child.descendants()...)
	}
	return all
}

// several reports whether a field is a list of blocks in the API too.
func (f *field) several() bool { return f.repeated && !f.known.FirstOnly() }

func (f *field) root() *field {
	if f.parent == nil {
		return f
	}
	return f.parent.root()
}

func (f *field) path() string {
	if f.parent == nil {
		return ""
	}
	return strings.TrimPrefix(f.parent.path()+"."+f.name, ".")
}

// inside returns the block of a subject that a field is below, or nil.
func (f *field) inside(subject string) *field {
	for at := f.parent; at != nil; at = at.parent {
		if at.known.Child.Config.Subject == subject {
			return at
		}
	}
	return nil
}

func (f *field) podSpec() *field { return f.inside("podspec.PodSpec") }

func (f *field) id() string { return f.root().name + " " + f.path() }

// in returns the field's values in a live object, or its parent's where the API lacks the field.
func (f *field) in(live object) (values []any) {
	if f.parent == nil {
		return []any{live}
	}
	if f.known.API.Name == "" || f.known.Inline {
		return f.parent.in(live)
	}
	for _, parent := range f.parent.in(live) {
		for _, item := range items(parent) {
			values = append(values, item[strings.Replace(f.known.API.Name, "stringData", "data", 1)]) // as the server stores it
		}
	}
	return values
}

// same reports whether two live objects agree in the field.
func (f *field) same(a, b object) bool {
	isSet := func(value any) bool { return value != nil }
	inA, inB := f.in(a), f.in(b)
	return reflect.DeepEqual(inA, inB) || !slices.ContainsFunc(append(inA, inB...), isSet)
}

// items returns a block, or the blocks of a list.
func items(value any) (blocks []object) {
	list, isList := value.([]any)
	if !isList {
		list = []any{value}
	}
	for _, item := range list {
		if block, ok := item.(object); ok {
			blocks = append(blocks, block)
		}
	}
	return blocks
}

// with returns a copy of a block in which a field has a value, or for nil has none.
func with(block object, name string, value any) object {
	changed := object{name: value}
	for key, kept := range block {
		if key != name {
			changed[key] = kept
		}
	}
	if value == nil {
		delete(changed, name)
	}
	return changed
}

func sorted[V any](entries map[string]V) []string { return slices.Sorted(maps.Keys(entries)) }

func asJSON(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(text)
}

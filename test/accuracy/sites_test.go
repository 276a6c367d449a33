package accuracy

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
)

// A path leads into a config, by names (string) and list indexes (int).
type path []any

func (p path) child(step any) path { return append(slices.Clip(p), step) }

func (p path) String() string {
	var text strings.Builder
	for _, step := range p {
		if index, ok := step.(int); ok {
			fmt.Fprintf(&text, "[%d]", index)
		} else {
			fmt.Fprintf(&text, ".%s", step)
		}
	}
	return strings.TrimPrefix(text.String(), ".")
}

// in returns the value at the path, or nil.
func (p path) in(value any) any {
	for _, step := range p {
		if index, ok := step.(int); ok {
			value = value.([]any)[index]
		} else {
			fields, _ := value.(object)
			value = fields[step.(string)]
		}
	}
	return value
}

// set returns a copy of root with the value at the path. A nil value removes what is there.
func (p path) set(root, value any) any {
	if len(p) == 0 {
		return value
	}
	value = p[1:].set(p[:1].in(root), value)
	if index, ok := p[0].(int); ok {
		list := slices.Clone(root.([]any))
		if value == nil {
			return slices.Delete(list, index, index+1)
		}
		list[index] = value
		return list
	}
	fields := maps.Clone(root.(object))
	fields[p[0].(string)] = value
	if value == nil {
		delete(fields, p[0].(string))
	}
	return fields
}

// A site is a place in a seed where the schema allows a value.
type site struct {
	seed        *seed
	path        path
	schemaPath  string // from the seed's root, without indexes or map keys
	field       string
	description string
	value       any // nil where the seed sets nothing

	typ      cty.Type            // of an attribute, or of its element
	block    *tfjson.SchemaBlock // nil in an attribute
	repeated bool                // the site holds the whole list of a repeated block
}

// sitesOf lists all that a seed sets below its root, and all that it could set next to that.
func sitesOf(s *seed, schema *tfjson.SchemaBlock) []site {
	for _, name := range s.root {
		schema = schema.NestedBlocks[name.(string)].Block
	}
	return site{seed: s, path: s.root, value: s.root.in(s.config), block: schema}.descendants()
}

func (s site) descendants() []site {
	var sites []site
	for _, child := range s.children() {
		sites = append(append(sites, child), child.descendants()...)
	}
	return sites
}

func (s site) children() []site {
	var sites []site
	element := func(step, value any) {
		child := s
		child.path, child.value, child.repeated = s.path.child(step), value, false
		if s.block == nil {
			child.typ = s.typ.ElementType()
		}
		sites = append(sites, child)
	}
	switch value := s.value.(type) {
	case []any:
		for index, item := range value {
			element(index, item)
		}
	case object:
		if s.block != nil {
			return s.fields()
		}
		for _, key := range sortedKeys(value) {
			element(key, value[key])
		}
	}
	return sites
}

func (s site) fields() []site {
	field := func(name, description string) site {
		return site{
			seed: s.seed, path: s.path.child(name), schemaPath: s.schemaPath + "." + name,
			field: name, description: description, value: s.value.(object)[name],
		}
	}
	var sites []site
	for _, name := range sortedKeys(s.block.Attributes) {
		if attribute := s.block.Attributes[name]; attribute.Optional || attribute.Required {
			child := field(name, attribute.Description)
			child.typ = attribute.AttributeType
			sites = append(sites, child)
		}
	}
	for _, name := range sortedKeys(s.block.NestedBlocks) {
		nested := s.block.NestedBlocks[name]
		child := field(name, nested.Block.Description)
		child.block, child.repeated = nested.Block, nested.MaxItems != 1
		sites = append(sites, child)
	}
	return slices.DeleteFunc(sites, func(child site) bool { return len(child.path) == 1 && steersProvider(child.field) })
}

// steersProvider tells the top-level fields that are no part of the Kubernetes object.
func steersProvider(field string) bool {
	return field == "id" || field == "timeouts" || field == "target_state" || isWait(field)
}

func isWait(field string) bool { return strings.HasPrefix(field, "wait_") }

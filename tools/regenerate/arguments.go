package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
)

// An argument is a settable attribute or a block, with its type and flags as the table of fields writes them.
type argument struct {
	name, typ string
	flags     []string
	// inner is set for an object, or a collection of them.
	inner *tfjson.SchemaBlock
}

func (a *argument) flag(name string, set bool) {
	if set {
		a.flags = append(a.flags, name)
	}
}

func (a *argument) isBlock() bool { return slices.Contains(a.flags, "block") }

// arguments returns those of a block, sorted by name. A nil block has none.
func arguments(block *tfjson.SchemaBlock) (all []*argument) {
	if block == nil {
		return nil
	}
	for name, attribute := range block.Attributes {
		if attribute.Required || attribute.Optional {
			all = append(all, fromAttribute(name, attribute))
		}
	}
	for name, nested := range block.NestedBlocks {
		a := &argument{name: name, inner: nested.Block, flags: []string{"block"}}
		a.flag("required", nested.MinItems > 0)
		if a.typ = "object"; nested.MaxItems != 1 {
			a.nest(nested.NestingMode, nested.MinItems, nested.MaxItems)
		}
		all = append(all, a)
	}
	slices.SortFunc(all, func(a, b *argument) int { return strings.Compare(a.name, b.name) })
	return all
}

func fromAttribute(name string, attribute *tfjson.SchemaAttribute) *argument {
	a := &argument{name: name}
	a.flag("required", attribute.Required)
	a.flag("computed", attribute.Computed)
	a.flag("sensitive", attribute.Sensitive || attribute.WriteOnly)
	if nested := attribute.AttributeNestedType; nested != nil {
		a.typ, a.inner = "object", &tfjson.SchemaBlock{Attributes: nested.Attributes}
		a.nest(nested.NestingMode, nested.MinItems, nested.MaxItems)
		return a
	}
	a.flag("set", attribute.AttributeType.IsSetType())
	a.typ = a.spell(attribute.AttributeType)
	return a
}

func (a *argument) nest(mode tfjson.SchemaNestingMode, least, most uint64) {
	if mode == tfjson.SchemaNestingModeList || mode == tfjson.SchemaNestingModeSet {
		a.typ = "[]object"
		a.flag("set", mode == tfjson.SchemaNestingModeSet)
		a.flag(fmt.Sprint("min=", least), least > 0)
		a.flag(fmt.Sprint("max=", most), most > 0)
	}
}

func (a *argument) spell(t cty.Type) string {
	switch {
	case t.IsPrimitiveType():
		return t.FriendlyName()
	case t.IsMapType():
		return "{}" + a.spell(t.ElementType())
	case t.IsCollectionType():
		return "[]" + a.spell(t.ElementType())
	case t.IsObjectType():
		a.inner = &tfjson.SchemaBlock{Attributes: map[string]*tfjson.SchemaAttribute{}}
		for name, member := range t.AttributeTypes() {
			a.inner.Attributes[name] = &tfjson.SchemaAttribute{AttributeType: member, Optional: true}
		}
		return "object"
	default:
		return "any"
	}
}

// fieldNames includes the fields that are only computed.
func fieldNames(block *tfjson.SchemaBlock) []string {
	return slices.AppendSeq(slices.Collect(maps.Keys(block.Attributes)), maps.Keys(block.NestedBlocks))
}

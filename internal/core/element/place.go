package element

import (
	"math"
	"strconv"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/kubesynth/kubesynth/internal/core/hcl"
	"github.com/kubesynth/kubesynth/internal/core/schema"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/tokens"
)

// Place is an attribute, a block or an element at any depth of a construct. It has an address,
// from which references are made, and a position in the config, which setters change.
type Place struct {
	element *Element

	// path is the part of the address that cdktf sees, and so can carry to another stack.
	// before and after surround that reference once the address needs a function or a token.
	path, before, after string
	// listed is set directly after tolist.
	listed bool

	parent *Place
	typ    *schema.Type  // nil where nothing can be configured
	field  *schema.Field // the step from the parent is a field, a key or else an index
	key    *string
	index  float64
}

// Address returns the path that follows the element's address, and the HCL around that reference.
func (p *Place) Address() (before, path, after string) { return p.before, p.path, p.after }

// Output returns the place of a module's output, which no variable of the same name stands for.
func (p *Place) Output(name string) *Place { return &Place{element: p.element, parent: p, path: name} }

// Attribute returns the place of an attribute or a nested block.
func (p *Place) Attribute(name string) *Place {
	next := p.step("." + name)
	if !hclsyntax.ValidIdentifier(name) && p.typ != nil && p.typ.Struct != nil && p.typ.Struct.Keyed {
		next = p.step("[" + hcl.Inline(tokens.Literal(name)) + "]")
	}
	if p.parent == nil {
		next.path = name
	}
	if p.typ != nil {
		if next.field = p.typ.Struct.Field(name); next.field != nil {
			next.typ = next.field.Type
		}
	}
	if next.field != nil && next.field.Inline {
		next.path = next.field.Result
	}
	return next
}

// Index returns the place of a list's element.
func (p *Place) Index(index *float64) *Place {
	next := p.step(p.indexSource(*index))
	if tokens.IsNumber(*index) {
		next = p.dynamicStep(`["` + tokens.Number(*index) + `"]`)
	}
	next.index, next.typ = *index, p.elementType()
	return next
}

// Key returns the place of a map's entry.
func (p *Place) Key(key *string) *Place {
	source := "[" + hcl.Inline(*key) + "]"
	next := p.step(source)
	if _, known := tokens.Text(*key); !known {
		next = p.dynamicStep(source)
	}
	next.key, next.typ = new(*key), p.elementType()
	return next
}

// Only returns the same place for a block that Terraform holds as a list of one.
func (p *Place) Only() *Place {
	same := *p
	same.extend(p.indexSource(0))
	return &same
}

// ToList returns the same place for a set, which has no order until it is a list.
func (p *Place) ToList() *Place {
	same := *p
	same.before, same.after, same.listed = "tolist("+p.before, p.after+")", true
	return &same
}

// indexSource spells an index as cdktf does, so that the JSON is that of the official bindings.
func (p *Place) indexSource(index float64) string {
	digits := strconv.FormatFloat(index, 'f', -1, 64)
	if p.listed {
		return "." + digits
	}
	return "[" + digits + "]"
}

func (p *Place) step(source string) *Place {
	next := &Place{element: p.element, parent: p, path: p.path, before: p.before, after: p.after}
	next.extend(source)
	return next
}

// dynamicStep keeps a token out of the path, since it means nothing in the stack that the path leads to.
func (p *Place) dynamicStep(source string) *Place {
	return &Place{element: p.element, parent: p, path: p.path, before: p.before, after: p.after + source}
}

func (p *Place) extend(source string) {
	p.listed = false
	if p.after == "" {
		p.path += source
	} else {
		p.after += source
	}
}

func (p *Place) elementType() *schema.Type {
	if p.typ == nil {
		return nil
	}
	return p.typ.Elem
}

// steps returns the path in the config. For what only the provider computes, it is the address.
func (p *Place) steps() tree.Path {
	switch {
	case p.parent == nil:
		return tree.Path{}
	case p.field != nil:
		return append(p.parent.steps(), p.field)
	case p.typ == nil:
		return tree.Argument(p.path)
	case p.key != nil:
		key, known := tokens.Text(*p.key)
		if !known {
			key = *p.key
		}
		return append(p.parent.steps(), key)
	case p.index != math.Trunc(p.index) || math.Abs(p.index) > math.MaxInt32: // It may be a token.
		return append(p.parent.steps(), -1)
	default:
		return append(p.parent.steps(), int(p.index))
	}
}

// Position returns the place of a tuple's element.
func (p *Place) Position(index int) *Place {
	next := p.Attribute(strconv.Itoa(index))
	addressed := p.step(p.indexSource(float64(index)))
	next.path, next.after = addressed.path, addressed.after
	return next
}

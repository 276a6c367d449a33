package element

import "github.com/kubesynth/kubesynth/internal/core/tree"

// Description is an element together with what cdktf knows about it.
type Description interface {
	// Literal returns what a reference to a path in the config evaluates to, if the program decides that.
	Literal(tree.Path) (value any, decided bool)
}

// Describe sets the description, until the next change.
func (e *Element) Describe(description Description) { e.description = description }

// Description returns that of the place's element as of the last inspection, or nil.
func (p *Place) Description() Description { return p.element.description }

// Literal implements tree.Referent.
func (p *Place) Literal() (value any, decided bool) {
	switch e := p.element; {
	case p.typ == nil:
		return nil, false
	case e.description == nil: // Outside a synth it holds only for now, so it is not kept.
		return e.Ask().Literal(p.steps())
	default:
		return e.description.Literal(p.steps())
	}
}

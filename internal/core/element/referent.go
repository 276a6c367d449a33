package element

import (
	"slices"
	"sync"

	"github.com/kubesynth/kubesynth/internal/core/snapshot"
)

// describe sets what cdktf knows about the element. Until the next setter, that decides what references to it are known.
func (e *Element) describe(m *Member) {
	m.Element, e.member = e, m
	m.referents = sync.OnceValue(m.corrected)
}

// Literal implements tree.Referent.
func (p *Place) Literal() (value any, decided bool) {
	if p.typ == nil {
		return nil, false
	}
	m := p.element.member
	if m == nil {
		// Outside a synth it holds only for now, so nothing is kept.
		m = p.element.Ask()
		m.Element = p.element
		m.referents = m.corrected
	}
	if m.Repeated || slices.Contains(m.refused, p.goPath()) {
		return nil, false
	}
	n, err := m.referents().Follow(p.goPath())
	if err != nil || n.Path() != p.goPath() || n.IsSensitive() || !n.IsAtFixedPlace() {
		return nil, false
	}
	return snapshot.Registered.Referent(n)
}

package synthesis

import (
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/check"
	"github.com/kubesynth/kubesynth/internal/core/element"
	"github.com/kubesynth/kubesynth/internal/core/inspect"
	"github.com/kubesynth/kubesynth/internal/core/tree"
)

// Member is an element of a stack, with what cdktf knows about it.
type Member struct {
	*element.Element
	// Number is the bridge's name for the element.
	Number          int
	Path, LogicalID string
	// PathID is the logical id that its path gives. It is empty unless LogicalID is a stable one.
	PathID string
	// Overrides are its own, and then the stack's for it.
	Overrides []map[string]any
	// Provider is its provider argument, as in "kubernetes.east", or for a provider block its own such name.
	Provider           string
	Repeated           bool
	IgnoreChanges      []string
	MovedFrom, MovedTo string

	// referents is the tree that references to it read.
	referents *tree.Node
	// facts is what other resources mean for its correction.
	facts any

	// The rest is set by an inspection. config is the tree that the rules read.
	resource *inspect.Resource
	parts    []*inspect.Resource
	config   *tree.Node
	// mentions are some of the members that it refers to.
	mentions []*Member
	// gaps are the corrections that have no place in its config.
	gaps []diag.Finding
}

func (m *Member) address() string {
	if m.Keyword == element.Module {
		return "module." + m.LogicalID
	}
	return strings.TrimPrefix(string(m.Keyword)+"."+m.Type+"."+m.LogicalID, "resource.")
}

// Literal implements element.Description. A reference to a value that has an error stays unknown, so that one mistake is one error.
func (m *Member) Literal(path tree.Path) (value any, decided bool) {
	if m.Repeated || m.resource != nil && slices.ContainsFunc(m.resource.Refused, func(refused tree.Path) bool { return refused.Compare(path) == 0 }) {
		return nil, false
	}
	if m.referents == nil {
		m.referents = m.Tree(m.Overrides)
		m.Correct(m.referents, inspect.Context{Overrides: m.Overrides, Facts: m.facts})
	}
	n := m.referents.Descend(path...)
	if n.Path().Compare(path) != 0 || slices.Contains(path, any(-1)) || n.IsSensitive() || !n.IsAtFixedPlace() {
		return nil, false
	}
	return inspect.Registered.Referent(n)
}

// read makes the tree that the rules read: with overrides and corrections, and with each reference to a literal replaced.
func (m *Member) read(literals map[string]any) *tree.Node {
	m.config, m.mentions = m.Tree(m.Overrides), nil
	m.correct()
	m.config.ResolveReferences(func(template string, n *tree.Node) {
		if delete(literals, template); n.IsKnown() {
			literals[template] = n.JSON(tree.Encoding{Templates: true})
		}
		for _, referent := range tree.ReferentsIn(template) {
			if place, isOurs := referent.(*element.Place); isOurs && place.Description() != nil {
				m.mentions = append(m.mentions, place.Description().(*Member))
			}
		}
	})
	return m.config
}

// correct has cdktf fetch the body again if more than the config had a say, since it holds one that was corrected from that alone.
func (m *Member) correct() {
	drewOnMore := m.Overrides != nil || m.facts != nil
	correction := m.Correct(m.config, inspect.Context{Overrides: m.Overrides, Facts: m.facts, IsLiteral: func(template string) bool {
		isLiteral := tree.LeadsToLiterals(template)
		drewOnMore = drewOnMore || isLiteral
		return isLiteral
	}})
	m.Corrected(correction, drewOnMore)
	if m.gaps = nil; m.Overrides == nil {
		return
	}
	for _, n := range correction.Apply(m.Tree(nil), m.config) {
		remedy := "Set it in the override, or move the block into the config."
		if value := n.Display(); value != "" && n.IsKnown() {
			remedy = "Set it to " + value + " in the override, or move the block into the config."
		}
		m.gaps = append(m.gaps, m.Locate(n.Path(), check.OverrideGap.Finding("is not set in the block that an override adds, and the provider's default is not the right value", remedy)))
	}
}

// resources returns the member as the rules see it, and then its parts.
func (m *Member) resources() []*inspect.Resource {
	return append([]*inspect.Resource{m.resource}, m.parts...)
}

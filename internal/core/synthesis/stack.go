package synthesis

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/check"
	"github.com/kubesynth/kubesynth/internal/core/element"
	"github.com/kubesynth/kubesynth/internal/core/inspect"
	"github.com/kubesynth/kubesynth/internal/core/order"
	"github.com/kubesynth/kubesynth/internal/core/tree"
)

// Stack is one stack as aspects left it.
type Stack struct {
	Path    string
	Members []*Member
	// Locals has the value of each token that refers to a local with a string, a number or a bool.
	Locals map[string]any
	// Dependencies are the paths of the stacks that are deployed before it, directly or not.
	Dependencies []string
	// Render returns the stack's JSON, or nil if cdktf cannot make it. It is costly, and so is
	// called only when a finding depends on it.
	Render func() map[string]any

	// Guards are what the last synth added to its JSON.
	Guards inspect.Guards

	// Literals has the value of each template whose references all lead to literals.
	Literals  map[string]any
	findings  []diag.Finding
	graph     order.Graph
	providers map[string]string
	byAddress map[string]*Member
}

// resourceOf returns a member as the rules see it.
func (s *Stack) resourceOf(m *Member) *inspect.Resource {
	address := m.address()
	return &inspect.Resource{
		Stack: s.Path, Construct: m.Path, Subject: m.Path, Address: address, Type: m.Type, Cluster: s.settingsOf(m.Provider), Repeated: m.Repeated,
		IgnoreChanges: m.IgnoreChanges, MovedFrom: m.MovedFrom, MovedTo: m.MovedTo, Declared: s.declares, Own: m.Rules,
		Config: func() *tree.Node {
			if m.config == nil || slices.ContainsFunc(m.mentions, func(other *Member) bool { return other.resource != nil && other.resource.Faulty }) {
				return m.read(s.Literals)
			}
			return m.config
		},
		Follows: func(other *inspect.Resource) bool {
			if other.Stack != s.Path {
				return slices.Contains(s.Dependencies, other.Stack)
			}
			// The mentions spare most questions about order a rendering.
			return slices.ContainsFunc(m.mentions, func(mentioned *Member) bool { return mentioned.resource == other }) || s.graph.Follows(address, other.Address)
		},
	}
}

// Objects returns the plugin's forms of the inspected members.
func (s *Stack) Objects() (objects []inspect.Object) {
	for _, m := range s.Members {
		for _, r := range m.resources() {
			if r.Object != nil {
				objects = append(objects, r.Object)
			}
		}
	}
	return objects
}

// settingsOf returns a provider's name, and the settings of that block.
func (s *Stack) settingsOf(provider string) string {
	if s.providers == nil {
		s.providers = map[string]string{}
		for _, block := range s.Members {
			if block.Keyword == element.Provider {
				settings, _ := json.Marshal([]any{block.Body(tree.Encoding{Templates: true}), block.Overrides})
				s.providers[block.Provider] = block.Provider + " " + string(settings)
			}
		}
	}
	return cmp.Or(s.providers[provider], provider)
}

// twinProvider finds a provider block whose name and alias an earlier one has.
func (s *Stack) twinProvider(m *Member) []diag.Finding {
	if m.Keyword != element.Provider {
		return nil
	}
	for _, earlier := range s.Members[:slices.Index(s.Members, m)] {
		if earlier.Keyword == element.Provider && earlier.Provider == m.Provider && earlier.Overrides == nil && m.Overrides == nil {
			return []diag.Finding{m.Locate(tree.Argument("Alias"), check.ProviderAlias.Finding("does not tell this provider from "+earlier.Path, "Give it an alias of its own, or use that one."))}
		}
	}
	return nil
}

// local implements tree.Referent.
type local struct{ value any }

func (l local) Literal() (value any, decided bool) { return tree.Normalize(l.value), true }

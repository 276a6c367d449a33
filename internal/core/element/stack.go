package element

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/check"
	"github.com/kubesynth/kubesynth/internal/core/order"
	"github.com/kubesynth/kubesynth/internal/core/snapshot"
	"github.com/kubesynth/kubesynth/internal/core/tree"
)

// Stack is one stack as aspects left it.
type Stack struct {
	Path    string
	Members []*Member
	// Dependencies are the paths of the stacks that are deployed before it, directly or not.
	Dependencies []string
	// Render returns the stack's JSON, or nil if cdktf cannot make it. It is costly, and so is
	// called only when a finding depends on it.
	Render func() map[string]any

	// Guards are what the last synth added to its JSON.
	Guards snapshot.Guards

	// These are the results of an inspection. Objects are in the order of the members.
	Objects []snapshot.Object
	// Literals has the value of each template whose references all lead to literals.
	Literals  map[string]any
	findings  []diag.Finding
	graph     order.Graph
	providers map[string]string
	byAddress map[string]*Member
}

// Member is an element of a stack, with what cdktf knows about it.
type Member struct {
	*Element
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
	referents func() *tree.Node
	// facts is what other objects mean for its correction.
	facts any
	// object and findings are the results of its inspection.
	object   snapshot.Object
	findings []diag.Finding
	// refused has the paths of its errors. A reference to such a value stays unknown, so that one mistake is one error.
	refused []string
}

func (m *Member) address() string {
	return strings.TrimPrefix(string(m.Keyword)+"."+m.Type+"."+m.LogicalID, "resource.")
}

// read runs the rules on each member, and makes the stack's objects.
func (s *Stack) read(app *App) {
	s.graph.Block = s.block
	s.Literals = map[string]any{}
	for _, m := range s.Members {
		m.describe(m)
	}
	objects := objectsOf(slices.DeleteFunc(slices.Clone(app.stacks), func(other *Stack) bool { return other.Path == s.Path }))
	for _, m := range s.Members {
		if m.findings = s.inspect(m, app.options(m.Path)); m.object != nil {
			objects = append(objects, m.object)
		}
	}
	facts := snapshot.Registered.Facts(objects)
	for _, m := range s.Members {
		if m.facts = facts[m.object]; m.facts != nil {
			m.findings = s.inspect(m, app.options(m.Path))
		}
		if m.object != nil {
			s.Objects = append(s.Objects, m.object)
		}
		for _, finding := range m.findings {
			finding = m.place(finding)
			finding.Subject = m.Path
			s.findings = append(s.findings, finding)
		}
	}
}

func (s *Stack) inspect(m *Member, options check.Options) []diag.Finding {
	hasOwnRules := options.Extra != nil
	root := m.build(hasOwnRules)
	if !hasOwnRules { // A user's rule might keep its report, and with it a node.
		defer root.Release()
	}
	correction, gaps := m.correctAsInspected(root)
	if hasOwnRules {
		correction.WriteToSource(root)
	}
	var mentioned []string
	root.ResolveReferences(hasOwnRules, func(template string, n *tree.Node) {
		if n.IsKnown() {
			s.Literals[template] = n.JSON(tree.Encoding{Templates: true})
		}
		if other, ok := tree.ReferentOf(template).(*Place); ok && other.element.member != nil {
			mentioned = append(mentioned, other.element.member.Path)
		}
	})

	resource := s.resourceOf(m, options, mentioned)
	options.Declared, options.Construct, options.Type, options.Own = s.declares, m.Path, m.Type, m.OwnRule
	var others []diag.Finding
	if m.Keyword == Resource {
		if m.object, others = snapshot.Registered.Read(resource, root); m.object != nil {
			options.Kind = m.object.Kind()
		}
	}

	findings := check.Run(root, options)
	if m.nilConfig && len(findings) > 0 && len(root.Items()) == 0 {
		findings = slices.Insert(findings, 0, check.NilConfig(m.config.Type().Elem().String()))
	}
	for _, finding := range slices.Concat(s.twinProvider(m), s.addressClashes(m), m.misuses, gaps, others) {
		if options.Enables(check.Lookup(finding.Rule)) {
			findings = append(findings, finding)
		}
	}
	for _, finding := range diag.Only(diag.Error, findings) {
		resource.Faulty, m.refused = true, append(m.refused, finding.Path)
	}
	return findings
}

// resourceOf takes the paths of some members that m refers to, which spare most questions about order a rendering.
func (s *Stack) resourceOf(m *Member, options check.Options, mentioned []string) *snapshot.Resource {
	address := m.address()
	return &snapshot.Resource{
		Stack: s.Path, Path: m.Path, Address: address, Provider: s.providerOf(m), Repeated: m.Repeated,
		IgnoreChanges: m.IgnoreChanges, MovedFrom: m.MovedFrom, MovedTo: m.MovedTo,
		Locate: func(goPath string) (string, diag.Position) {
			placed := m.place(diag.Finding{Path: goPath})
			return placed.Path, placed.Position
		},
		Off: func(rule string) bool { return slices.Contains(options.Disabled, rule) },
		Follows: func(other *snapshot.Resource) bool {
			if other.Stack != s.Path {
				return slices.Contains(s.Dependencies, other.Stack)
			}
			return slices.Contains(mentioned, other.Path) || s.graph.Follows(address, other.Address)
		},
	}
}

// providerOf returns the name of a member's provider, and the settings of that block.
func (s *Stack) providerOf(m *Member) string {
	if s.providers == nil {
		s.providers = map[string]string{}
		for _, block := range s.Members {
			if block.Keyword == Provider {
				settings, _ := json.Marshal([]any{block.Body(tree.Encoding{Templates: true}), block.Overrides})
				s.providers[block.Provider] = block.Provider + " " + string(settings)
			}
		}
	}
	return cmp.Or(s.providers[m.Provider], m.Provider)
}

// twinProvider finds a provider block whose name and alias an earlier one has.
func (s *Stack) twinProvider(m *Member) []diag.Finding {
	if m.Keyword != Provider {
		return nil
	}
	for _, earlier := range s.Members[:slices.Index(s.Members, m)] {
		if earlier.Keyword == Provider && earlier.Provider == m.Provider && earlier.Overrides == nil && m.Overrides == nil {
			return []diag.Finding{check.ProviderAlias.Finding("Alias", "does not tell this provider from "+earlier.Path, "Give it an alias of its own, or use that one.")}
		}
	}
	return nil
}

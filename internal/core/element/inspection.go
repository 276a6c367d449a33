package element

import (
	"slices"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/check"
	"github.com/kubesynth/kubesynth/internal/core/tree"
)

// Stack is one stack as aspects left it.
type Stack struct {
	Path    string
	Members []*Member
	// Render returns the stack's JSON, or nil if cdktf cannot make it. It is costly, and so is
	// called only when a finding depends on it.
	Render    func() map[string]any
	WritesHCL bool

	errors []diag.Finding
}

// Member is an element of a stack, with what cdktf knows about it.
type Member struct {
	*Element
	Path, LogicalID string
	// Overrides are paths whose values the rules must treat as unknown.
	Overrides []string
}

// Inspect runs the rules on a stack, and returns its errors and warnings.
func (a *App) Inspect(s *Stack) []diag.Finding {
	findings := a.idleSettings(s.Path)
	for _, m := range s.Members {
		options := a.options(m.Path)
		options.Declared = s.declares
		found := s.inspect(m, options, m.Overrides)
		if diag.Only(diag.Error, found) != nil {
			if paths := s.overriddenIn(m); paths != nil {
				found = s.inspect(m, options, slices.Concat(m.Overrides, paths))
			}
		}
		for _, finding := range found {
			finding.Subject, finding.Position = m.Path, m.Position()
			findings = append(findings, finding)
		}
	}
	s.errors = diag.Only(diag.Error, findings)
	a.stacks = append(slices.DeleteFunc(a.stacks, func(old *Stack) bool { return old.Path == s.Path }), s)
	return findings
}

func (s *Stack) inspect(m *Member, options check.Options, overrides []string) []diag.Finding {
	root := tree.Build(m.config.Interface())
	if options.Extra == nil { // A user's rule might keep its report, and with it a node.
		defer root.Release()
	}
	for _, path := range overrides {
		root.Override(path)
	}
	findings := check.Run(root, options)
	if m.nilConfig && len(findings) > 0 && len(root.Items()) == 0 {
		findings = slices.Insert(findings, 0, check.NilConfig(m.config.Type().Elem().String()))
	}
	if m.Keyword == Ephemeral && s.WritesHCL {
		findings = append(findings, ephemeralInHCL)
	}
	for _, finding := range slices.Concat(s.twinProvider(m), m.misuses) {
		if options.Enables(check.Lookup(finding.Rule)) {
			findings = append(findings, finding)
		}
	}
	return findings
}

// twinProvider finds a provider block whose name and alias an earlier one has.
func (s *Stack) twinProvider(m *Member) []diag.Finding {
	if m.Keyword != Provider || m.Overrides != nil {
		return nil
	}
	for _, earlier := range s.Members[:slices.Index(s.Members, m)] {
		if earlier.Keyword == Provider && earlier.Type == m.Type && earlier.Overrides == nil && earlier.alias() == m.alias() {
			return []diag.Finding{check.ProviderAlias.Finding("Alias", "does not tell this provider from "+earlier.Path, "Give it an alias of its own, or use that one.")}
		}
	}
	return nil
}

func (e *Element) alias() string {
	if given := Argument[*string](e, "Alias"); given != nil {
		return *given
	}
	return ""
}

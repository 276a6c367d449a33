package synthesis

import (
	"fmt"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/check"
	"github.com/kubesynth/kubesynth/internal/core/element"
	"github.com/kubesynth/kubesynth/internal/core/inspect"
	"github.com/kubesynth/kubesynth/internal/core/tree"
)

// StableID returns the logical id that the plugin gives the member's config as it is now, or "".
func (m *Member) StableID() string {
	root := m.Tree(m.Overrides)
	root.ResolveReferences(func(string, *tree.Node) {})
	return inspect.Registered.StableID(m.Provider, root)
}

// addressClashes finds a stable address that cdktf would merge with another resource's, and a
// former address that Terraform would refuse to move from, or would move the wrong object from.
func (s *Stack) addressClashes(m *Member) (findings []diag.Finding) {
	if m.Keyword != element.Resource || m.MovedTo != "" {
		return nil
	}
	if s.byAddress == nil {
		s.byAddress = map[string]*Member{}
		for _, other := range s.Members {
			if other.MovedTo == "" && s.byAddress[other.address()] == nil {
				s.byAddress[other.address()] = other
			}
		}
	}
	clash := func(other *Member, message, remedy string) {
		finding := m.Locate(nil, check.StableAddress.Finding(message, remedy))
		finding.Related = []diag.Position{other.Locate(nil, finding).Position}
		findings = append(findings, finding)
	}
	if first := s.byAddress[m.address()]; first != m && (first.PathID != "" || m.PathID != "") {
		clash(first, fmt.Sprintf("has the same address as %s, %s", first.Path, m.address()),
			"If they are one object, remove one. Otherwise name each before anything refers to it, or call OverrideLogicalId on one.")
	}
	if other := s.byAddress[m.Type+"."+m.PathID]; other != nil && m.PathID != m.LogicalID && other != m {
		clash(other, fmt.Sprintf("would move from %s, which is the address of %s", other.address(), other.Path),
			"Give this construct another id. If it is deployed, do that with MoveFromId, and apply before you turn on stable addresses.")
	}
	return findings
}

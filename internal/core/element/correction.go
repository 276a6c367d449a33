package element

import (
	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/check"
	"github.com/kubesynth/kubesynth/internal/core/snapshot"
	"github.com/kubesynth/kubesynth/internal/core/tree"
)

func (e *Element) correct(root *tree.Node, known snapshot.Context) *tree.Correction {
	if e.Keyword != Resource {
		return &tree.Correction{}
	}
	return snapshot.Registered.Correct(root, known)
}

// correctAsInspected corrects the tree that has a member's overrides. cdktf holds a body that was
// corrected from the config alone, and so fetches it again if more than that had a say.
func (m *Member) correctAsInspected(root *tree.Node) (correction *tree.Correction, findings []diag.Finding) {
	resend := m.Overrides != nil || m.facts != nil || m.correction != nil
	correction = m.correct(root, snapshot.Context{Overrides: m.Overrides, Facts: m.facts, IsLiteral: func(template string) bool {
		isLiteral := tree.LeadsToLiterals(template)
		resend = resend || isLiteral
		return isLiteral
	}})
	if resend && m.Keyword == Resource {
		m.Resend()
		m.member, m.correction = m, correction
	}
	if m.Overrides != nil {
		written := tree.Build(m.config.Interface())
		defer written.Release()
		for _, n := range correction.Apply(written, root) {
			remedy := "Set it in the override, or move the block into the config."
			if value := n.Display(); value != "" && n.IsKnown() {
				remedy = "Set it to " + value + " in the override, or move the block into the config."
			}
			findings = append(findings, check.OverrideGap.Finding(n.Path(), "is not set in the block that an override adds, and the provider's default is not the right value", remedy))
		}
	}
	return correction, findings
}

// corrected returns the tree that references to a member read.
func (m *Member) corrected() *tree.Node {
	root := m.build(false)
	m.correct(root, snapshot.Context{Overrides: m.Overrides, Facts: m.facts})
	return root
}

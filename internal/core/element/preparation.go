package element

import (
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/internal/core/tree"
)

// probe is a token that resolves to nothing, and sees whether cdktf is preparing. If it is, it is
// about to ask each other element once, and will only search the answers for references to other
// stacks. Nothing else tells a construct which call it is in, and a user may ask at any time.
type probe struct{ stack *stack }

func (p *probe) Resolve(context cdktf.IResolveContext) any {
	if *context.Preparing() {
		p.stack.prepared = map[string]bool{}
		for _, e := range p.stack.elements {
			e.preparing = !e.synthesized
		}
	}
	return nil
}

func (p *probe) ToString() *string         { return new("probe") }
func (p *probe) CreationStack() *[]*string { return &[]*string{} }

// endPreparation keeps a preparation that failed half-way from affecting what comes after.
func (s *stack) endPreparation() {
	if s.prepared != nil {
		s.prepared = nil
		for _, e := range s.elements {
			e.preparing = false
		}
	}
}

func (s *stack) unpreparedTokens(root *tree.Node) *map[string]any {
	var fresh []any
	for template := range root.Tokens {
		if !s.prepared[template] {
			s.prepared[template] = true
			fresh = append(fresh, template)
		}
	}
	if fresh == nil {
		return &map[string]any{}
	}
	return &map[string]any{"tokens": fresh}
}

package element

import (
	"regexp"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/internal/tree"
)

// Attributes answers cdktf's synthesizeAttributes.
//
// A synth asks twice. The first answer is only searched for references to other stacks, so the
// tokens suffice. Nothing tells a construct which call it is in, and a user may ask at any time.
// So the stack's first answer is whole and carries a probe: a token that resolves to nothing,
// and sees whether cdktf is preparing. If it is, it is about to ask each other element once.
func (e *Element) Attributes() *map[string]any {
	s := e.stack
	root := tree.Build(e.config.Interface())
	preparing := e.preparing
	e.preparing, e.synthesized = false, true
	if !preparing {
		s.endPreparation()
	} else if len(e.overrides) == 0 {
		return s.unpreparedTokens(root)
	}

	attributes := root.Body(s.encoding())
	if e.keyword == "provider" {
		protectKeys(attributes)
	}
	if s.hasDependencies {
		_ = attempt(e.dropForeignDependencies) // What cannot be resolved here fails again in cdktf, which reports it.
	}
	// Below this many elements, the probe's round trips cost more than it saves.
	const fewestToProbe = 16
	if !s.probed && e.keyword == "resource" && len(s.elements) >= fewestToProbe {
		s.probed = true
		attributes["//"] = map[string]any{"probe": *cdktf.Token_AsString(&probe{s}, nil)}
	}
	return &attributes
}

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

var snakeCase = regexp.MustCompile(`^[a-z0-9]+(_[a-z0-9]+)*$`)

// protectKeys hides maps in tokens where cdktf would turn their keys to snake case, as it does
// throughout a provider block: AWS_PROFILE in an environment would become aws_profile.
func protectKeys(data any) any {
	switch data := data.(type) {
	case map[string]any:
		for key := range data {
			if !snakeCase.MatchString(key) {
				return *cdktf.Token_AsString(data, nil)
			}
		}
		for key, member := range data {
			data[key] = protectKeys(member)
		}
	case []any:
		for i, element := range data {
			data[i] = protectKeys(element)
		}
	}
	return data
}

package element

import (
	"crypto/sha256"
	"encoding/json"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/internal/tree"
)

// largeStack is the number of elements from which this file's savings outweigh their round trips.
const largeStack = 16

// Attributes answers cdktf's synthesizeAttributes.
//
// A synth asks twice. The first answer is only searched for references to other stacks, so the
// tokens suffice. Nothing tells a construct which call it is in, and a user may ask at any time.
// So the stack's first answer is whole and carries a probe: a token that resolves to nothing,
// and sees whether cdktf is preparing. If it is, it is about to ask each other element once.
func (e *Element) Attributes() *map[string]any {
	s := e.stack
	root := tree.Build(e.config.Interface())
	preparing, passed := e.preparing, e.passed
	e.preparing, e.passed, e.synthesized = false, false, true
	if !preparing {
		s.endPreparation()
	} else if len(e.overrides) == 0 {
		return s.unpreparedTokens(root)
	}

	attributes := root.Body(s.encoding())
	if e.keyword == "provider" {
		protectKeys(attributes)
	} else if passed && len(e.overrides) == 0 && len(s.elements) >= largeStack {
		s.abbreviateRepeats(root, attributes)
	}
	if s.hasDependencies {
		_ = attempt(e.dropForeignDependencies) // What cannot be resolved here fails again in cdktf, which reports it.
	}
	if !s.probed && e.keyword == "resource" && len(s.elements) >= largeStack {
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

// abbreviateRepeats replaces a large block that several resources share with one token, so that
// jsii need not decode it again. An override could not merge into such a token.
func (s *stack) abbreviateRepeats(root *tree.Node, attributes map[string]any) {
	const shortest, sightings = 256, 3
	for _, block := range root.Items() {
		if block.Plan() == nil {
			continue
		}
		name := block.Field().Name
		encoded, err := json.Marshal(attributes[name])
		if err != nil || len(encoded) < shortest {
			continue
		}
		digest := sha256.Sum256(encoded)
		seen := s.repeats[digest]
		if seen.count++; seen.count == sightings {
			seen.token = *cdktf.Token_AsString(attributes[name], nil)
		}
		if s.repeats[digest] = seen; seen.token != "" {
			attributes[name] = seen.token
		}
	}
}

type repeat struct {
	count int
	token string
}

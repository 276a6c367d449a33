package element

import (
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/internal/core/tree"
)

// largeStack is the number of elements from which sending less outweighs the round trips that it takes.
const largeStack = 16

// Attributes answers cdktf's synthesizeAttributes.
//
// A synth asks twice, and a large stack gives neither answer in full. The first is only the
// tokens: see [probe]. The second lacks the literal values: see [withholding]. An element with
// overrides always answers in full, since they are merged into its answer.
func (e *Element) Attributes() *map[string]any {
	s := e.stack
	root := tree.Build(e.config.Interface())
	defer root.Release()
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
	if stash := e.stash(); stash != nil && len(e.overrides) == 0 {
		stash.Withhold(attributes)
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

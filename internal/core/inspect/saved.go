package inspect

import (
	"cmp"
	"strings"

	"github.com/kubesynth/kubesynth/internal/core/tree"
)

// SavedFile is where a synth leaves its settings for the commands, in the output folder.
const SavedFile = "rules.json"

// Saved is that file.
type Saved struct {
	Settings Settings `json:"settings,omitempty"`
	// Constructs has, by a stack's path and an address, each construct that has other settings than its stack.
	Constructs map[string]map[string]string `json:"constructs,omitempty"`
}

// ConstructOf returns the path by which settings hold for a resource, or for one in a module. The address has no instance keys.
func (s Saved) ConstructOf(stack, address string) string {
	if inModule, is := strings.CutPrefix(address, "module."); is {
		name, _, _ := strings.Cut(inModule, ".")
		address = "module." + name
	}
	return cmp.Or(s.Constructs[stack][address], stack)
}

// PlanVariable names, in a program's environment, the file of a [PlanRequest].
const PlanVariable = "KUBESYNTH_CHECK_PLAN"

// PlanRequest asks a program to run its own rules on a plan of one of its stacks, or to say where it wrote some values.
type PlanRequest struct {
	// Stack is that stack's path.
	Stack     string
	Instances []Instance
	// Places, if there are any, take the place of the rules. The answer has a finding for each, with only its path and position.
	Places []Place
	// Answer is the file for the findings, as JSON.
	Answer string
}

// Place is a value that a resource has the provider send.
type Place struct {
	// Block is an address without instance keys. Path is as [tree.Path.String] writes it.
	Block, Path string
}

// Instance is a resource that will exist after the apply.
type Instance struct {
	// Block is the Address without its instance keys.
	Address, Block, Type string
	Planned              tree.Planned
}

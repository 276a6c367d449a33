package inspect

import "encoding/json"

// Outline says which parts of each resource a plugin needs for its guards, since whole stacks are
// slow to cross from Node.js. Each is a dotted path that passes through lists. Drop cuts parts out of what Keep has.
type Outline struct {
	Keep []string `json:"keep"`
	Drop []string `json:"drop"`
	// KeepOfType has more to keep of the resources of some types, and under "provider" of the providers.
	KeepOfType map[string][]string `json:"keepOfType"`
	// Blocks names those in each type that a guard may have, such as "data.TYPE". HCL must tell them from attributes.
	Blocks map[string][]string `json:"-"`
}

// Outlined is a finished stack.
type Outlined struct {
	// Path is its construct's, and ID the name by which the CLI knows it.
	Path, ID string
	// Dependencies are the ids of the stacks whose outputs it may read.
	Dependencies []string
	// Providers names those that it configures.
	Providers []string
	// JSON has its locals, outputs, moved and removed blocks, and the outline of each resource and provider.
	JSON json.RawMessage
}

// Guards are what a synth adds to a stack, so that Terraform itself refuses a harmful plan.
type Guards struct {
	// Resources and DataSources are by address.
	Resources   map[string]any `json:"resource,omitempty"`
	DataSources map[string]any `json:"data,omitempty"`
	Locals      map[string]any `json:"locals,omitempty"`
	// Lists has the blocks that have no label, by keyword. They follow the stack's own.
	Lists map[string][]any `json:"lists,omitempty"`
	Edits []Edit           `json:"edits,omitempty"`
}

// An Edit sets an argument in one of the stack's own resources, or at an address such as "provider.kubernetes" in the list of that provider's blocks.
type Edit struct {
	Address string `json:"address"`
	// Path has keys and indexes. An object that is missing on the way is added.
	Path  []any `json:"path"`
	Value any   `json:"value"`
	// Written is the value that the program gave, or nil.
	Written any `json:"-"`
}

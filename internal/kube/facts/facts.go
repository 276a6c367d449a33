// Package facts holds what the Kubernetes provider's JSON schema leaves out
// about a field: its closed set of values, its default, and whether changing
// it replaces the resource. The generator turns these into constants and field
// docs, and the rules read the same tables.
package facts

// Field is what is known about one field of a block.
type Field struct {
	// Enum is the closed set of values, or nil.
	Enum []string
	// Default is the provider's default, as it is written in HCL.
	Default string
	// Replaces is set when a change replaces the resource wherever the block is used.
	Replaces bool
	// ReplacesIn lists the resource types that a change replaces, when it is only some of the block's users.
	ReplacesIn []string
}

// Of returns the facts about a field, given its block's subject and its Terraform name.
func Of(subject, field string) Field {
	return Field{Enum: enums[subject][field]}
}

var enums = map[string]map[string][]string{
	"podspec.Container": {"image_pull_policy": {"Always", "IfNotPresent", "Never"}},
}

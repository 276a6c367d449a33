// Package module reads the interface of a Terraform module, and judges a
// caller's inputs by the module's own variable blocks.
package module

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"
)

// Module is what a caller sees of a module. Variables and Outputs are sorted by name.
type Module struct {
	Variables []*Variable
	Outputs   []*Output
	// localCalls are the sources of the local modules that this one calls.
	localCalls []string

	locals map[string]expression
}

// Variable is one variable block, with any overrides applied.
type Variable struct {
	Name        string
	Description string
	Deprecated  string // the module's advice, or empty
	Sensitive   bool
	Nullable    bool

	Type     cty.Type           // cty.DynamicPseudoType when none is declared
	Defaults *typeexpr.Defaults // of the optional attributes in Type, or nil
	Required bool
	Default  cty.Value // as written, before conversion to Type; only when not Required

	typeSource  string
	validations []validation
}

// Output is one output block, with any overrides applied.
type Output struct {
	Name        string
	Description string
	Deprecated  string
	Sensitive   bool
	Type        cty.Type // cty.DynamicPseudoType when none is declared
}

type validation struct{ condition, message expression }

// expression is in native syntax, even when it came from a JSON file.
type expression struct {
	hcl.Expression
	source string
}

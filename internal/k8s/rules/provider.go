package rules

import (
	"slices"

	"github.com/kubesynth/kubesynth/internal/core/schema"
)

// This file is what rules assume of the provider, beside what it never sends (unjudged.go).

// origin says who makes a clause's demands. The last two concern only a typed resource.
type origin uint8

const (
	// apiServer judges what the provider sends.
	apiServer origin = iota
	// providerToo is for what the provider validates as well, and so even in a block that it never sends.
	providerToo
	// providerValidator is for what only the provider validates, in the whole config.
	providerValidator
	// providerQuirk is for what the provider drops, fills in or crashes on.
	providerQuirk
)

func (c clause) from(o origin) clause {
	c.origin = o
	return c
}

// quirk is on, for a fault that only the provider's own behavior makes.
func quirk(kinds string, requirements ...requirement) clause {
	return on(kinds, requirements...).from(providerQuirk)
}

// judges reports whether a fault in a value matters.
func (o origin) judges(value *node) bool {
	return o == providerToo || o == providerValidator || !unjudged(value)
}

// The provider's defaults on which clauses of the API server rely, and which the API server lacks.
const (
	defaultCompletions       = 1
	defaultWhenUnsatisfiable = "DoNotSchedule"
)

// keyDefaults holds what the further fields of unique mean when they are unset.
var keyDefaults = map[string]string{"protocol": "TCP", "when_unsatisfiable": defaultWhenUnsatisfiable}

func cutTo32Bits(number float64) float64 { return float64(int32(int64(number))) }

// blank reports whether a block holds nothing but empty text and empty collections. Unless one
// of its fields has a default, the provider reads such a block as nil.
func blank(block *node) bool {
	return block.Plan() != nil && !slices.ContainsFunc(block.Items(), func(value *node) bool {
		kind := value.Field().Type.Kind
		return !lacks(value) || value.IsKnown() && (kind == schema.Number || kind == schema.Bool)
	})
}

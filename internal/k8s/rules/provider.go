package rules

import (
	"cmp"
	"slices"

	"github.com/kubesynth/kubesynth/internal/core/schema"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
)

// This file is what rules assume of the provider, beside what it never sends (unjudged.go).

// origin says who makes a clause's demands. Those of the provider alone concern only a typed resource.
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
	// providerStricter is for a demand that is wider, or is another, in a manifest.
	providerStricter
	// manifestOnly is for the API server's demands that a typed resource cannot break, or must meet in a stricter form.
	manifestOnly
)

func (o origin) appliesTo(manifest bool) bool {
	return o == apiServer || o == providerToo || manifest == (o == manifestOnly)
}

func (c clause) from(o origin) clause {
	c.origin = o
	return c
}

// quirk is on, for a fault that only the provider's own behavior makes.
func quirk(kinds string, requirements ...requirement) clause {
	return on(kinds, requirements...).from(providerQuirk)
}

// quirkWhere is quirk for each field, of any block, that has some fact in the table of fields.
func quirkWhere(picks func(*fields.Field) bool, check checkFunc) clause {
	return clause{kinds: []string{everyKind}, origin: providerQuirk, picks: picks, eachPicked: check}
}

// factsOf returns the table's row for a field of a typed block, which is empty if the table lacks the field.
func factsOf(value *node) *fields.Field {
	return cmp.Or(fields.BlockOf(value.Owner().Plan().Subject).Field(value.Field().Name), &fields.Field{})
}

// inTyped is on, for a typed resource alone.
func inTyped(kinds string, requirements ...requirement) clause {
	return on(kinds, requirements...).from(providerStricter)
}

// inManifest is on, for a manifest alone.
func inManifest(kinds string, requirements ...requirement) clause {
	return on(kinds, requirements...).from(manifestOnly)
}

// judges reports whether a fault in a value matters.
func (r reporter) judges(value *node) bool {
	return r.origin == providerToo && !r.manifest || r.origin == providerValidator || !unjudged(value)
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

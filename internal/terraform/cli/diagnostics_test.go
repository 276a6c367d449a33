package cli

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAnErrorComesWithItsResourcesWarnings(t *testing.T) {
	log := `{"diagnostic":{"severity":"warning","address":"a.b","summary":"Attribute not found","detail":"spec.owner"}}
{"diagnostic":{"severity":"warning","address":"a.other","summary":"Deprecated"}}
{"diagnostic":{"severity":"error","address":"a.b","summary":"Incompatible"}}`
	errs, said := diagnostics([]byte(log))
	assert.Equal(t, []Diagnostic{{Severity: "error", Address: "a.b", Summary: "Incompatible"}}, errs)
	assert.Equal(t, "Error: a.b: Incompatible\nWarning: a.b: Attribute not found\nspec.owner\n", said)
}

package textdiff

import (
	"fmt"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestALongDiffShowsOnlyTheLinesThatChanged(t *testing.T) {
	var lines strings.Builder
	for i := range 3000 {
		fmt.Fprintln(&lines, "line", i)
	}
	before := lines.String()
	after := strings.ReplaceAll(before, "0\n", "0 changed\n")
	assert.Equal(t, 300, strings.Count(Unified("a", "b", before, after), "\n-"))
	patched, err := udiff.Apply(before, edits(before, after))
	require.NoError(t, err)
	assert.Equal(t, after, patched)
	assert.Empty(t, Unified("a", "b", before, before))
}

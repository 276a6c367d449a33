package parity

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubesynth/kubesynth/internal/testbed"
)

// tableRows returns the first cell of each row in the first table under a heading.
func tableRows(t *testing.T, page, heading string) (rows []string) {
	t.Helper()
	_, section, _ := strings.Cut(readFile(t, testbed.Root(t, "docs", page)), "## "+heading+"\n")
	_, table, _ := strings.Cut(section, "---|\n")
	table, _, _ = strings.Cut(table, "\n\n")
	for line := range strings.Lines(table) {
		rows = append(rows, strings.TrimSpace(strings.Split(line, "|")[1]))
	}
	return rows
}

func TestTheDocsListTheDifferences(t *testing.T) {
	want := slices.Clone(apiRows)
	for _, behaviour := range behaviours {
		want = append(want, behaviour.row)
	}
	assert.ElementsMatch(t, want, tableRows(t, "official-bindings.md", "Deliberate differences"))
}

package graph

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestWalksEndInCycles(t *testing.T) {
	edges := map[string][]string{"a": {"b"}, "b": {"a", "c"}, "d": {"a"}}
	next := func(node string) []string { return edges[node] }
	assert.Equal(t, map[string]bool{"a": true, "b": true, "c": true}, Reachable([]string{"a"}, next))
	for node, want := range map[string]bool{"a": true, "c": true, "d": false} {
		assert.Equal(t, want, Reaches([]string{"a"}, next, func(reached string) bool { return reached == node }), node)
	}
}

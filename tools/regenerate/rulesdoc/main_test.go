package main

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestThePageIsCurrent(t *testing.T) {
	committed, err := os.ReadFile("../../../docs/rules.md")
	require.NoError(t, err)
	require.Equal(t, page(), string(committed), "run make generate")
}

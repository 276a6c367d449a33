package migrate_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"
)

func TestListsWhatItCannotRewrite(t *testing.T) {
	t.Parallel()
	archive := fixture(t, "refused.txtar")
	program := newApp(t, archive)
	before := program.snapshot()
	result := program.plan("./...")
	assert.Equal(t, before, program.snapshot(), "planning writes nothing")

	wanted := map[string]string{}
	for _, file := range txtar.Parse([]byte(archive)).Files {
		for i, line := range strings.Split(string(file.Data), "\n") {
			if _, text, found := strings.Cut(line, "// want "); found {
				wanted[fmt.Sprintf("%s:%d", file.Name, i+1)] = text
			}
		}
	}
	require.NoError(t, result.Write())
	for _, problem := range result.Problems {
		place := fmt.Sprintf("%s:%d", problem.File, problem.Line)
		if assert.Contains(t, wanted, place, problem.String()) {
			assert.Contains(t, problem.String(), wanted[place])
			assert.NotEmpty(t, problem.Fix)
			assert.Contains(t, strings.Split(program.read(problem.File), "\n")[problem.NewLine-1], "// want "+wanted[place], "the line after a partial rewrite")
		}
		delete(wanted, place)
	}
	assert.Empty(t, wanted, "not listed")
	assert.Contains(t, program.read("go.mod"), prebuilt, "one import is left")
}

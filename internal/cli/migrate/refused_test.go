package migrate_test

import (
	"fmt"
	"slices"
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
	planned := slices.Clone(result.Problems)
	require.NoError(t, result.Write())
	for i, problem := range planned {
		place := problem.Position.String()
		if assert.Contains(t, wanted, place, problem.String()) {
			assert.Contains(t, problem.String(), wanted[place])
			assert.NotEmpty(t, problem.Remedy)
			assert.Contains(t, strings.Split(program.read(problem.Position.File), "\n")[result.Problems[i].Position.Line-1], "// want "+wanted[place], "the line after a partial rewrite")
		}
		delete(wanted, place)
	}
	assert.Empty(t, wanted, "not listed")
	assert.Contains(t, program.read("go.mod"), prebuilt, "one import is left")
}

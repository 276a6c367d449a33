// Package pool serves the tests that put a fixed pool of cases to the real tools. All of a pool takes
// minutes, so a run asks about a part, and each commit about another. Since the whole pool passes
// with -all, no draw fails by chance.
package pool

import (
	"errors"
	"flag"
	"hash/fnv"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/testbed"
)

var (
	draw = flag.String("draw", "", "the seed that picks a part of each pool of cases; the default is the commit")
	all  = flag.Bool("all", false, "ask the real tools about every case of each pool")
)

// Draw returns size of a pool's cases in their order, or with -all every one. It logs its seed.
func Draw[T any](t testing.TB, cases []T, size int) []T {
	t.Helper()
	if *all || size >= len(cases) {
		return cases
	}
	seed := *draw
	if seed == "" {
		seed = commit(t)
	}
	t.Logf("drew %d of %d cases; repeat with -draw %s", size, len(cases), seed)
	return part(cases, size, seed)
}

func commit(t testing.TB) string {
	t.Helper()
	head, err := testbed.Try(testbed.Command(t, testbed.Root(t), "git", "rev-parse", "--short=12", "HEAD"))
	if err != nil {
		return "no-commit" // as in a module's archive
	}
	return strings.TrimSpace(head)
}

func part[T any](cases []T, size int, seed string) (drawn []T) {
	hash := fnv.New64a()
	hash.Write([]byte(seed))
	indexes := rand.New(rand.NewPCG(hash.Sum64(), 0)).Perm(len(cases))[:size] //nolint:gosec // the draw must be repeatable
	slices.Sort(indexes)
	for _, index := range indexes {
		drawn = append(drawn, cases[index])
	}
	return drawn
}

// Lines returns a file's lines without comments. A missing file has none.
func Lines(t testing.TB, file string) []string {
	t.Helper()
	text, err := os.ReadFile(file)
	if !errors.Is(err, fs.ErrNotExist) {
		require.NoError(t, err)
	}
	return slices.DeleteFunc(strings.Split(string(text), "\n"), func(line string) bool { return line == "" || line[0] == '#' })
}

// Pinned fails the test unless the names of the cases that we got wrong are exactly the lines of a file.
// wrong has the evidence by name.
func Pinned(t testing.TB, file string, wrong map[string]string) {
	t.Helper()
	pinned := Lines(t, file)
	for _, name := range slices.Sorted(maps.Keys(wrong)) {
		if !slices.Contains(pinned, name) {
			t.Errorf("not in %s: %s\n\t%.600s", file, name, wrong[name])
		}
	}
	for _, name := range pinned {
		if _, stays := wrong[name]; !stays {
			t.Errorf("gone, so delete it from %s: %s", file, name)
		}
	}
}

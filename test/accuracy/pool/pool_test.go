package pool

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubesynth/kubesynth/internal/testbed"
)

func TestASeedRepeatsItsPartAndSeedsCoverThePool(t *testing.T) {
	cases := []int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}
	var seen []int
	for seed := range 30 {
		drawn := part(cases, 3, strconv.Itoa(seed))
		assert.Len(t, drawn, 3)
		assert.IsIncreasing(t, drawn)
		assert.Equal(t, drawn, part(cases, 3, strconv.Itoa(seed)))
		seen = append(seen, drawn...)
	}
	slices.Sort(seen)
	assert.Equal(t, cases, slices.Compact(seen))
}

type failures struct {
	testing.TB
	said []string
}

func (f *failures) Errorf(format string, args ...any) {
	f.said = append(f.said, fmt.Sprintf(format, args...))
}

func TestANewMissFailsAndSoDoesOneThatIsGone(t *testing.T) {
	file := filepath.Join(t.TempDir(), "misses.txt")
	testbed.WriteFile(t, file, "# why\nknown\nmended\n")
	test := &failures{TB: t}
	Pinned(test, file, map[string]string{"known": "", "new": "refused"})
	assert.Equal(t, []string{"not in " + file + ": new\n\trefused", "gone, so delete it from " + file + ": mended"}, test.said)
}

package generate

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubesynth/kubesynth/internal/gen/outdir"
)

func TestDeletionsNameTheFoldersIfFew(t *testing.T) {
	for paths, want := range map[string]string{
		"":                        "",
		"x":                       "Deleted 1 generated file that this run does not produce, in gen.",
		"a/x a/y b/x c/x d/x e/x": "Deleted 6 generated files that this run does not produce, in gen/a, gen/b, gen/c, gen/d, gen/e.",
		"a/x b/x c/x d/x e/x f/x": "Deleted 6 generated files that this run does not produce, in 6 folders under gen.",
	} {
		changes := []outdir.Change{{Path: "new/x", Kind: outdir.Missing}, {Path: "old/x", Kind: outdir.Stale}}
		for path := range strings.FieldsSeq(paths) {
			changes = append(changes, outdir.Change{Path: path, Kind: outdir.Leftover})
		}
		assert.Equal(t, want, filepath.ToSlash(describeDeletions("gen", changes)))
	}
}

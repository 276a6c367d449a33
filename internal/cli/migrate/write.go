package migrate

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/base/files"
	"github.com/kubesynth/kubesynth/internal/base/textdiff"
)

// Diff writes the changes as a unified diff, with what most needs reading first.
func (r *Result) Diff(out io.Writer) error {
	for _, file := range slices.SortedStableFunc(slices.Values(r.Files), func(a, b File) int { return rank(a) - rank(b) }) {
		oldName := "a/" + file.Name
		if file.Old == nil {
			oldName = "/dev/null"
		}
		if _, err := io.WriteString(out, textdiff.Unified(oldName, "b/"+file.Name, string(file.Old), string(file.New))); err != nil {
			return err
		}
	}
	return nil
}

func rank(f File) int {
	switch {
	case filepath.Ext(f.Name) == ".go":
		return 0
	case filepath.Base(f.Name) == "go.sum":
		return 2
	default:
		return 1
	}
}

// Write changes all of the files or, after an error, none. The findings then count lines in the new files.
func (r *Result) Write() error {
	changes := make([]files.Change, len(r.Files))
	for i, file := range r.Files {
		changes[i] = file.Change
	}
	if err := files.Write(changes...); errors.Is(err, files.ErrChanged) {
		return fmt.Errorf("%w while the migration was being planned; run the command again", err)
	} else if err != nil {
		return err
	}
	for _, findings := range [][]diag.Finding{r.Problems, r.Notes} {
		for i := range findings {
			findings[i].Position = r.written[findings[i].Position]
		}
	}
	return nil
}

package migrate

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pmezard/go-difflib/difflib"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/base/files"
)

// Diff writes the changes as a unified diff, with what most needs reading first.
// It uses difflib since go-udiff, past 100 changed lines in a file, also shows unchanged lines as changed.
func (r *Result) Diff(out io.Writer) error {
	for _, file := range slices.SortedStableFunc(slices.Values(r.Files), func(a, b File) int { return rank(a) - rank(b) }) {
		diff := difflib.UnifiedDiff{A: diffLines(file.Old), B: diffLines(file.New), FromFile: "a/" + file.Name, ToFile: "b/" + file.Name, Context: 3}
		if file.Old == nil {
			diff.FromFile = "/dev/null"
		}
		if err := difflib.WriteUnifiedDiff(out, diff); err != nil {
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

func diffLines(content []byte) []string {
	var lines []string
	for line := range strings.Lines(string(content)) {
		if !strings.HasSuffix(line, "\n") {
			line += "\n\\ No newline at end of file\n"
		}
		lines = append(lines, line)
	}
	return lines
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

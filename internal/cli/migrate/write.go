package migrate

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pmezard/go-difflib/difflib"

	"github.com/kubesynth/kubesynth/internal/base/diag"
)

// File is one file's change.
type File struct {
	// Name is relative to Options.Dir.
	Name     string
	path     string
	old, new []byte // old is nil for a file that does not exist yet
}

// Diff writes the changes as a unified diff, with what most needs reading first.
func (r *Result) Diff(out io.Writer) error {
	for _, file := range slices.SortedStableFunc(slices.Values(r.Files), func(a, b File) int { return a.rank() - b.rank() }) {
		diff := difflib.UnifiedDiff{A: diffLines(file.old), B: diffLines(file.new), FromFile: "a/" + file.Name, ToFile: "b/" + file.Name, Context: 3}
		if file.old == nil {
			diff.FromFile = "/dev/null"
		}
		if err := difflib.WriteUnifiedDiff(out, diff); err != nil {
			return err
		}
	}
	return nil
}

func (f File) rank() int {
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
	for i, file := range r.Files {
		if err := replaceFile(file.path, file.old, file.new); err != nil {
			err = fmt.Errorf("writing %s: %w", file.Name, err)
			for _, written := range r.Files[:i] {
				err = errors.Join(err, replaceFile(written.path, written.new, written.old))
			}
			return err
		}
	}
	for _, findings := range [][]diag.Finding{r.Problems, r.Notes} {
		for i := range findings {
			findings[i].Position = r.written[findings[i].Position]
		}
	}
	return nil
}

// replaceFile swaps a file's content in one step. Nil content stands for no file.
func replaceFile(path string, from, to []byte) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	current, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if !bytes.Equal(current, from) {
		return errors.New("it changed while the migration was being planned; run the command again")
	}
	if to == nil {
		return os.Remove(path)
	}
	mode := fs.FileMode(0o644)
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode().Perm()
	}
	staged, err := os.CreateTemp(filepath.Dir(path), ".kubesynth-")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(staged.Name()) }()
	_, err = staged.Write(to)
	if err := errors.Join(err, staged.Chmod(mode), staged.Close()); err != nil {
		return err
	}
	return os.Rename(staged.Name(), path)
}

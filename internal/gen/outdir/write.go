package outdir

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
)

// Write makes owner's files under dir equal to files, whose paths are
// slash-separated. It does not touch a file that is up to date, and refuses to
// replace one that is not owner's. After a failure, dir is as it was.
func Write(dir string, files map[string][]byte, owner string) error {
	changes, err := Diff(dir, files, owner)
	if err != nil || len(changes) == 0 {
		return err
	}
	var steps journal
	if err := steps.apply(dir, files, changes); err != nil {
		return errors.Join(fmt.Errorf("writing to %s: %w", dir, err), steps.undo())
	}
	for _, change := range changes {
		if change.Kind == Leftover {
			removeEmptyParents(dir, change.Path)
		}
	}
	return nil
}

// journal holds the inverse of each step taken so far.
type journal []func() error

// apply writes all new content to a staging folder first, so that a full disk
// is met before any old file has moved.
func (j *journal) apply(dir string, files map[string][]byte, changes []Change) error {
	if err := j.makeDir(dir); err != nil {
		return err
	}
	staging, err := os.MkdirTemp(dir, ".kubesynth-")
	if err != nil {
		return err
	}
	*j = append(*j, func() error { return os.RemoveAll(staging) })
	staged := func(age string, i int) string { return filepath.Join(staging, age+strconv.Itoa(i)) }

	for i, change := range changes {
		if change.Kind != Leftover {
			if err := os.WriteFile(staged("new", i), files[change.Path], 0o666); err != nil {
				return err
			}
		}
	}
	for i, change := range changes {
		target := filepath.Join(dir, change.Path)
		if change.Kind != Missing {
			if err := j.move(target, staged("old", i)); err != nil {
				return err
			}
		}
		if change.Kind != Leftover {
			if err := j.move(staged("new", i), target); err != nil {
				return err
			}
		}
	}
	// The output is complete, so a staging folder that will not go is no reason to undo it.
	_ = os.RemoveAll(staging)
	return nil
}

func (j *journal) move(from, to string) error {
	if err := j.makeDir(filepath.Dir(to)); err != nil {
		return err
	}
	if err := os.Rename(from, to); err != nil {
		return err
	}
	*j = append(*j, func() error { return os.Rename(to, from) })
	return nil
}

func (j *journal) makeDir(dir string) error {
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if parent := filepath.Dir(dir); parent != dir {
		if err := j.makeDir(parent); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	*j = append(*j, func() error { return os.Remove(dir) })
	return nil
}

// undo stops at the first failure, which keeps the staging folder and the old files in it.
func (j *journal) undo() error {
	for _, step := range slices.Backward(*j) {
		if err := step(); err != nil {
			return fmt.Errorf("restoring the old output: %w", err)
		}
	}
	return nil
}

func removeEmptyParents(dir, name string) {
	for parent := path.Dir(name); parent != "."; parent = path.Dir(parent) {
		if os.Remove(filepath.Join(dir, parent)) != nil {
			return
		}
	}
}

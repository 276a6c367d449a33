package files

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// Change is one file to create, replace or delete.
type Change struct {
	Path string
	// Old is what the file must still hold, and New what it is to hold. Nil stands for no file.
	Old, New []byte
	// FollowLink changes the file that a symbolic link leads to, and not the link.
	FollowLink bool
	// PruneBelow, if set, is a folder below which those that a deletion leaves empty go too.
	PruneBelow string
	// Task begins the message of a failure, as in "writing go.mod".
	Task string
}

// ErrChanged reports that a file no longer holds the Old of its change.
var ErrChanged = errors.New("it changed")

// Write makes all of the changes or, after an error, none. It creates the folders that are missing,
// and a file that it replaces keeps its permissions.
//
// All new content is on disk before the first file is swapped, and the way back needs no free space.
func Write(changes ...Change) error {
	t := transaction{held: map[string]*os.File{}}
	swaps := make([]func() error, len(changes))
	for i, change := range changes {
		var err error
		if swaps[i], err = t.stage(change); err != nil {
			return t.abort(change.Task, err)
		}
	}
	for i, swap := range swaps {
		if err := swap(); err != nil {
			return t.abort(changes[i].Task, err)
		}
	}
	t.removeTemporaries()
	for _, change := range changes {
		if change.New == nil && change.PruneBelow != "" {
			prune(filepath.Dir(change.Path), filepath.Clean(change.PruneBelow))
		}
	}
	return nil
}

func prune(dir, root string) {
	for dir != root && os.Remove(dir) == nil {
		dir = filepath.Dir(dir)
	}
}

// transaction remembers how to take back what has been done so far.
type transaction struct {
	folders, temporaries []string
	undo                 []func() error
	// scratch, if set, is the folder for temporaries.
	scratch string
	// held has the other folders with temporaries, which [RemoveAbandoned] must leave alone.
	held map[string]*os.File
}

// stage does the part of a change that nobody can see, and returns the rest.
func (t *transaction) stage(change Change) (swap func() error, err error) {
	path := change.Path
	if change.FollowLink {
		if target, err := filepath.EvalSymlinks(path); err == nil {
			path = target
		}
	}
	current, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if (err == nil) != (change.Old != nil) || !bytes.Equal(current, change.Old) {
		return nil, ErrChanged
	}
	if change.New == nil {
		return func() error { return t.setAside(path, os.Rename) }, nil
	}
	if err := t.makeFolder(filepath.Dir(path)); err != nil {
		return nil, err
	}
	staged := t.temporaryBeside(path)
	if err := writeLike(path, staged, change.New); err != nil {
		return nil, err
	}
	if _, err := os.Lstat(path); err == nil {
		return func() error { return t.replace(staged, path) }, nil
	}
	return func() error { return t.create(staged, path) }, nil
}

// writeLike writes a new file with the permissions of model, if that exists.
func writeLike(model, path string, content []byte) error {
	info, err := os.Stat(model)
	if err != nil {
		return os.WriteFile(path, content, 0o666)
	}
	if err := os.WriteFile(path, content, 0o600); err != nil {
		return err
	}
	return os.Chmod(path, info.Mode().Perm())
}

func (t *transaction) create(staged, path string) error {
	if err := os.Rename(staged, path); err != nil {
		return err
	}
	t.undo = append(t.undo, func() error { return os.Rename(path, staged) })
	return nil
}

func (t *transaction) replace(staged, path string) error {
	// With a hard link the path never lacks a file, even if the process is killed. Not every file system has them.
	if t.setAside(path, os.Link) != nil {
		if err := t.setAside(path, os.Rename); err != nil {
			return err
		}
	}
	return os.Rename(staged, path)
}

func (t *transaction) setAside(path string, keep func(from, to string) error) error {
	backup := t.temporaryBeside(path)
	if err := keep(path, backup); err != nil {
		return err
	}
	t.undo = append(t.undo, func() error { return os.Rename(backup, path) })
	return nil
}

// temporaryBeside returns a free name on the file system of path, which the go command passes over.
func (t *transaction) temporaryBeside(path string) string {
	dir := cmp.Or(t.scratch, filepath.Dir(path))
	if t.scratch == "" && t.held[dir] == nil {
		t.held[dir] = hold(dir)
	}
	name := filepath.Join(dir, temporaryPrefix+rand.Text())
	t.temporaries = append(t.temporaries, name)
	return name
}

func (t *transaction) makeFolder(dir string) error {
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if parent := filepath.Dir(dir); parent != dir {
		if err := t.makeFolder(parent); err != nil {
			return err
		}
	}
	if err := os.Mkdir(dir, 0o777); err != nil {
		return err
	}
	t.folders = append(t.folders, dir)
	return nil
}

// abort stops at a step that it cannot take back, so that the old files stay under their temporary names.
func (t *transaction) abort(task string, cause error) error {
	cause = fmt.Errorf("%s: %w", task, cause)
	for _, step := range slices.Backward(t.undo) {
		if err := step(); err != nil {
			t.release()
			return errors.Join(cause, fmt.Errorf("restoring the old output: %w", err))
		}
	}
	t.removeTemporaries()
	for _, dir := range slices.Backward(t.folders) {
		_ = os.Remove(dir) // It stays only if someone else has put a file in it.
	}
	return cause
}

func (t *transaction) removeTemporaries() {
	for _, path := range t.temporaries {
		_ = os.Remove(path) // Most were renamed, and one that will not go harms no file.
	}
	t.release()
}

func (t *transaction) release() {
	for _, folder := range t.held {
		_ = folder.Close()
	}
}

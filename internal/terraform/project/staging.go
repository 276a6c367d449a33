package project

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/kubesynth/kubesynth/internal/base/files"
)

// unfinished is a folder in the output, from the start of a synth until one succeeds. It holds the staging folders.
const unfinished = ".unfinished"

// Begin makes an output folder, and marks it as unfinished. cdktf would fail to make one that another program is making.
func Begin(outdir string) error {
	for _, name := range []string{stacksFolder, unfinished} {
		if err := os.MkdirAll(filepath.Join(outdir, name), 0o777); err != nil && !errors.Is(err, fs.ErrExist) { // Another synth may remove the mark at once.
			return unchanged(outdir, err)
		}
	}
	return nil
}

// CheckFinished returns an error if the files in an output folder are not those of the last synth.
func CheckFinished(outdir string) error {
	if _, err := os.Stat(filepath.Join(outdir, unfinished)); err == nil {
		return fmt.Errorf(`the last synth into %s failed or is still running, so the stacks there are older than the program; run "cdktf synth" or "go run ." until it passes`, outdir)
	}
	return nil
}

// Staging is the folder that one synth writes into. Other synths of the same output wait until it is published or discarded.
type Staging struct {
	Dir    string
	outdir string
	lock   *os.File
}

// Stage waits for its turn, removes what a killed synth has left, and makes a staging folder.
func Stage(outdir string) (*Staging, error) {
	s := &Staging{outdir: outdir}
	if err := Begin(outdir); err != nil {
		return nil, err
	}
	if err := s.takeTurn(); err != nil {
		s.Discard()
		return nil, unchanged(outdir, err)
	}
	return s, nil
}

func (s *Staging) takeTurn() (err error) {
	parent := filepath.Join(s.outdir, unfinished)
	if s.lock, err = files.Lock(s.outdir); err != nil {
		return err
	}
	if err := os.MkdirAll(parent, 0o777); err != nil {
		return err
	}
	leftovers, _ := os.ReadDir(parent)
	for _, leftover := range leftovers {
		_ = os.RemoveAll(filepath.Join(parent, leftover.Name())) // One that will not go harms no file.
	}
	// The name is new, since the Node.js of a killed synth may still be writing.
	s.Dir, err = os.MkdirTemp(parent, "")
	return err
}

func unchanged(outdir string, cause error) error {
	return fmt.Errorf("cannot write %s, which stays as it was: %w", outdir, cause)
}

// Discard deletes the staged files, and ends the turn.
func (s *Staging) Discard() {
	_ = os.RemoveAll(s.Dir) // The next synth tries again.
	_ = s.lock.Close()
}

// Publish moves all staged files into the output, or none, and ends the turn. It leaves what
// else is there, such as Terraform's lock file and providers.
func (s *Staging) Publish() error {
	defer s.Discard()
	moves, err := s.moves()
	if err == nil {
		err = files.MoveAll(s.Dir, moves...)
	}
	if err != nil {
		return unchanged(s.outdir, err)
	}
	// Terraform puts plans, backups and a backend's credentials beside a stack. The output is whole even if these fail.
	_ = os.Chmod(filepath.Join(s.outdir, stacksFolder), 0o700)
	_ = os.RemoveAll(filepath.Join(s.outdir, unfinished))
	return nil
}

// otherFormat has the files that an earlier synth may have left beside a stack's. Terraform would find everything declared twice.
var otherFormat = map[string][]string{"cdk.tf.json": {"cdk.tf", "metadata.json"}, "cdk.tf": {"cdk.tf.json"}}

// moves ends with the manifest, so that it never names a file that is not there yet.
func (s *Staging) moves() (moves []files.Move, err error) {
	into := func(name string) files.Move {
		return files.Move{From: filepath.Join(s.Dir, name), To: filepath.Join(s.outdir, name)}
	}
	err = fs.WalkDir(os.DirFS(s.Dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == manifestName {
			return err
		}
		if entry.IsDir() {
			_, err := os.Stat(into(name).To)
			if isAsset, _ := path.Match("stacks/*/assets/*", name); !isAsset && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
			moves = append(moves, into(name))
			return fs.SkipDir
		}
		if inStack, _ := path.Match("stacks/*/*", name); inStack {
			for _, stale := range otherFormat[entry.Name()] {
				moves = append(moves, files.Move{To: into(path.Join(path.Dir(name), stale)).To})
			}
		}
		moves = append(moves, into(name))
		return nil
	})
	return append(moves, into(manifestName)), err
}

// Package migrate moves a Go program from the official Kubernetes bindings to kubesynth.
//
// It never reads the official module. Package load reads the program, rewrite mends it, and hazard
// finds what is then still wrong. All of it happens in memory, until [Result.Write].
package migrate

import (
	"context"
	"fmt"
	"os"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/cli/migrate/hazard"
	"github.com/kubesynth/kubesynth/internal/cli/migrate/load"
	"github.com/kubesynth/kubesynth/internal/cli/migrate/rewrite"
)

// Options says what to migrate.
type Options = load.Options

// File is one file's change.
type File = load.File

// Result is a migration that has not been written yet.
type Result struct {
	// Files are the files that change, sorted by name.
	Files []File
	// Problems are the places that could not be rewritten safely.
	Problems []diag.Finding
	// Notes need no action before the program runs.
	Notes []diag.Finding

	// written holds, for each finding's position, where that is once the files are written.
	written map[diag.Position]diag.Position
}

// Plan works out a migration. It changes no file of the program.
func Plan(ctx context.Context, options Options) (*Result, error) {
	result, err := plan(ctx, options)
	// The go command gets Ctrl-C too, and whatever it then leaves undone would look like a fault of the program.
	if ctx.Err() != nil {
		return nil, fmt.Errorf("stopped before any file was changed: %w", context.Cause(ctx))
	}
	return result, err
}

func plan(ctx context.Context, options Options) (*Result, error) {
	scratch, err := os.MkdirTemp("", "kubesynth-migrate-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()

	prog, err := load.Read(ctx, options, scratch)
	if err != nil {
		return nil, err
	}
	result := &Result{written: map[diag.Position]diag.Position{}}
	if len(prog.Packages) > 0 {
		last, refusals, err := rewrite.Run(ctx, prog)
		if err != nil {
			return nil, err
		}
		prog.Problems = append(prog.Problems, refusals...)
		hazard.Report(last, len(refusals) > 0)
		if result.Files, err = prog.Changes(ctx); err != nil {
			return nil, err
		}
	}
	result.Notes = prog.Findings(diag.Notice, prog.Notes, result.written)
	result.Problems = prog.Findings(diag.Error, prog.Problems, result.written)
	return result, nil
}

// Package generate does the work of "kubesynth generate": it gets a provider's schema, a module's
// source or some CustomResourceDefinitions, and keeps a folder of the user's Go module in step with it.
package generate

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/term"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/gen/outdir"
)

// Request is a [Provider], a [Module] or [CRDs] to generate.
type Request interface {
	// generate writes nothing, and tells progress of each slow step before it starts.
	generate(ctx context.Context, progress func(step string)) (*output, error)
}

// output is what one folder should hold.
type output struct {
	outdir.Folder
	// origin names what the files were made from, with the version that was used.
	origin string
	// notice is something that the user has yet to do, or "".
	notice string
	// notes are about the input.
	notes []diag.Finding
	// drift is how the folder differs now.
	drift []outdir.Change
}

// Write brings the folders of all requests up to date or, after an error, none.
func Write(ctx context.Context, stderr io.Writer, requests ...Request) error {
	progress := progressOn(stderr)
	outputs, err := generateAll(ctx, progress, requests)
	if err != nil {
		return err
	}
	folders := make([]outdir.Folder, len(outputs))
	for i, out := range outputs {
		folders[i] = out.Folder
	}
	if err := outdir.Write(folders...); err != nil {
		return err
	}
	for i, out := range outputs {
		for _, note := range out.notes {
			_, _ = fmt.Fprintln(stderr, "note:", note.Brief())
		}
		if deletions := describeDeletions(out.Dir, out.drift); deletions != "" {
			_, _ = fmt.Fprintln(stderr, deletions)
		}
		progress(fmt.Sprintf("%s has the %d files of %s", out.Dir, len(out.Files), out.origin))
		if out.notice != "" && i == len(outputs)-1 {
			_, _ = fmt.Fprintln(stderr, out.notice)
		}
	}
	return nil
}

// Check lists the files that [Write] would change, and fails if there are any.
func Check(ctx context.Context, stdout, stderr io.Writer, requests ...Request) error {
	outputs, err := generateAll(ctx, progressOn(stderr), requests)
	for _, out := range outputs {
		for _, change := range out.drift {
			_, _ = fmt.Fprintf(stdout, "%-8s %s\n", change.Kind, filepath.Join(out.Dir, change.Path))
			err = errOutOfDate
		}
	}
	return err
}

var errOutOfDate = errors.New("the generated code is out of date: run the same command without --check")

func generateAll(ctx context.Context, progress func(string), requests []Request) ([]*output, error) {
	var outputs []*output
	for _, request := range requests {
		out, err := request.generate(ctx, progress)
		if ctx.Err() != nil {
			return nil, errors.New("interrupted; nothing was written")
		}
		if err != nil {
			return nil, err
		}
		if out.drift, err = out.Diff(); err != nil {
			return nil, err
		}
		outputs = append(outputs, out)
	}
	return outputs, nil
}

// describeDeletions says in one line which files the changes delete, or returns "" if none.
func describeDeletions(dir string, changes []outdir.Change) string {
	var folders []string
	for _, change := range changes {
		if change.Kind == outdir.Leftover {
			folders = append(folders, filepath.Dir(filepath.Join(dir, change.Path)))
		}
	}
	files := fmt.Sprintf("%d generated files", len(folders))
	switch len(folders) {
	case 0:
		return ""
	case 1:
		files = "1 generated file"
	}
	slices.Sort(folders)
	folders = slices.Compact(folders)
	where := strings.Join(folders, ", ")
	if len(folders) > maxNamedFolders {
		where = fmt.Sprintf("%d folders under %s", len(folders), dir)
	}
	return fmt.Sprintf("Deleted %s that this run does not produce, in %s.", files, where)
}

const maxNamedFolders = 5

// progressOn is silent unless a person is watching, so that go generate and CI logs stay quiet.
func progressOn(stderr io.Writer) func(step string) {
	if file, ok := stderr.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		return func(step string) { _, _ = fmt.Fprintln(stderr, step) }
	}
	return func(string) {}
}

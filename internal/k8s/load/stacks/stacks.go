// Package stacks reads the Kubernetes objects of an app from what it has left on disk: its
// synthesized stacks, or a Terraform plan.
package stacks

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/k8s/model/sent"
	"github.com/kubesynth/kubesynth/internal/k8s/model/synthesized"
	"github.com/kubesynth/kubesynth/internal/terraform/project"
)

// maxFileMiB bounds a stack's configuration, and a plan.
const maxFileMiB = 256

// Source says what to read.
type Source struct {
	// Output is the folder that cdktf synthesized into. Empty means that of the project in the working folder.
	Output string
	// Stack is a stack's id. Empty means the only one, or with AllStacks every one.
	Stack     string
	AllStacks bool
	// Plan is a file from terraform show -json, or "-" for Stdin. It is read in place of Output.
	Plan  string
	Stdin io.Reader
	// Stopped accepts a plan that failed, which lacks all that depends on the cause.
	Stopped bool
	// Reveal keeps the values that a plan marks as sensitive. Otherwise each is a model.Unknown.
	Reveal bool
}

// App is what was read. Its patches are not yet merged.
type App struct {
	sent.Objects
	// Modules has the address of each module call whose objects only a plan would show.
	Modules []string
}

// Load reads a source.
func Load(source Source) (*App, error) {
	if source.Plan != "" {
		return loadPlan(source)
	}
	folder, err := openOutput(source.Output)
	if err != nil {
		return nil, err
	}
	ids, err := choose(slices.Sorted(maps.Keys(folder.entries)), source)
	if err != nil {
		return nil, err
	}
	app := &App{}
	for _, id := range ids {
		stack, err := folder.stack(id)
		if err != nil {
			return nil, err
		}
		folder.declare(stack, app)
	}
	return app, nil
}

// Folder returns the folder in which Terraform runs for a source's one stack.
func Folder(source Source) (string, error) {
	folder, err := openOutput(source.Output)
	if err != nil {
		return "", err
	}
	ids, err := choose(slices.Sorted(maps.Keys(folder.entries)), source)
	if err != nil {
		return "", err
	}
	return filepath.Join(folder.dir, filepath.FromSlash(folder.entries[ids[0]].WorkingDirectory)), nil
}

func openOutput(dir string) (_ *output, err error) {
	if dir == "" {
		if dir, err = project.OutputFolder("."); err != nil {
			return nil, err
		}
	}
	entries, err := project.Stacks(dir)
	switch {
	case errors.Is(err, fs.ErrNotExist) || err == nil && len(entries) == 0:
		return nil, fmt.Errorf(`no stack is synthesized in %s; run "cdktf synth" or "go run ." first, or name the folder that holds manifest.json with --output`, dir)
	case err != nil:
		return nil, fmt.Errorf(`%w; run "cdktf synth" again, or name the folder that holds manifest.json with --output`, err)
	}
	if err := project.CheckFinished(dir); err != nil {
		return nil, err
	}
	return &output{dir: dir, entries: entries, read: map[string]*synthesized.Stack{}}, nil
}

func choose(ids []string, source Source) ([]string, error) {
	switch {
	case source.Stack == "" && (source.AllStacks || len(ids) == 1):
		return ids, nil
	case source.Stack == "":
		return nil, fmt.Errorf("the app has %d stacks; name one of them: %s", len(ids), strings.Join(ids, ", "))
	case slices.Contains(ids, source.Stack):
		return []string{source.Stack}, nil
	}
	hint := ""
	if nearest := diag.Nearest(source.Stack, ids); nearest != "" {
		hint = fmt.Sprintf("; did you mean %q?", nearest)
	}
	return nil, fmt.Errorf("the app has no stack %q, only %s%s", source.Stack, strings.Join(ids, ", "), hint)
}

// decode reads JSON. Its errors quote nothing of the text, which may hold secrets.
func decode(file string, text []byte, into any) error {
	err := json.Unmarshal(text, into)
	syntax, isSyntax := errors.AsType[*json.SyntaxError](err)
	mismatch, isMismatch := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case len(bytes.TrimSpace(text)) == 0:
		return fmt.Errorf("%s is empty", file)
	case isSyntax && syntax.Error() == "unexpected end of JSON input":
		return fmt.Errorf("%s is cut off: its JSON ends too soon", file)
	case isSyntax:
		return fmt.Errorf("%s:%d: this is not valid JSON", file, 1+bytes.Count(text[:syntax.Offset], []byte("\n")))
	case isMismatch:
		return fmt.Errorf("%s is not as Terraform would have it: %s has the wrong type", file, strings.TrimSuffix("the value "+mismatch.Field, " "))
	}
	return err
}

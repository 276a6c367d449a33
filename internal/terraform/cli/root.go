package cli

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/shell"
)

// Root is the user's own root module, in which Terraform runs with all of their environment.
//
// It does not use terraform-exec, which drops TF_WORKSPACE and so would work on another state.
type Root struct {
	Dir string
	// IsSmall lets Terraform and its providers take more memory, and so less time.
	IsSmall bool
	binary  string
}

// OpenRoot returns the root module in a folder, or an error if there is no program to run.
func OpenRoot(dir string) (*Root, error) {
	binary, err := findBinary()
	return &Root{Dir: dir, binary: binary}, err
}

// Command returns one for the user to run on this module.
func (r *Root) Command(arguments ...string) string {
	return shell.Join(slices.Concat([]string{cmp.Or(os.Getenv(binaryVariable), filepath.Base(r.binary)), "-chdir=" + r.Dir}, arguments)...)
}

var asksForInit = regexp.MustCompile(`\b(terraform|tofu)\s+init\b|Required plugins are not installed`)

// initialized runs a command, and initializes the module only if that asks for it, which spares most runs a process.
func (r *Root) initialized(ctx context.Context, call invocation) ([]byte, error) {
	printed, err := r.run(ctx, call)
	if failure, failed := errors.AsType[*RunError](err); !failed || !asksForInit.MatchString(failure.Said) {
		return printed, err
	}
	initLock.Lock()
	initialize := invocation{task: "initialize the stack", arguments: []string{"init", "-input=false", "-no-color"}, env: call.env}
	// The program has changed a provider's version, so the locked one is out of date.
	if _, err = r.run(ctx, initialize); err != nil && strings.Contains(strings.Join(strings.Fields(err.Error()), " "), "does not match configured version constraint") {
		initialize.arguments = append(initialize.arguments, "-upgrade")
		_, err = r.run(ctx, initialize)
	}
	initLock.Unlock()
	if err != nil {
		return nil, err
	}
	return r.run(ctx, call)
}

// Plan saves a plan in a file of the module's folder, and returns what show -json prints of it. The variables add to the user's.
func (r *Root) Plan(ctx context.Context, file string, arguments []string, env ...string) ([]byte, error) {
	// A failure must not leave an earlier plan to be applied.
	path := filepath.Join(r.Dir, file)
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	// Terraform keeps the mode of a file that exists, so the plan is private even if this process is killed.
	if err := os.WriteFile(path, nil, 0o600); err != nil {
		return nil, err
	}
	show := invocation{task: "show the plan", arguments: []string{"show", "-json", file}, env: env}
	_, err := r.initialized(ctx, invocation{task: "plan the stack", arguments: append([]string{"plan", "-input=false", "-json", "-out=" + file}, arguments...), env: env})
	if err == nil {
		return r.run(ctx, show)
	}
	// Terraform also saves a plan that failed.
	if failure, failed := errors.AsType[*RunError](err); failed && failure.Errors != nil {
		failure.Plan, _ = r.run(ctx, show)
	}
	_ = os.Remove(path)
	return nil, err
}

// Event is a line of an apply's log.
type Event struct {
	// Type is Started, Completed, Errored, or another that says nothing new of a resource.
	Type string
	Hook struct {
		Resource struct{ Addr string }
		// Action is "create", "update", "delete" or "read".
		Action  string
		IDValue string `json:"id_value"`
	}
}

// The types of events.
const (
	Started   = "apply_start"
	Completed = "apply_complete"
	Errored   = "apply_errored"
)

// Apply applies a saved plan. When the context ends, Terraform finishes what it has begun and saves its state.
// Once abandon is closed, what it has begun fails.
func (r *Root) Apply(ctx context.Context, file string, arguments []string, abandon <-chan struct{}, report func(Event)) error {
	_, err := r.run(ctx, invocation{
		task: "apply the plan", arguments: slices.Concat([]string{"apply", "-input=false", "-json"}, arguments, []string{file}), abandon: abandon,
		onLine: func(line []byte) {
			var event Event
			if json.Unmarshal(line, &event) == nil {
				report(event)
			}
		},
	})
	return err
}

// Output is the value of an output.
type Output struct {
	Sensitive bool
	Value     json.RawMessage
}

// Outputs returns those in the state, by name.
func (r *Root) Outputs(ctx context.Context) (outputs map[string]Output, err error) {
	text, err := r.initialized(ctx, invocation{task: "read the outputs", arguments: []string{"output", "-no-color", "-json"}})
	if err == nil {
		err = json.Unmarshal(text, &outputs)
	}
	return outputs, err
}

// PullState returns the state, which is empty if there is none.
func (r *Root) PullState(ctx context.Context) ([]byte, error) {
	text, err := r.initialized(ctx, invocation{task: "read the state", arguments: []string{"state", "pull", "-no-color"}})
	return bytes.TrimSpace(text), err
}

// PushState has Terraform write a state. It refuses one of another lineage, or with an earlier serial.
func (r *Root) PushState(ctx context.Context, state []byte) error {
	_, err := r.initialized(ctx, invocation{task: "write the state", arguments: []string{"state", "push", "-no-color", "-"}, stdin: state})
	return err
}

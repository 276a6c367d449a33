package check

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/kubesynth/kubesynth/internal/base/files"
	"github.com/kubesynth/kubesynth/internal/k8s/load/stacks"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/k8s/model/sent"
	"github.com/kubesynth/kubesynth/internal/terraform/cli"
	"github.com/kubesynth/kubesynth/internal/terraform/project"
	"github.com/kubesynth/kubesynth/internal/terraform/source"
)

// App is what the stacks of one command share.
type App struct {
	// Entries are all the synthesized stacks. There are none beside a given plan.
	Entries stacks.Entries
	// Declared returns their objects.
	Declared func() []*model.Declaration

	options Options
	// named are the definitions of --crds.
	named []*model.Declaration
	// used has each [Allowance] that has accepted a finding.
	used  sync.Map
	locks []*os.File
}

// OpenApp reads what some options name.
func OpenApp(options Options) (a *App, err error) {
	a = &App{options: options, Declared: sync.OnceValue(func() []*model.Declaration {
		app, err := stacks.Load(stacks.Source{Output: options.Source.Output, AllStacks: true})
		if err != nil { // A plan need not come from an app.
			return nil
		}
		return sent.DeclareAll(app.Resources)
	})}
	if a.named, err = definitionsIn(options.CRDs); err == nil && options.Source.Plan == "" {
		a.Entries, err = stacks.List(options.Source.Output)
	}
	if err != nil {
		return nil, InputError{err}
	}
	return a, nil
}

// Choose returns the stacks that the options name.
func (a *App) Choose() (stacks.Entries, error) {
	chosen, err := a.Entries.Choose(a.options.Stacks)
	if err != nil {
		return nil, InputError{err}
	}
	return chosen, nil
}

// WorkDir is a folder beside a stack, for what the commands keep there.
const WorkDir = ".kubesynth"

// Hold keeps other commands from some stacks until Close, which must follow an error too.
func (a *App) Hold(entries stacks.Entries) (opened []*Stack, _ error) {
	for _, entry := range entries {
		if err := a.lock(entry); err != nil {
			return nil, err
		}
		s, err := a.Peek(entry)
		if err != nil {
			return nil, err
		}
		opened = append(opened, s)
	}
	return opened, nil
}

// Peek opens a stack that the caller will not change.
func (a *App) Peek(entry *stacks.Entry) (*Stack, error) {
	s, err := a.newStack(stacks.Source{Output: a.options.Source.Output, Stack: entry.ID}, source.Open(entry.Dir))
	if err == nil {
		s.Entry = entry
		s.Terraform, err = cli.OpenRoot(entry.Dir)
	}
	return s, err
}

// Open is Hold for the stacks that are to be planned.
func (a *App) Open(entries stacks.Entries) ([]*Stack, error) {
	opened, err := a.Hold(entries)
	if err != nil {
		return nil, err
	}
	for _, variable := range a.options.Vars {
		if name, _, _ := strings.Cut(variable, "="); !slices.ContainsFunc(opened, func(s *Stack) bool { return s.root.Declares(name) }) {
			return nil, InputError{fmt.Errorf("--var: no variable is named %q in the chosen stacks; check its spelling", name)}
		}
	}
	for _, file := range a.options.VarFiles {
		if _, err := os.Stat(file); err != nil {
			return nil, InputError{fmt.Errorf("--var-file: %w", err)}
		}
	}
	return opened, nil
}

func (a *App) lock(entry *stacks.Entry) error {
	dir := filepath.Join(entry.Dir, WorkDir, "lock")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	var lock *os.File
	locked := make(chan error, 1)
	go func() {
		var err error
		lock, err = files.Lock(dir)
		locked <- err
	}()
	select {
	case err := <-locked:
		if a.locks = append(a.locks, lock); err != nil {
			return err
		}
		return project.Restore(entry.File)
	case <-time.After(3 * time.Second):
		return fmt.Errorf("another kubesynth command is at work on the stack %s in this folder; try again when it has ended", entry.ID)
	}
}

// Close lets other commands at the stacks.
func (a *App) Close() {
	for _, lock := range a.locks {
		_ = lock.Close()
	}
	a.locks = nil
}

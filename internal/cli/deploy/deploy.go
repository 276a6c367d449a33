// Package deploy applies and destroys an app's stacks: it shows a plan, asks, applies that plan, and watches the pods.
package deploy

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/kubesynth/kubesynth/internal/cli/check"
	"github.com/kubesynth/kubesynth/internal/cli/program"
	"github.com/kubesynth/kubesynth/internal/cli/rollout"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/load/stacks"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/terraform/cli"
)

// Options say what to deploy or to destroy.
type Options struct {
	// Planning has the stacks, the variables and the findings to accept.
	Planning               check.Options
	AutoApprove, SkipSynth bool
	// Adopt takes over the declared objects that exist already.
	Adopt bool
	// Timeout is how long each workload may take. Zero leaves that to the program.
	Timeout time.Duration
	// OutputsFile is where a deploy writes the outputs. It may be empty.
	OutputsFile string
}

// A command is one deploy or destroy.
type command struct {
	Options
	*console
	app *check.App
	// program is nil if there is none to ask for lines.
	program  *program.Program
	rollouts rollout.Deploy
	stacks   []*stack
	siblings map[string]*sibling
	// declared returns the app's objects by stack, without patches.
	declared func() map[string][]*model.Object
	// project is the name of the working folder.
	project string
	// planning bounds the plans under way, since each runs its own providers.
	planning chan struct{}
}

var errInterrupted = errors.New("interrupted. Terraform has saved its state, and the same command goes on from there")

// start synthesizes, and returns the stacks that the user has named.
func start(ctx context.Context, options Options, in io.Reader, out, errOut io.Writer) (c *command, named stacks.Entries, err error) {
	if _, err := cli.OpenRoot("."); err != nil { // That is worth knowing before a build.
		return nil, nil, err
	}
	c = &command{Options: options, console: newConsole(in, out)}
	c.program, err = program.Find(".")
	switch {
	case options.SkipSynth:
	case errors.Is(err, program.ErrNone):
		return nil, nil, fmt.Errorf("%w; run this in a project's folder, which kubesynth init makes, or pass --skip-synth after a synth", err)
	case err != nil:
		return nil, nil, err
	default:
		if c.Planning.Source.Output, err = c.program.Synth(ctx, errOut); err != nil {
			return nil, nil, fmt.Errorf("nothing has changed, since the synth failed: %w", err)
		}
	}
	app, err := check.OpenApp(c.Planning)
	if err != nil {
		return nil, nil, err
	}
	c.use(app)
	named, err = app.Choose()
	return c, named, err
}

func (c *command) use(app *check.App) {
	dir, _ := os.Getwd() // The name is only for messages.
	c.app, c.planning = app, make(chan struct{}, max(4, runtime.NumCPU()))
	c.project, c.siblings, c.declared = filepath.Base(dir), map[string]*sibling{}, sync.OnceValue(c.readDeclared)
	for _, entry := range c.app.Entries {
		c.siblings[entry.ID] = &sibling{Entry: entry}
	}
}

func (c *command) readDeclared() map[string][]*model.Object {
	byStack := map[string][]*model.Object{}
	for _, d := range c.app.Declared() {
		if d.Effect == fields.Creates || d.Effect == fields.Adopts {
			byStack[d.Stack] = append(byStack[d.Stack], model.NewObject(d))
		}
	}
	return byStack
}

func (c *command) open(entries stacks.Entries) error {
	opened, err := c.app.Open(entries)
	if err != nil {
		return err
	}
	for _, each := range opened {
		s, err := newStack(c, each, len(opened) > 1)
		if err != nil {
			return err
		}
		c.stacks = append(c.stacks, s)
	}
	return nil
}

// mayApply reports whether there is a way to get approval.
func (c *command) mayApply() bool { return c.AutoApprove || c.answers != nil }

var errNobodyToAsk = errors.New("nothing has changed, since there is no terminal to ask at; pass --auto-approve to go on without a question")

// approve returns an error unless the user gives one of some answers, or has passed --auto-approve.
func (c *command) approve(ctx context.Context, question string, yes ...string) error {
	switch {
	case c.AutoApprove:
		return nil
	case !c.mayApply():
		return errNobodyToAsk
	case !slices.Contains(yes, c.ask(ctx, question)):
		return errors.New("nothing has changed, since the answer was not yes")
	}
	return nil
}

// sideBySide runs a step for each stack, once it has succeeded for those that the stack waits for.
func (c *command) sideBySide(ctx context.Context, waitsFor func(s, other *stack) bool, step func(*stack, context.Context) error) error {
	ended, failures := map[*stack]chan struct{}{}, make([]error, len(c.stacks))
	for _, s := range c.stacks {
		ended[s] = make(chan struct{})
	}
	var group sync.WaitGroup
	for i, s := range c.stacks {
		group.Go(func() {
			defer close(ended[s])
			for j, other := range c.stacks {
				if waitsFor(s, other) {
					if <-ended[other]; failures[j] != nil {
						failures[i] = fmt.Errorf("%sleft as it was, since it waits for %s", s.prefix, other.ID)
						return
					}
				}
			}
			if err := step(s, ctx); err != nil {
				failures[i] = fmt.Errorf("%s%w", s.prefix, err)
			}
		})
	}
	if group.Wait(); ctx.Err() != nil {
		return errInterrupted
	}
	return errors.Join(failures...)
}

// Deploy deploys some stacks and those that they depend on. It returns nil only if all that the program waits for runs as declared.
func Deploy(ctx context.Context, options Options, in io.Reader, out, errOut io.Writer) error {
	began := time.Now()
	c, named, err := start(ctx, options, in, out, errOut)
	if err != nil {
		return err
	}
	defer c.app.Close()
	if err := c.open(c.app.Entries.Where(func(entry *stacks.Entry) bool {
		return slices.ContainsFunc(named, func(chosen *stacks.Entry) bool { return chosen == entry || chosen.Follows[entry.ID] })
	})); err != nil {
		return err
	}
	err = c.sideBySide(ctx, func(s, other *stack) bool { return s.Follows[other.ID] }, (*stack).deploy)
	if _, _ = io.WriteString(errOut, c.unusedSoFar()); err != nil {
		return err
	}
	workloads := 0
	for _, s := range c.stacks {
		workloads += s.watched
	}
	summary := fmt.Sprintf("\nDeployed %s in %s", c.names(), time.Since(began).Round(time.Second))
	if workloads > 0 {
		summary += ", with " + check.Counted(workloads, "workload") + " running as declared"
	}
	c.print(summary + ".")
	return c.giveOutputs()
}

// unusedSoFar names the allowances that have accepted nothing, if each stack has got far enough to tell.
func (c *command) unusedSoFar() string {
	if slices.ContainsFunc(c.stacks, func(s *stack) bool { return !s.reviewed }) {
		return ""
	}
	return c.app.Unused()
}

func (c *command) names() string {
	ids := make([]string, len(c.stacks))
	for i, s := range c.stacks {
		ids[i] = s.ID
	}
	return strings.Join(ids, ", ")
}

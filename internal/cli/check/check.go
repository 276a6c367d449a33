// Package check plans stacks, and judges a plan before it is applied. It changes nothing.
package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/kubesynth/kubesynth/internal/k8s/load/plan"
	"github.com/kubesynth/kubesynth/internal/k8s/load/stacks"
	"github.com/kubesynth/kubesynth/internal/terraform/source"
)

// Options say what to check, and how to report it.
type Options struct {
	// Source has the output folder, or a plan and the stack that it is of.
	Source stacks.Source
	// Stacks are the ids of those to plan, or patterns.
	Stacks []string
	// Vars, each NAME=VALUE, and VarFiles are for planning.
	Vars, VarFiles         []string
	Allow                  []Allowance
	Server, JSON, Markdown bool
	// CRDs are files and folders with the definitions of custom kinds.
	CRDs []string
	// Preview, if set, reports on a stack in place of its plain plan.
	Preview func(context.Context, *App, *Stack, io.Writer) (*Report, error)
}

// InputError says that the call names no plan or stack that can be read.
type InputError struct{ error }

// keptPlan differs from cdktf's own "plan", which a cdktf diff overwrites.
const keptPlan = "kubesynth.tfplan"

// Run checks a plan, or plans some stacks and checks those. It returns an error if a finding is one.
func Run(ctx context.Context, options Options, stdout, stderr io.Writer) error {
	app, err := OpenApp(options)
	if err != nil {
		return err
	}
	check := app.checkStacks
	if options.Source.Plan != "" {
		check = app.checkPlan
	}
	reports, err := check(ctx, stderr)
	if reports == nil {
		return err
	}
	// Where no rule has run, an allowance may be right and yet unused.
	if _, stopped := errors.AsType[*Stopped](err); !stopped && !slices.ContainsFunc(reports, func(r *Report) bool { return r.unplanned }) {
		_, _ = io.WriteString(stderr, app.Unused())
	}
	write := writeText
	if options.JSON || options.Markdown {
		if write = writeJSON; options.Markdown {
			write = writeMarkdown
		}
		for _, r := range reports {
			_, _ = io.WriteString(stderr, r.kept())
		}
	}
	return errors.Join(write(stdout, reports), err)
}

func (a *App) checkPlan(ctx context.Context, stderr io.Writer) ([]*Report, error) {
	from := a.options.Source
	s, err := a.newStack(from, source.Open(filepath.Dir(from.Plan), "."))
	if err != nil {
		return nil, err
	}
	planned, err := s.load(ctx, plan.File{Name: from.Plan, Stdin: from.Stdin})
	if err != nil {
		return nil, InputError{err}
	}
	report, err := s.Review(ctx, planned, stderr)
	if err != nil {
		return nil, err
	}
	return []*Report{report}, report.Err()
}

// checkStacks goes on after one that fails. Beside others, that has a report which says why.
func (a *App) checkStacks(ctx context.Context, stderr io.Writer) (reports []*Report, _ error) {
	chosen, err := a.Choose()
	if err != nil {
		return nil, err
	}
	defer a.Close()
	opened, err := a.Open(chosen)
	if err != nil {
		return nil, err
	}
	var failures []error
	for _, s := range opened {
		report, err := s.check(ctx, stderr)
		if ctx.Err() != nil {
			return nil, cmp.Or(err, ctx.Err())
		}
		// What a pattern prints has one shape, however many stacks it matches.
		several := len(opened) > 1 || slices.ContainsFunc(a.options.Stacks, func(named string) bool { return named != s.ID })
		if report == nil && (several || a.options.Markdown) {
			if report = notPlanned(err); !a.options.JSON && !a.options.Markdown {
				err = errors.New("it has no plan, for the reason above")
			}
		}
		if several {
			if report.Stack = s.ID; err != nil {
				err = fmt.Errorf("%s: %w", s.ID, err)
			}
		}
		if failures = append(failures, err); report != nil {
			reports = append(reports, report)
		}
	}
	return reports, errors.Join(failures...)
}

func (s *Stack) check(ctx context.Context, stderr io.Writer) (*Report, error) {
	if preview := s.app.options.Preview; preview != nil {
		return preview(ctx, s.app, s, stderr)
	}
	planned, err := s.Plan(ctx, keptPlan, nil)
	if stopped, is := errors.AsType[*Stopped](err); is {
		return stopped.Report, err
	} else if err != nil {
		return nil, err
	}
	report, err := s.Review(ctx, planned, stderr)
	if err != nil {
		return nil, err
	}
	report.apply = s.Terraform.Command("apply", keptPlan)
	return report, report.Err()
}

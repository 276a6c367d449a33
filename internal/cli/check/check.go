// Package check judges a Terraform plan before it is applied, and changes nothing.
package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/inspect"
	"github.com/kubesynth/kubesynth/internal/k8s/load/plan"
	"github.com/kubesynth/kubesynth/internal/k8s/load/stacks"
	"github.com/kubesynth/kubesynth/internal/k8s/updates"
	"github.com/kubesynth/kubesynth/internal/terraform/cli"
)

// Options say what to check, and how to report it.
type Options struct {
	Source stacks.Source
	// Vars, each NAME=VALUE, and VarFiles are for planning a stack.
	Vars, VarFiles []string
	Allow          []Allowance
	Server, JSON   bool
	// CRDs are files and folders with the definitions of custom kinds.
	CRDs []string
}

// InputError says that the call names no plan or stack that can be read.
type InputError struct{ error }

// Run checks a plan, or plans a stack and checks that. It returns an error if a finding is one.
func Run(ctx context.Context, options Options, stdout, stderr io.Writer) error {
	definitions, err := options.newFinder()
	if err != nil {
		return InputError{err}
	}
	rules, err := stacks.RulesOf(options.Source)
	if err == nil {
		err = options.checkAllowances(rules.Settings)
	}
	if err != nil {
		return InputError{err}
	}
	root, apply, err := options.prepare(ctx)
	if failure, failed := errors.AsType[*cli.RunError](err); failed {
		if findings := refusals(failure); findings != nil {
			return options.explain(findings, failure, root, stdout)
		}
	}
	if err != nil {
		return err
	}
	planned, err := plan.Load(plan.File{Name: options.Source.Plan, Stdin: options.Source.Stdin, ForOwnRules: rules.Settings.OwnRules() != nil}, root)
	if err != nil {
		return InputError{err}
	}
	definitions.planned, definitions.root = planned, root
	aboutChanges := slices.Concat(updates.Check(&planned.Plan), definitions.customUpdates(ctx, stderr))
	if options.Server {
		if aboutChanges, err = askServers(ctx, planned, root, aboutChanges, stderr); err != nil {
			return err
		}
	}
	rules.Place(planned.Resources)
	findings := inspect.Run(planned.Resources, rules.Settings)
	for _, finding := range slices.Concat(aboutChanges, runOwnRules(ctx, rules, planned)) {
		findings = append(findings, rules.Settings.Apply(rules.ConstructAt(finding.Subject), finding)...)
	}
	slices.SortStableFunc(findings, func(a, b diag.Finding) int {
		return cmp.Or(cmp.Compare(a.Severity, b.Severity), cmp.Compare(a.Subject, b.Subject))
	})
	found := len(findings)
	findings = slices.DeleteFunc(findings, func(f diag.Finding) bool {
		return slices.ContainsFunc(options.Allow, func(a Allowance) bool { return a.covers(f) })
	})

	prose := stdout
	if options.JSON {
		prose, err = stderr, writeJSON(stdout, findings)
	} else {
		_, err = io.WriteString(stdout, table(&planned.Plan)+listing(findings, found-len(findings)))
	}
	count := len(diag.Only(diag.Error, findings))
	if apply != "" {
		despite := ""
		if count > 0 {
			despite = " in spite of the errors"
		}
		_, _ = fmt.Fprintf(prose, "\nThe plan is kept. To apply exactly that%s, run:\n  %s\n", despite, apply)
	}
	if count > 0 && err == nil {
		return fmt.Errorf("the plan has %s; mend each, or accept it with --allow RULE:ADDRESS", counted(count, "error"))
	}
	return err
}

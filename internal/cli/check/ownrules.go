package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/cli/program"
	"github.com/kubesynth/kubesynth/internal/core/inspect"
	"github.com/kubesynth/kubesynth/internal/k8s/load/plan"
	"github.com/kubesynth/kubesynth/internal/k8s/load/stacks"
	"github.com/kubesynth/kubesynth/internal/k8s/updates"
)

// runOwnRules returns what the program's own rules find in a plan, or else why they did not run.
func runOwnRules(ctx context.Context, rules stacks.Rules, planned *plan.Plan) []diag.Finding {
	names := rules.Settings.OwnRules()
	if names == nil {
		return nil
	}
	mask := planned.Mask()
	notRun := func(severity diag.Severity, cause, remedy string) []diag.Finding {
		finding := updates.OwnRules.Finding(fmt.Sprintf("The rules %s have not seen the plan, since %s", strings.Join(slices.Compact(names), ", "), mask.Replace(cause)), remedy)
		finding.Severity, finding.Subject = severity, "program"
		return []diag.Finding{finding}
	}
	app, err := program.Find(".", rules.Output)
	switch {
	case errors.Is(err, program.ErrNone):
		return notRun(diag.Warning, err.Error(), "Run check in the project's folder.")
	case err != nil:
		return notRun(diag.Error, err.Error(), "Mend that file.")
	case rules.Stack == "":
		return notRun(diag.Warning, "the app has several stacks", "Name the one that the plan is of.")
	}
	findings, err := app.Ask(ctx, inspect.PlanRequest{Stack: rules.Stack, Instances: planned.Instances})
	if errors.Is(err, program.ErrNotInstalled) {
		return notRun(diag.Warning, err.Error(), "Install it.")
	} else if err != nil {
		return notRun(diag.Error, err.Error(), "Make the program run here as it does for a synth.")
	}
	for i, f := range findings { // A rule may quote what it has read.
		findings[i].Subject, findings[i].Message, findings[i].Remedy = cmp.Or(f.Subject, "program"), mask.Replace(f.Message), mask.Replace(f.Remedy)
	}
	return findings
}

package check

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/k8s/guard"
	"github.com/kubesynth/kubesynth/internal/k8s/load/plan"
	"github.com/kubesynth/kubesynth/internal/k8s/updates"
	"github.com/kubesynth/kubesynth/internal/terraform/cli"
	"github.com/kubesynth/kubesynth/internal/terraform/source"
)

// refusals returns a finding for each object that a guard has refused to lose, or nil unless guards are all that failed.
func refusals(failure *cli.RunError) (findings []diag.Finding) {
	// In another cluster the guards on data object too, and their advice would mislead.
	if slices.ContainsFunc(failure.Errors, func(e cli.Diagnostic) bool { return strings.Contains(e.Snippet.Code, guard.OtherCluster) }) {
		finding := updates.ClusterGuard.Finding(guard.OtherCluster, "")
		finding.Subject = "provider.kubernetes"
		return []diag.Finding{finding}
	}
	for _, e := range failure.Errors {
		holder, advice, found := guard.Refusal(e.Detail)
		if !found {
			return nil
		}
		if !slices.ContainsFunc(findings, func(f diag.Finding) bool { return f.Subject == holder }) {
			finding := updates.DataGuard.Finding(holder+" "+advice, "")
			finding.Subject = holder
			findings = append(findings, finding)
		}
	}
	return findings
}

// explain reports a plan that guards have stopped. Terraform has saved the rest of it, which tells the objects and why they would go.
func (o *Options) explain(findings []diag.Finding, failure *cli.RunError, root *source.Module, stdout io.Writer) error {
	changes := ""
	planned, err := plan.Load(plan.File{Name: "-", Stdin: bytes.NewReader(failure.Plan), Stopped: true}, root)
	if err == nil && findings[0].Rule == updates.DataGuard.Name {
		changes = table(&planned.Plan)
		for i := range findings {
			findings[i].Message, findings[i].Remedy = updates.Loss(&planned.Plan, findings[i].Subject), findings[i].Message
		}
	}
	slices.SortFunc(findings, func(a, b diag.Finding) int { return strings.Compare(a.Subject, b.Subject) })
	if o.JSON {
		err = writeJSON(stdout, findings)
	} else {
		_, err = io.WriteString(stdout, changes+listing(findings, 0))
	}
	return errors.Join(err, errors.New("the stack's guards have stopped the plan, and nothing has changed"))
}

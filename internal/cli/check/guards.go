package check

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/k8s/guard"
	"github.com/kubesynth/kubesynth/internal/k8s/load/plan"
	"github.com/kubesynth/kubesynth/internal/k8s/updates"
	"github.com/kubesynth/kubesynth/internal/terraform/cli"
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

// Stopped is the error of a plan that guards have stopped.
type Stopped struct { //nolint:errname // Callers take it as a result as much as an error.
	Report *Report
	// Plan is the part that Terraform has saved, or nil.
	Plan *Plan
}

func (*Stopped) Error() string {
	return "the stack's guards have stopped the plan, and nothing has changed"
}

// stoppedBy returns nil unless guards are all that failed. The rest of the plan tells the objects, and why they would go.
func (s *Stack) stoppedBy(ctx context.Context, failure *cli.RunError) *Stopped {
	findings := refusals(failure)
	if findings == nil {
		return nil
	}
	stopped := &Stopped{Report: &Report{Findings: findings, unplanned: true}}
	planned, err := s.load(ctx, plan.File{Name: "-", Stdin: bytes.NewReader(failure.Plan), Stopped: true})
	if err == nil && findings[0].Rule == updates.DataGuard.Name {
		stopped.Plan, stopped.Report.Changes, stopped.Report.unplanned = planned, s.Changes(ctx, planned), false
		for i := range findings {
			findings[i].Message, findings[i].Remedy = planned.lossAt(findings[i].Subject), findings[i].Message
		}
	}
	stopped.Report.sort()
	return stopped
}

func (p *Plan) lossAt(address string) string {
	for _, r := range p.Installs {
		if losses := r.Findings(false); r.Address == address && losses != nil {
			return losses[0].Message
		}
	}
	return updates.Loss(&p.Plan.Plan, address)
}

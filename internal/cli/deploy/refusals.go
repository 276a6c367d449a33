package deploy

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/cli/check"
	"github.com/kubesynth/kubesynth/internal/cli/direct"
	"github.com/kubesynth/kubesynth/internal/k8s/merge"
	"github.com/kubesynth/kubesynth/internal/k8s/model/synthesized"
	"github.com/kubesynth/kubesynth/internal/k8s/updates"
)

// weigh decides what comes of an edit that the server has refused. It reports whether that takes another plan.
func (s *stack) weigh(ctx context.Context, p *proposal, w *write) (again bool) {
	c := w.change
	if growth, isGrowth := errors.AsType[direct.GrowthError](w.refusal); isGrowth {
		p.judged[c.Address] = true
		p.refuse(c, updates.UpdateRefused, "has a claim that cannot grow: "+p.said(growth),
			"Allow volume expansion in its StorageClass, if the driver can do that. Otherwise undo the edit, or add a second StatefulSet and copy the data over.")
		return false
	}
	refusal := w.refusal
	if apierrors.IsInvalid(refusal) && (!c.HoldsData() || c.Action == updates.Replace) {
		refusal = w.MayCreate(ctx)
	}
	switch isAllowed := sync.OnceValue(func() bool { return s.command.app.Allows(updates.Replacement, c.Address) }); {
	case refusal != nil:
		if !w.Open && (apierrors.IsInvalid(refusal) || apierrors.IsForbidden(refusal) || apierrors.IsBadRequest(refusal)) {
			p.findings = append(p.findings, check.Refusal(p.Plan.Plan, c, refusal)...)
		}
	case c.HoldsData(): // Its guard and the rule on data speak.
		p.judged[c.Address] = true
	case updates.IsHarmlessToReplace(c.After.Kind) || s.holdsNothing(ctx, p.Plan, c.Address) || isAllowed():
		if p.judged[c.Address] = true; c.Action != updates.Replace {
			s.edits.replace[c.Address] = "Kubernetes cannot make this edit in place"
			return true
		}
	default:
		p.judged[c.Address] = true
		p.refuse(c, updates.Replacement, fmt.Sprintf("cannot change in place (%s), and with a replacement %s", p.said(w.refusal), updates.Outage(c.After.Kind)),
			selectorLine(w)+"Or pass "+allowance(updates.Replacement, c.Address)+" to have it deleted and made anew.")
	}
	return false
}

// selectorLine says how to keep the selector that a workload has, if that is what differs.
func selectorLine(w *write) string {
	live, wanted := synthesized.Dig(w.live.Object, "spec", "selector"), synthesized.Dig(w.Object, "spec", "selector")
	if !w.change.After.MakesPods() || merge.Equal(live, wanted) {
		return "Undo the edit, or add a second object under a new name and move over to it. "
	}
	labels := object(synthesized.Dig(live, "matchLabels"))
	var entries []string
	for _, key := range slices.Sorted(maps.Keys(labels)) {
		entries = append(entries, fmt.Sprintf("%q: %q", key, labels[key]))
	}
	inYAML, _ := json.Marshal(live)
	lines := "To keep its selector, write this in its spec, and give the pods those labels:\n  selector: " + string(inYAML) + "\n"
	if synthesized.Dig(live, "matchExpressions") == nil {
		lines += "With package kube, call this on the workload:\n  Select(kube.Labels{" + strings.Join(entries, ", ") + "})\n"
	}
	return lines
}

// dumped matches where a server's message quotes a whole value, which may hold secrets.
var dumped = regexp.MustCompile(`(?s)(Invalid value|Unsupported value): .*: |\n.*`)

// said returns the server's reasons, without the values.
func (p *proposal) said(refusal error) string {
	status, _ := errors.AsType[*apierrors.StatusError](refusal)
	if status == nil || status.ErrStatus.Details == nil || len(status.ErrStatus.Details.Causes) == 0 {
		return p.Mask().Replace(firstLine(refusal))
	}
	var reasons []string
	for _, cause := range status.ErrStatus.Details.Causes {
		reasons = append(reasons, cause.Field+": "+strings.TrimPrefix(dumped.ReplaceAllString(cause.Message, ""), "Forbidden: "))
	}
	return p.Mask().Replace(strings.Join(slices.Compact(reasons), "; "))
}

// refusal prints the deploy's own findings that are errors, and returns an error if there is one.
func (s *stack) refusal(p *proposal) error {
	report := &check.Report{Findings: slices.DeleteFunc(diag.Only(diag.Error, p.findings), func(f diag.Finding) bool { return s.command.app.Allows(f.Rule, f.Subject) })}
	if report.Err() == nil {
		return nil
	}
	s.command.print(s.heading(p) + report.Listing())
	return report.Err()
}

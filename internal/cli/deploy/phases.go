package deploy

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/cli/check"
	"github.com/kubesynth/kubesynth/internal/cli/diff"
	"github.com/kubesynth/kubesynth/internal/cli/releases"
	"github.com/kubesynth/kubesynth/internal/k8s/load/plan"
	"github.com/kubesynth/kubesynth/internal/k8s/updates"
)

// carryOut applies what the user has approved.
func (s *stack) carryOut(ctx context.Context, approved *proposal) (err error) {
	if !s.command.mayApply() { // The plan has nothing to show, and its bookkeeping can wait.
		return s.apply(ctx, approved, false)
	}
	if err := errors.Join(s.mendReleases(ctx, approved, func(*releases.Release) bool { return s.wasCutOff }), s.give(ctx, approved)); err != nil {
		return err
	}
	for s.draft != nil || approved.writes != nil {
		if err = s.advance(ctx, approved); err == nil {
			approved, err = s.proposeRest(ctx, approved)
		}
		if err != nil {
			return err
		}
	}
	if err := s.deleteAll(ctx, approved.makingWay); err != nil {
		return err
	}
	p, err := s.deleteLast(ctx, approved)
	if err != nil {
		return err
	}
	if err := s.deleteAll(ctx, approved.strays); err != nil {
		return err
	}
	// Even an empty plan has Terraform fill in the records that were pushed.
	if err := s.apply(ctx, p, !p.IsEmpty() || s.hasPushed); err != nil {
		return err
	}
	for _, d := range s.dissolutions {
		err = errors.Join(err, s.deleteAll(ctx, d.rest))
	}
	s.dissolutions, s.builtIns = nil, nil
	return err
}

// proposeRest plans what is left of a proposal, and asks again if that has anything that was not shown.
func (s *stack) proposeRest(ctx context.Context, approved *proposal) (*proposal, error) {
	p, err := s.propose(ctx)
	if err == nil {
		err = s.refusal(p)
	}
	if err != nil {
		return nil, err
	}
	switch object := unshown(approved, p); {
	case object == "":
		return p, nil
	case s.edits.destroy:
		return nil, changedSince(object)
	default:
		s.print("What was done so far has changed the plan for " + diag.Line(object) + ".")
		return p, s.present(ctx, p)
	}
}

func changedSince(object string) error {
	return fmt.Errorf("%s has changed since the diff was shown, so the rest is not applied; run this again", object)
}

func changeAt(p *check.Plan, address string) *updates.Change {
	for _, c := range p.Changes {
		if c.Address == address && !c.Deposed {
			return c
		}
	}
	return nil
}

// planWithin plans a part of what was approved, and refuses a plan that has anything else.
func (s *stack) planWithin(ctx context.Context, approved *proposal, arguments ...string) (*proposal, error) {
	p, err := s.plan(ctx, arguments...)
	if err != nil {
		return nil, err
	}
	p.repairs = approved.repairs
	if object := unshown(approved, p); object != "" {
		return nil, changedSince(object)
	}
	return p, nil
}

// unshown names an object to which a proposal does something that an earlier one did not, or returns "".
func unshown(approved, p *proposal) string {
	shown := diff.Of(approved.Plan.Plan, nil)
	for _, entry := range diff.Of(p.Plan.Plan, nil) {
		isShown := slices.ContainsFunc(shown, func(was diff.Entry) bool {
			return was.Resource == entry.Resource && (was.Action == entry.Action || entry.Action == diff.Changed)
		})
		if c, was := changeAt(p.Plan, entry.Resource), changeAt(approved.Plan, entry.Resource); isShown && c != nil && c.After != nil && was.After != nil && c.IsDirect() == was.IsDirect() {
			isShown = !slices.ContainsFunc(updates.Compare(c.After.Body, was.After.Body), func(d updates.Difference) bool { return !d.New.HoldsUnknown() })
		}
		// The diff hides what package kube remembers of an object only beside that object.
		isHidden := slices.ContainsFunc(approved.Others, func(was plan.Other) bool {
			return was.Address == entry.Resource && was.Type == "terraform_data" && was.Action == updates.Delete
		})
		if !isShown && !isHidden && entry.HasSteps() {
			return entry.Object
		}
	}
	return ""
}

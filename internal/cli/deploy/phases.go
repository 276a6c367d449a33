package deploy

import (
	"context"
	"fmt"
	"slices"

	"github.com/kubesynth/kubesynth/internal/base/diag"

	"github.com/kubesynth/kubesynth/internal/cli/check"
	"github.com/kubesynth/kubesynth/internal/cli/diff"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/k8s/updates"
)

// carryOut applies what the user has approved.
func (s *stack) carryOut(ctx context.Context, approved *proposal) (err error) {
	if !s.command.mayApply() { // The plan has nothing to show, and its bookkeeping can wait.
		return s.apply(ctx, approved, false)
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
	p, err := s.letGoFirst(ctx, approved)
	if err != nil {
		return err
	}
	if err := s.deleteAll(ctx, approved.strays); err != nil {
		return err
	}
	// Even an empty plan has Terraform fill in the records that were pushed.
	return s.apply(ctx, p, !p.IsEmpty() || s.hasPushed)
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

// letGoFirst applies all but the deletions, if pods must let go of a claim before those. It returns what is left to apply.
func (s *stack) letGoFirst(ctx context.Context, approved *proposal) (*proposal, error) {
	targets := approved.lettingGo()
	if targets == nil {
		return approved, nil
	}
	s.print("The pods let go of the claims first.")
	part, err := s.planWithin(ctx, approved, targets...)
	if err == nil {
		err = s.apply(ctx, part, true)
	}
	if err != nil {
		return nil, err
	}
	clear(s.edits.replace) // Each was among the targets.
	return s.planWithin(ctx, approved)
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
		if !isShown && entry.HasSteps() {
			return entry.Object
		}
	}
	return ""
}

// lettingGo returns the arguments that leave the deletions out of a plan, if a workload in it stops mounting a claim that goes.
// Terraform would delete the claim first, and wait for ever for the pods that it has not updated.
func (p *proposal) lettingGo() (arguments []string) {
	deleted := map[model.Key]bool{}
	var updated []*model.Declaration
	targets := p.Moves() // Terraform refuses a plan that leaves out what has moved.
	for _, c := range p.Changes {
		switch {
		case c.Action == updates.Delete && c.Before.Kind == model.Claim:
			deleted[c.Before.Key] = true
		case c.Action == updates.Update && c.Before.MakesPods():
			updated = append(updated, c.Before.Declaration)
		}
		if c.After != nil && c.Action != updates.Keep {
			targets = append(targets, c.Address)
		}
	}
	if !slices.ContainsFunc(slices.Collect(model.New(updated).Links()), func(link *model.Link) bool {
		return deleted[model.Key{Kind: link.Scope.Kind, Namespace: link.From.Namespace, Name: link.Name}]
	}) {
		return nil
	}
	for _, address := range targets {
		arguments = append(arguments, "-target="+address)
	}
	return arguments
}

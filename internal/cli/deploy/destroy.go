package deploy

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/cli/diff"
	"github.com/kubesynth/kubesynth/internal/k8s/load/stacks"
	"github.com/kubesynth/kubesynth/internal/k8s/updates"
)

// Destroy destroys some stacks, each before those that it depends on. It plans them all before it asks.
func Destroy(ctx context.Context, options Options, in io.Reader, out, errOut io.Writer) error {
	c, named, err := start(ctx, options, in, out, errOut)
	if err != nil {
		return err
	}
	defer c.app.Close()
	if err = c.refuseIfNeeded(ctx, named); err == nil {
		err = c.open(named)
	}
	if err != nil {
		return err
	}
	slices.Reverse(c.stacks)
	proposals := make([]*proposal, len(c.stacks))
	for _, s := range c.stacks {
		end, err := s.begin()
		if err != nil {
			return err
		}
		defer end()
	}
	err = c.sideBySide(ctx, func(_, _ *stack) bool { return false }, func(s *stack, ctx context.Context) (err error) {
		proposals[slices.Index(c.stacks, s)], err = s.proposeDestroy(ctx)
		return err
	})
	if err == nil {
		err = c.presentDestroy(ctx, proposals)
	}
	if err == nil && c.mayApply() {
		err = c.sideBySide(ctx, func(s, other *stack) bool { return other.Follows[s.ID] }, func(s *stack, ctx context.Context) error {
			return s.destroy(ctx, proposals[slices.Index(c.stacks, s)])
		})
	}
	if err == nil {
		c.print("\nDestroyed " + c.names() + ".")
	}
	return err
}

// refuseIfNeeded returns an error if a deployed stack that stays depends on one that is to go.
func (c *command) refuseIfNeeded(ctx context.Context, named stacks.Entries) error {
	dependents, err := c.app.Hold(c.app.Entries.Where(func(entry *stacks.Entry) bool {
		return !slices.Contains(named, entry) && slices.ContainsFunc(named, func(going *stacks.Entry) bool { return entry.Follows[going.ID] })
	}))
	for _, dependent := range dependents {
		if deployed, err := isDeployed(ctx, dependent); err != nil {
			return fmt.Errorf("%s: %w", dependent.ID, err)
		} else if deployed {
			return fmt.Errorf("nothing has changed, since the stack %s is deployed and depends on what would go; name it too", dependent.ID)
		}
	}
	return err
}

// proposeDestroy returns nil for a stack that is not deployed and cannot be planned, as when what it depends on has gone.
func (s *stack) proposeDestroy(ctx context.Context) (*proposal, error) {
	s.edits.destroy = true
	p, err := s.propose(ctx)
	if err != nil && ctx.Err() == nil && len(s.journal.Objects) == 0 {
		if deployed, failure := isDeployed(ctx, s.Stack); failure == nil && !deployed {
			return nil, nil
		}
	}
	return p, err
}

func (c *command) presentDestroy(ctx context.Context, proposals []*proposal) error {
	var losses []string
	isEmpty, isAllowed := true, true
	for i, s := range c.stacks {
		var entries []diff.Entry
		if p := proposals[i]; p != nil {
			if err := s.refusal(p); err != nil {
				return err
			}
			p.AskWhatGoes(ctx)
			entries = slices.DeleteFunc(s.described(p, s.Changes(ctx, p.Plan)), func(entry diff.Entry) bool { return strings.HasPrefix(entry.Resource, "output.") })
		}
		for j, entry := range entries {
			loss := s.lossAt(ctx, proposals[i], entry)
			if entries[j].LosesData = loss != ""; loss != "" {
				losses, isAllowed = append(losses, s.prefix+diag.Line(loss)), c.app.Allows(updates.DataLoss, entry.Resource) && isAllowed
			}
		}
		isEmpty = isEmpty && len(entries) == 0
		c.print(s.heading(proposals[i]) + diff.Text(entries))
	}
	if losses != nil {
		c.print("This data goes, and cannot be brought back:\n  " + strings.Join(losses, "\n  ") + "\n")
	}
	switch {
	case isEmpty:
		return nil
	case isAllowed:
		return c.approve(ctx, "Destroy "+diag.Line(c.names())+"? [y/N]", "y", "yes")
	case c.AutoApprove || !c.mayApply():
		return errors.New("nothing has changed, since data would go; if it may, pass --auto-approve and --allow data-loss, or answer at a terminal")
	}
	return c.approve(ctx, "Destroy "+diag.Line(c.names())+", with that data? Only \"yes\" goes on:", "yes")
}

func (s *stack) destroy(ctx context.Context, p *proposal) (err error) {
	if p != nil {
		err = s.carryOut(ctx, p)
	}
	if err == nil {
		err = s.journal.clear()
	}
	return err
}

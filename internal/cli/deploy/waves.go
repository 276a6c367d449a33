package deploy

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/k8s/model/synthesized"
	"github.com/kubesynth/kubesynth/internal/k8s/updates"
)

// A deploy's own writes keep their place in Terraform's order: what they come after is applied first, and the rest is planned again.

// changingBlocks returns those in which the plan creates or changes something that is the user's, and that no write has waited for yet.
func (s *stack) changingBlocks(p *proposal) map[string]bool {
	changing := map[string]bool{}
	for _, c := range p.Changes {
		if c.Creates() || c.Action == updates.Update && p.Differences(c) != nil || c.IsPatch() && c.Action == updates.Create {
			changing[blockOf(c.Address)] = true
		}
	}
	for _, other := range p.Others {
		if other.After != nil && other.Action != updates.Keep && other.Action != updates.Delete && other.Type != "" && !strings.HasPrefix(other.Address, synthesized.GuardPrefix) {
			changing[blockOf(other.Address)] = true
		}
	}
	maps.DeleteFunc(changing, func(block string, _ bool) bool { return s.appliedEarly[block] }) // Some never settle.
	return changing
}

// advance takes the next steps of a proposal that has a draft or writes, after which its plan is out of date.
func (s *stack) advance(ctx context.Context, p *proposal) error {
	changing := s.changingBlocks(p)
	var idle, ready, later []*write
	for _, w := range p.writes {
		switch {
		case !w.Matters():
			idle = append(idle, w)
		case overlap(s.configuration.upstreamOf(w.address), changing):
			later = append(later, w)
		default:
			ready = append(ready, w)
		}
	}
	for _, w := range later {
		if err := w.AimAtNumbers(ctx, w.selected); err != nil {
			return fmt.Errorf("cannot change %s: %s\n%s", w.change.After, diag.Line(p.said(err)), whatStays)
		}
	}
	if s.draft == nil && idle == nil && ready == nil {
		return s.applyBefore(ctx, p, later, changing)
	}
	// Were the state to have an object before its new spelling, a deploy that is cut off would leave that to the provider, which restarts its pods.
	if err := s.send(ctx, p, idle); err != nil {
		return err
	}
	if err := s.handOver(ctx, ready); err != nil {
		return err
	}
	if err := s.awaitBefore(ctx, p, ready); err != nil {
		return err
	}
	if err := s.send(ctx, p, ready); err != nil {
		return fmt.Errorf("%w\n%s", err, whatStays)
	}
	return s.record(ctx, slices.Concat(idle, ready))
}

// handOver makes the draft the state. An object that changes its stack is marked first, so that whichever stack runs next knows whose it is.
func (s *stack) handOver(ctx context.Context, ready []*write) error {
	var arrivals []*arrival
	for _, address := range slices.Sorted(maps.Keys(s.arrivals)) {
		if !s.arrivals[address].isRecorded {
			arrivals = append(arrivals, s.arrivals[address])
		}
	}
	err := errors.Join(
		forEach(s.departures, func(d *departure) error {
			if m := markOf(d.live); m != nil && m.Stack == d.heir {
				return nil
			}
			return s.command.mark(ctx, d.sighting, mark{Stack: d.heir, From: s.ID}, nil)
		}),
		forEach(arrivals, func(a *arrival) error {
			if a.giver == "" {
				return nil
			}
			return s.command.mark(ctx, a.sighting, mark{Stack: s.ID, From: a.giver}, nil)
		}))
	if err != nil {
		return fmt.Errorf("nothing has changed, since an object cannot be marked as another stack's: %w", err)
	}
	for _, w := range ready {
		if w.IsRegrowth() { // The guards would take its new uid for a loss, or for another cluster.
			if err := s.openDraft(ctx); err != nil {
				return err
			}
			s.unguard(w.address)
		}
	}
	if err := s.pushDraft(ctx); err != nil {
		return err
	}
	for _, d := range s.departures {
		s.command.show(s.prefix+d.change.Before.String(), "moved to the stack "+diag.Line(d.heir), false)
	}
	for _, a := range arrivals {
		if a.isRecorded = true; a.action != "" {
			s.command.show(s.prefix+a.change.After.String(), string(a.action), false)
		}
	}
	s.departures = nil
	_ = forEach(arrivals, func(a *arrival) error { return s.command.mark(ctx, a.sighting, mark{Stack: s.ID}, a.done) }) // A deploy does without it.
	return nil
}

// send makes some writes.
func (s *stack) send(ctx context.Context, p *proposal, writes []*write) error {
	for _, w := range writes {
		const mostWrites = 2 // A value that it reads may have changed since the first.
		if s.written[w.address]++; s.written[w.address] > mostWrites {
			return fmt.Errorf("%s does not keep what is written to it; see whether a controller writes the same fields", w.change.After)
		}
	}
	return forEach(writes, func(w *write) error {
		if err := w.Send(ctx); err != nil {
			return fmt.Errorf("cannot change %s: %s", w.change.After, diag.Line(p.said(err)))
		}
		if w.Matters() {
			s.command.show(s.prefix+w.change.After.String(), "changed", false)
		}
		return nil
	})
}

// record has the state say of some writes what it would after the provider's own.
func (s *stack) record(ctx context.Context, writes []*write) error {
	for _, w := range writes {
		if w.record == nil {
			continue
		}
		if err := s.openDraft(ctx); err != nil {
			return err
		}
		old := s.draft.Take(w.record.Slot)
		if old == nil { // A moved block of the program's has it elsewhere than the plan says.
			old = s.takeByKey(w.change)
		}
		if old != nil && old.Instance["dependencies"] != nil {
			w.record.Instance["dependencies"] = old.Instance["dependencies"]
		}
		s.place(w.record)
	}
	_ = forEach(writes, func(w *write) error { return s.command.mark(ctx, w.sighting, mark{Stack: s.ID}, w.Edit) }) // A deploy does without it.
	return s.pushDraft(ctx)
}

// upstreamOf returns the blocks that some writes come after.
func (s *stack) upstreamOf(writes []*write) map[string]bool {
	upstream := map[string]bool{}
	for _, w := range writes {
		maps.Copy(upstream, s.configuration.upstreamOf(w.address))
	}
	return upstream
}

// only returns a proposal with no other objects than those of some blocks.
func (p *proposal) only(blocks map[string]bool) *proposal {
	part := *p
	part.watches = func(c *updates.Change) bool { return blocks[blockOf(c.Address)] }
	return &part
}

// awaitBefore returns once the workloads that some writes come after are ready.
func (s *stack) awaitBefore(ctx context.Context, p *proposal, writes []*write) error {
	if part := p.only(s.upstreamOf(writes)); s.workloads(ctx, part, false) != nil {
		return s.apply(ctx, part, false)
	}
	return nil
}

// applyBefore has Terraform apply what some writes wait for, as far as that waits for none of them.
func (s *stack) applyBefore(ctx context.Context, approved *proposal, writes []*write, changing map[string]bool) error {
	written := map[string]bool{}
	for _, w := range writes {
		written[blockOf(w.address)] = true
	}
	var arguments []string
	for _, block := range slices.Sorted(maps.Keys(s.upstreamOf(writes))) {
		if changing[block] && !written[block] && !overlap(s.configuration.upstreamOf(block), written) {
			arguments, s.appliedEarly[block] = append(arguments, "-target="+block), true
		}
	}
	if arguments == nil {
		return fmt.Errorf("%s and what it comes after wait for each other\n%s", writes[0].change.After, whatStays)
	}
	for _, address := range approved.Moves() { // Terraform refuses a plan that leaves out what has moved.
		arguments = append(arguments, "-target="+address)
	}
	part, err := s.planWithin(ctx, approved, arguments...)
	if err == nil {
		err = s.deleteAll(ctx, approved.makingWay)
	}
	if err == nil {
		err = s.apply(ctx, part, true)
	}
	if err == nil {
		maps.DeleteFunc(s.edits.replace, func(address, _ string) bool { return changeAt(part.Plan, address) != nil })
	}
	return err
}

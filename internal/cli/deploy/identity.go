package deploy

import (
	"context"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/cli/diff"
	"github.com/kubesynth/kubesynth/internal/cli/direct"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/k8s/updates"
	"github.com/kubesynth/kubesynth/internal/terraform/state"
)

// An arrival is an object that comes to an address, and exists already.
type arrival struct {
	*sighting
	// action is empty where the program itself imports it. from is an address, a stack, or empty.
	action diff.Action
	from   string
	// giver is the stack whose state still has it, or empty.
	giver string
	// keepsRecord is set if the provider's own record comes along. isRecorded is set once the state has it.
	keepsRecord, isRecorded bool
	// done is set if the object is as it should be.
	done *direct.Edit
}

// A departure is an object that another stack declares now.
type departure struct {
	*sighting
	heir string
}

// match follows each object from the address, the form and the stack that it had to those that it has now.
// It does so in the draft, and reports whether that has changed.
func (s *stack) match(ctx context.Context, p *proposal) (again bool, err error) {
	if err := s.tellProviders(ctx, p); err != nil {
		return false, err
	}
	if again, err = s.findBuiltIns(ctx, p); again || err != nil {
		return again, err
	}
	if s.edits.destroy {
		return anyOf(ctx, p, s.matchReleases, s.findDepartures)
	}
	if again, err = anyOf(ctx, p, s.findMoves, s.matchReleases); again || err != nil {
		return again, err
	}
	return anyOf(ctx, p, s.findDepartures, s.findExisting)
}

// tellProviders takes from the state what a plan leaves out: which of several providers a deleted resource had.
func (s *stack) tellProviders(ctx context.Context, p *proposal) (err error) {
	known := s.draft
	for _, c := range p.Changes {
		if c.Provider != "" || len(p.Providers) < 2 {
			continue
		}
		if known == nil {
			if known, err = pullState(ctx, s.Stack); err != nil {
				return err
			}
		}
		if at := slices.IndexFunc(known.Records, func(r *state.Record) bool { return r.Slot == c.Slot }); at >= 0 {
			c.Provider = strings.TrimSuffix("kubernetes."+known.Records[at].Alias(), ".")
		}
	}
	return nil
}

// findMoves finds the objects that one address gives up and another declares.
func (s *stack) findMoves(ctx context.Context, p *proposal) (again bool, _ error) {
	leaving := map[model.Key][]*updates.Change{}
	for _, c := range p.Changes {
		if (c.Destroys() || c.Action == updates.Forget) && !c.IsPatch() && !c.Deposed && !c.KeepsName() {
			leaving[c.Before.Key] = append(leaving[c.Before.Key], c)
		}
	}
	found, err := p.lookUpChanges(ctx, func(c *updates.Change) bool { return c.After != nil && leaving[c.After.Key] != nil })
	var records []*state.Record
	for _, each := range found {
		c := each.change
		at := slices.IndexFunc(leaving[c.After.Key], func(old *updates.Change) bool { return p.isSame(old, each) })
		if at < 0 || err != nil {
			continue
		}
		if err = s.openDraft(ctx); err != nil {
			break
		}
		old := leaving[c.After.Key][at]
		record, a := s.draft.Take(old.Slot), &arrival{sighting: each, action: diff.Moved, from: old.Address}
		if record == nil { // A moved block of the program's has it elsewhere than the plan says.
			record = s.takeByKey(old)
		}
		if record == nil {
			continue
		}
		s.unguard(old.Address)
		if again = true; !c.Creates() || c.KeepsName() { // It is there already.
			continue
		}
		fresh := p.Record(c, string(each.live.GetUID()))
		if a.keepsRecord = old.Resource == c.Resource; a.keepsRecord {
			fresh.Instance = record.Instance
		}
		records, s.arrivals[c.Address] = append(records, fresh), a
	}
	for _, record := range records { // Only now, since two may swap their places.
		s.place(record)
	}
	return again, err
}

// isSame reports whether a change's old object is the one that was sighted, and no namesake in another cluster.
func (p *proposal) isSame(old *updates.Change, found *sighting) bool {
	if old.UID != "" {
		return old.UID == string(found.live.GetUID())
	}
	server, err := p.Clusters.Of(old.Provider)
	return err == nil && server.Host == found.server.Host
}

// takeByKey removes the record of a change's old object from the draft, and returns it or nil.
func (s *stack) takeByKey(c *updates.Change) *state.Record {
	for _, r := range s.draft.Records {
		if ref, uid, isObject := refOf(r); isObject && ref.Key() == c.Before.Key && uid == c.UID && r.Type == c.Slot.Type {
			return s.draft.Take(r.Slot)
		}
	}
	return nil
}

// forget takes a change's old object out of the draft, and reports whether that had it.
func (s *stack) forget(ctx context.Context, c *updates.Change) (wasThere bool, _ error) {
	if err := s.openDraft(ctx); err != nil || s.draft.Take(c.Slot) == nil && s.takeByKey(c) == nil {
		return false, err
	}
	s.unguard(c.Address)
	return true, nil
}

// findBuiltIns keeps the plan from deleting what the control plane maintains, such as a namespace "default" that was adopted.
func (s *stack) findBuiltIns(ctx context.Context, p *proposal) (again bool, _ error) {
	for _, c := range p.Changes {
		if c.Action != updates.Delete || !c.Destroys() || c.Resource.Effect == fields.Adopts ||
			!slices.Contains(fields.BuiltInNames(c.Before.Kind.Group, c.Before.Kind.Name, string(c.Before.Namespace)), string(c.Before.Name)) {
			continue
		}
		if wasThere, err := s.forget(ctx, c); err != nil {
			return false, err
		} else if wasThere {
			again, s.builtIns = true, append(s.builtIns, c)
		}
	}
	return again, nil
}

// findDepartures keeps the plan from deleting what another stack declares.
func (s *stack) findDepartures(ctx context.Context, p *proposal) (again bool, _ error) {
	if len(s.command.siblings) == 1 {
		return false, nil
	}
	going, err := p.lookUpLeaving(ctx, func(*updates.Change) bool { return true })
	others := s.others()
	for _, each := range going {
		if err != nil || each.live.GetDeletionTimestamp() != nil {
			continue
		}
		heir, doubt := others.heirOf(ctx, each)
		if doubt != nil {
			p.refuse(each.change, updates.AddressChanged, fmt.Sprintf("is deleted, but the stack %s may declare it now, and cannot be asked: %s", heir, firstLine(doubt)),
				"Deploy that stack first, or pass "+allowance(updates.AddressChanged, each.address)+" to delete it.")
		} else if heir != "" {
			var wasThere bool
			if wasThere, err = s.forget(ctx, each.change); wasThere {
				again, s.departures = true, append(s.departures, &departure{each, heir})
			}
		}
	}
	return again, err
}

// findExisting looks for the objects that the plan would create in vain.
func (s *stack) findExisting(ctx context.Context, p *proposal) (again bool, _ error) {
	leaving := map[model.Key]bool{}
	for _, c := range p.Changes {
		if c.Before != nil && c.Action != updates.Keep && c.Action != updates.Update {
			leaving[c.Before.Key] = true
		}
	}
	existing, err := p.lookUpChanges(ctx, func(c *updates.Change) bool {
		return c.After != nil && !leaving[c.After.Key] && (c.Creates() && c.Resource.Effect != fields.Adopts || c.After.Kind == model.Namespace || c.After.Kind == model.Claim)
	})
	others := s.others()
	for _, each := range existing {
		switch c := each.change; {
		case err != nil:
		case each.live.GetDeletionTimestamp() != nil && c.After.Kind == model.Claim && !c.Creates():
			p.findings = append(p.findings, diag.Finding{
				Severity: diag.Warning, Rule: updates.DataLoss, Subject: c.Address,
				Message: c.After.String() + " has been deleted, which cannot be undone, and goes when its last pod does", Remedy: "Copy its data now.",
			})
		case each.live.GetDeletionTimestamp() != nil:
			again, err = true, s.awaitGone(ctx, each)
		case !c.Creates():
		default:
			if a := s.arrivalOf(ctx, p, each, others); a == nil {
				p.taken = append(p.taken, c)
			} else if err = s.openDraft(ctx); err == nil {
				s.place(p.Record(c, string(each.live.GetUID())))
				again, s.arrivals[c.Address] = true, a
			}
		}
	}
	return again, err
}

// arrivalOf returns nil, and adds a finding, if the stack may not take an object that exists.
func (s *stack) arrivalOf(ctx context.Context, p *proposal, found *sighting, others *others) *arrival {
	c, owner := found.change, ownerOf(found.live)
	if from := s.dissolvedOwnerOf(found); from != "" && s.arrivals[c.Address] == nil {
		return &arrival{sighting: found, action: diff.Moved, from: from}
	}
	if owner != "" && metav1.GetControllerOfNoCopy(found.live) == nil && !s.journal.has(found.server, found.ref) {
		switch holder, declares := others.holderOf(ctx, found); {
		case declares:
			owner = "the stack " + holder
		case holder != "":
			return &arrival{sighting: found, action: diff.Moved, from: "stack " + holder, giver: holder}
		}
		if live, err := found.server.Get(ctx, found.ref); err == nil { // A stack that runs beside this one may just have let go.
			found.live = live
		}
	}
	switch m := markOf(found.live); {
	case s.arrivals[c.Address] != nil: // The provider does not find what the cluster has.
	case m != nil && m.Stack == s.ID && m.From != "":
		return &arrival{sighting: found, action: diff.Moved, from: "stack " + m.From}
	case (m == nil || m.Stack == s.ID) && s.isOwn(ctx, p, found):
		return &arrival{sighting: found, action: diff.Imported}
	case s.command.Adopt && (owner == "" || s.command.app.Allows(updates.OwnedByAnother.Name, c.Address)):
		return &arrival{sighting: found, action: diff.Adopted}
	case s.command.Adopt:
		p.refuse(c, updates.OwnedByAnother.Name, "belongs to "+diag.Line(owner)+", so it is not adopted",
			"Take it out of one of the two. If that owner has given it up, pass "+allowance(updates.OwnedByAnother.Name, c.Address)+".")
		return nil
	}
	remedy := "Pass --adopt to take it over, after a look at how it differs. Or give this one another name."
	if owner != "" {
		remedy = "It belongs to " + diag.Line(owner) + ". Take it out of one of the two, or give this one another name."
	}
	p.findings = append(p.findings, updates.Taken(c, remedy))
	return nil
}

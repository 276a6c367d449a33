package deploy

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/cli/diff"
	"github.com/kubesynth/kubesynth/internal/cli/releases"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/k8s/model/synthesized"
	"github.com/kubesynth/kubesynth/internal/k8s/updates"
)

// An object keeps its uid on its way from a resource into a release, and back.

// A gift is an object that exists, and that a release is to have.
type gift struct {
	*sighting
	to *releases.Release
	// from is the address that has had it, or empty if it is adopted.
	from    string
	isGiven bool
}

// findGifts takes out of the state what the plan would delete and a release declares, and looks for what Helm would refuse as another's.
func (s *stack) findGifts(ctx context.Context, p *proposal, r *releases.Release) (again bool, _ error) {
	if !r.Changes() {
		return false, nil
	}
	going, err := p.lookUpLeaving(ctx, func(c *updates.Change) bool { return r.Rendered[c.Before.Key] != nil })
	for _, each := range going {
		if err != nil || each.server.Host != r.Server.Host {
			continue
		}
		var wasThere bool
		if wasThere, err = s.forget(ctx, each.change); wasThere {
			again, s.gifts[each.ref.Key()] = true, &gift{sighting: each, to: r, from: each.address}
		}
	}
	if again || err != nil {
		return again, err
	}
	if r.Current() == nil && s.movesInto(r) {
		r.Foresee(ctx, true)
	}
	existing, err := p.lookUp(ctx, sightingsOf(r, func(c *updates.Change) bool {
		return c.Action == updates.Create && r.Rendered[c.After.Key] != nil && !r.Rendered[c.After.Key].IsInstalledOnce()
	}))
	for _, each := range existing {
		owner, m := ownerOf(each.live), markOf(each.live)
		if other := releases.OwnerOf(each.live); other != "" {
			owner = "the release " + other
		}
		switch key := each.ref.Key(); {
		case s.gifts[key] != nil, releases.OwnerOf(each.live) == r.Namespace+"/"+r.Name:
		case m != nil && m.Stack == s.ID && m.From != "":
			s.gifts[key] = &gift{sighting: each, to: r, from: "stack " + m.From}
		case s.command.Adopt && (owner == "" || s.command.app.Allows(updates.OwnedByAnother.Name, r.Address)):
			s.gifts[key] = &gift{sighting: each, to: r}
		case owner != "":
			p.refuseRelease(r, updates.OwnedByAnother.Name, fmt.Sprintf("has %s, which belongs to %s", key, diag.Line(owner)),
				"Take it out of one of the two. If that owner has given it up, pass --adopt "+allowance(updates.OwnedByAnother.Name, r.Address)+".")
		default:
			p.refuseRelease(r, updates.AlreadyExists, fmt.Sprintf("has %s, which is in the cluster already", key), "Pass --adopt to take it over.")
		}
	}
	return false, err
}

// movesInto reports whether a release takes over what has been running under Terraform.
func (s *stack) movesInto(r *releases.Release) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(s.gifts)), func(g *gift) bool {
		return g.to.Address == r.Address && g.from != "" && g.ref.Key().Kind != model.Definition && g.ref.Key().Kind != model.Namespace
	})
}

// give hands the gifts to their releases. It comes before the state lets go of them, so that a kill leaves none without an owner.
func (s *stack) give(ctx context.Context, p *proposal) error {
	for _, r := range p.Installs {
		var its []*gift
		for _, g := range s.gifts {
			if g.to.Address == r.Address && !g.isGiven {
				its = append(its, g)
			}
		}
		err := forEach(its, func(g *gift) error {
			g.isGiven = true
			_ = s.command.mark(ctx, g.sighting, mark{}, nil) // A deploy does without it.
			switch rendered := r.Rendered[g.ref.Key()]; {
			case rendered == nil || rendered.IsInstalledOnce():
			case len(rendered.Hook()) == 0:
				return r.Give(ctx, g.ref)
			case rendered.Hook().Has("pre-upgrade", "post-upgrade") && !isDeletedByHelm(rendered.Manifest):
				return r.Server.Delete(ctx, g.ref, g.live.GetUID())
			}
			return nil
		})
		if err == nil && its != nil && r.Current() == nil && s.movesInto(r) {
			err = r.Begin(ctx)
		}
		if err != nil {
			return fmt.Errorf("cannot hand the objects over to %s: %s", r, diag.Line(p.said(err)))
		}
	}
	return nil
}

func isDeletedByHelm(hook body) bool {
	policy, _ := synthesized.Dig(hook, "metadata", "annotations", "helm.sh/hook-delete-policy").(string)
	return policy == "" || strings.Contains(policy, "before-hook-creation")
}

// A dissolution is a release that leaves the state and is not uninstalled, since resources or another stack have its objects now.
type dissolution struct {
	*releases.Release
	// heir is that stack, or empty.
	heir string
	// rest is deleted once the others have been taken over.
	rest []*sighting
}

// findTakers keeps the plan from uninstalling a release whose objects are declared elsewhere now.
func (s *stack) findTakers(ctx context.Context, p *proposal, r *releases.Release) (again bool, _ error) {
	objects, err := p.lookUp(ctx, sightingsOf(r, func(c *updates.Change) bool { return r.Action == updates.Delete && c.Action == updates.Delete }))
	d, isTaken, others := &dissolution{Release: r}, false, s.others()
	for _, each := range objects {
		if slices.ContainsFunc(p.Changes, func(c *updates.Change) bool { return c.Creates() && c.After.Key == each.ref.Key() }) {
			isTaken = true
		} else if heir, _ := others.heirOf(ctx, each); heir != "" {
			d.heir = heir
		} else if !each.change.HoldsData() {
			d.rest = append(d.rest, each)
		}
	}
	if err != nil || !isTaken && d.heir == "" {
		return false, err
	}
	if d.rest = append(d.rest, recordsOf(r)...); d.heir != "" { // A release there goes on from these.
		d.rest = nil
	}
	if err = s.openDraft(ctx); err != nil || s.draft.Take(r.Slot) == nil {
		return false, err
	}
	s.unguard(r.Address)
	s.dissolutions = append(s.dissolutions, d)
	return true, nil
}

// dissolvedOwnerOf returns the address of the release that has had an object until this deploy, or "". Helm does not list the definitions that it has made.
func (s *stack) dissolvedOwnerOf(found *sighting) string {
	for _, d := range s.dissolutions {
		if key := found.ref.Key(); d.Server.Host == found.server.Host && (d.Had[key] || key.Kind == model.Definition && ownerOf(found.live) == "") {
			return d.Address
		}
	}
	return ""
}

// withGifts returns a diff with what comes into releases, and out of them.
func (s *stack) withGifts(entries []diff.Entry) []diff.Entry {
	for _, key := range slices.SortedFunc(maps.Keys(s.gifts), func(a, b model.Key) int { return strings.Compare(a.String(), b.String()) }) {
		g := s.gifts[key]
		if g.isGiven {
			continue
		}
		entry := diff.Entry{Object: key.String(), Address: strings.TrimPrefix(g.from+" -> "+g.to.Address, " -> "), Resource: g.to.Address, Action: diff.Moved}
		if g.from == "" {
			entry.Action = diff.Adopted
		}
		entries = append(slices.DeleteFunc(entries, func(e diff.Entry) bool { return e.Object == entry.Object && e.Action == diff.Created }), entry)
	}
	for _, d := range s.dissolutions {
		entry := diff.Entry{Object: d.Address, Resource: d.Address, Action: diff.Forgotten}
		if d.heir != "" {
			entry.Action, entry.Address = diff.Moved, d.Address+" -> stack "+d.heir
		}
		for _, each := range d.rest {
			if each.change != nil {
				entries = append(entries, diff.Entry{Object: each.ref.Key().String(), Address: d.Address, Resource: d.Address, Action: diff.Deleted})
			}
		}
		entries = append(entries, entry)
	}
	for i, entry := range entries {
		if why := s.outdated[entry.Object]; why != "" {
			entries[i].Drift = append(entries[i].Drift, "! "+why)
		}
	}
	return entries
}

package deploy

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/cli/check"
	"github.com/kubesynth/kubesynth/internal/cli/cluster"
	"github.com/kubesynth/kubesynth/internal/cli/diff"
	"github.com/kubesynth/kubesynth/internal/cli/direct"
	"github.com/kubesynth/kubesynth/internal/k8s/merge"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/k8s/updates"
	"github.com/kubesynth/kubesynth/internal/terraform/state"
)

// A write is an update that the deploy makes through the API.
type write struct {
	*sighting
	*direct.Edit
	// refusal is the server's answer to a dry run, if that is a no.
	refusal error
	// isNeeded is false if the provider's own update will do.
	isNeeded bool
	// record is what the state is to have afterwards, or nil.
	record *state.Record
	// selected are the workloads that a Service is to lead to, and waits for.
	selected []*model.Object
}

// findWrites asks the cluster about each object that stays. It finds what the deploy must write itself, what it
// must keep the provider from, and what can only be made anew.
func (s *stack) findWrites(ctx context.Context, p *proposal) (again bool, _ error) {
	found, err := p.lookUpChanges(ctx, func(c *updates.Change) bool {
		_, isHeld := s.edits.held[c.Slot.Block()]
		return c.KeepsName() && !c.IsRequested() && !isHeld && !s.edits.keepWaits && c.After.Kind.Name != "CertificateSigningRequest"
	})
	if err != nil {
		return false, err
	}
	tried := s.editsOf(p, found)
	if err := forEach(tried, func(w *write) error { return s.try(ctx, p, w) }); err != nil {
		return false, check.NoCluster(p.Mask().Replace(err.Error()))
	}
	byBlock := map[string][]*write{}
	for _, w := range tried {
		if w.refusal == nil {
			s.routeLast(p, w)
			byBlock[w.change.Slot.Block()] = append(byBlock[w.change.Slot.Block()], w)
		} else if s.weigh(ctx, p, w) {
			again = true
		}
	}
	for _, block := range slices.Sorted(maps.Keys(byBlock)) {
		// A hold is for a whole block, so all its instances go one way.
		if slices.ContainsFunc(byBlock[block], func(w *write) bool { return w.isNeeded }) && s.takeOver(p, byBlock[block]) {
			again = true
		}
	}
	return again, nil
}

// isNewHere reports whether the state's record of an object was not made by the object's own applies.
func (s *stack) isNewHere(c *updates.Change) bool {
	return s.arrivals[c.Address] != nil && !s.arrivals[c.Address].keepsRecord
}

// editsOf returns an edit for each object about which there is something to ask.
func (s *stack) editsOf(p *proposal, found []*sighting) (writes []*write) {
	changing := s.changingBlocks(p)
	for _, c := range p.Changes {
		if c.Action == updates.Create && (c.After.Kind == model.ConfigMap || c.After.Kind == model.Secret) {
			s.newData[blockOf(c.Address)] = true
		}
	}
	// What workloads read comes first, since its new data decides whether they restart.
	slices.SortStableFunc(found, func(a, b *sighting) int {
		return cmp.Compare(len(a.change.After.Containers()), len(b.change.After.Containers()))
	})
	for _, each := range found {
		c := each.change
		if c.Imported && s.arrivals[c.Address] == nil {
			s.arrivals[c.Address] = &arrival{sighting: each}
		}
		if s.isNewHere(c) || s.hasRefreshedManifests && c.IsManifest() { // What the provider has read differs from a record that no apply has made.
			c.Applied = nil
		}
		follows := func(blocks map[string]bool) bool {
			return len(blocks) > 0 && overlap(s.configuration.upstreamOf(c.Address), blocks)
		}
		e := direct.New(p.Plan.Plan, c, each.server, each.live, direct.Options{Arrives: s.isNewHere(c), DataChanges: c.Action != updates.Keep && follows(s.newData)})
		switch {
		case e == nil, each.live.GetDeletionTimestamp() != nil, c.Action == updates.Keep && !s.isNewHere(c) && !e.IsHidden():
		case e.Open && (!follows(changing) || c.Action == updates.Replace && updates.IsHarmlessToReplace(c.After.Kind)): // Only the apply will tell.
		case e.MissesRevision() && !s.isNewHere(c):
			p.refuse(c, updates.UpdateIgnored, "has other values than the cluster, but the same revision, so they would not be written and no pod would restart", "Raise the revision.")
		default:
			if writes = append(writes, &write{sighting: each, Edit: e}); e.RewritesData() {
				s.newData[blockOf(c.Address)] = true
			}
		}
	}
	return writes
}

func overlap(a, b map[string]bool) bool {
	for key := range a {
		if b[key] {
			return true
		}
	}
	return false
}

// try returns an error only if the server gives no answer.
func (s *stack) try(ctx context.Context, p *proposal, w *write) error {
	if w.refusal = w.Try(ctx); w.refusal != nil && !cluster.IsAnswer(w.refusal) {
		return w.refusal
	}
	if w.refusal == nil {
		w.isNeeded = s.isNewHere(w.change) || w.OutdoesProvider(ctx, p.Plan.Plan)
	}
	return nil
}

// takeOver settles the instances of one block, and reports whether it has put a hold on that.
func (s *stack) takeOver(p *proposal, instances []*write) (isHeld bool) {
	var pending, contested []*write
	for _, w := range instances {
		c := w.change
		if a := s.arrivals[c.Address]; a != nil && w.IsDone() {
			a.done = w.Edit
		}
		switch {
		case w.Contested != nil && !s.command.app.Allows(updates.ErasesOthers.Name, c.Address):
			p.refuseErasure(c, w.Contested[0])
		case c.Slot.Module != "" && c.Action != updates.Keep && !c.IsManifest() && w.AtRisk() != nil: // A module's block takes no hold.
			p.refuseErasure(c, *w.AtRisk())
		case w.NeedsRecord(p.Plan.Plan) && s.written[c.Address] == 0, !w.IsDone() && (w.Matters() || c.Action != updates.Keep || s.isNewHere(c)):
			pending = append(pending, w)
		case w.Fights(p.Plan.Plan) && c.Slot.Module == "":
			contested = append(contested, w)
		}
	}
	if pending == nil && contested != nil {
		s.hold(p, contested[0].change)
		return true
	}
	for _, w := range slices.Concat(pending, contested) {
		c := w.change
		if w.record = p.Record(c, string(w.live.GetUID())); c.LacksSchema() {
			object(w.record.Instance["attributes"])["manifest"] = state.Dynamic(w.Next())
		}
		if from, _ := c.Terraform.Before.Get("manifest").Lookup("apiVersion").Text(); from != "" && from != w.ref.APIVersion {
			s.arrivals[c.Address] = cmp.Or(s.arrivals[c.Address], &arrival{sighting: w.sighting, action: diff.Moved, keepsRecord: true})
			p.notes = append(p.notes, note{c, "its apiVersion was " + from})
		}
		for _, text := range w.Notes() {
			p.notes = append(p.notes, note{c, text})
		}
		before, after := w.Sides()
		p.Override(c, before, after)
	}
	p.writes = append(p.writes, pending...)
	return false
}

func (p *proposal) refuseErasure(c *updates.Change, v merge.Value) {
	p.refuse(c, updates.ErasesOthers.Name, fmt.Sprintf("has a value in %s that %s has written, and the update would erase it", strings.Join(v.Names, "."), cmp.Or(v.Writer, "the cluster")),
		fmt.Sprintf("Write it in the program too, or keep the field as it is with Lifecycle: &cdktf.TerraformResourceLifecycle{IgnoreChanges: []string{%q}}. ", c.Resource.Root().ConfigPath(v.Names))+
			"Pass "+allowance(updates.ErasesOthers.Name, c.Address)+" if it may go.")
}

// hold keeps the provider from a change's block.
func (s *stack) hold(p *proposal, c *updates.Change) {
	h := hold{ignored: "all"}
	if c.LacksSchema() {
		h = hold{ignored: []string{"manifest"}}
	} else if c.IsManifest() {
		h = hold{computed: []string{"metadata.annotations", "metadata.finalizers", "metadata.labels", "metadata.ownerReferences"}}
		names, _ := c.Before.Body.Keys()
		h.computed = append(h.computed, slices.DeleteFunc(names, func(name string) bool { return name == "apiVersion" || name == "kind" || name == "metadata" })...)
	}
	s.edits.held[c.Slot.Block()] = h
	for _, other := range p.Changes { // The hold would hide these.
		if other.Slot.Block() == c.Slot.Block() && other.Action == updates.Replace && (p.judged[other.Address] || !other.KeepsName()) {
			s.edits.replace[other.Address] = ""
		}
	}
}

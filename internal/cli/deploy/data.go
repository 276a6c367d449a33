package deploy

import (
	"cmp"
	"context"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/cli/check"
	"github.com/kubesynth/kubesynth/internal/cli/cluster"
	"github.com/kubesynth/kubesynth/internal/cli/diff"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/guard"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/k8s/updates"
)

// claimsIn returns those of a namespace, and false if the user may not list them.
func claimsIn(ctx context.Context, server *cluster.Cluster, namespace string) (claims []*sighting, isKnown bool) {
	all := cluster.Ref{APIVersion: "v1", Kind: model.Claim.Name, Namespace: namespace}
	_, err := server.Each(ctx, all, func(live *unstructured.Unstructured) {
		claim := &sighting{server: server, ref: all, live: live}
		claim.ref.Name, claims = live.GetName(), append(claims, claim)
	})
	return claims, err == nil
}

// claimsOf returns the claims that an object is, has or has made. It does not know those of other kinds.
func claimsOf(ctx context.Context, p *check.Plan, c *updates.Change) (claims []*sighting, isKnown bool) {
	o := c.Before
	server, err := p.Clusters.Of(c.Provider)
	if err != nil || o == nil || o.Kind != model.Namespace && o.Kind != model.Claim && o.Kind != model.StatefulSet {
		return nil, false
	}
	claims, isKnown = claimsIn(ctx, server, string(cmp.Or(o.Namespace, o.Name)))
	return slices.DeleteFunc(claims, func(claim *sighting) bool {
		for template := range o.Get("spec.volumeClaimTemplates").Items() {
			if model.IsClaimOf(claim.ref.Name, template.Get("metadata.name").Text(), string(o.Name)) {
				return false
			}
		}
		return o.Kind != model.Namespace && claim.ref.Key() != o.Key
	}), isKnown
}

func hasVolume(claim *sighting) bool {
	live := typed[corev1.PersistentVolumeClaim](claim.live)
	return live.Status.Phase != corev1.ClaimPending || live.Spec.VolumeName != ""
}

// holdsNothing reports whether the object at an address was made by a deploy that failed, and no data would go with
// it. The mended program, or the earlier one, may then delete or replace it without a further word.
func (s *stack) holdsNothing(ctx context.Context, p *check.Plan, address string) bool {
	c := changeAt(p, address)
	if c == nil || c.Before == nil {
		return false
	}
	if server, err := p.Clusters.Of(c.Provider); err != nil || !s.journal.has(server, cluster.RefOf(c.Before)) {
		return false
	}
	claims, isKnown := claimsOf(ctx, p, c)
	leavesItsClaims := c.Before.Kind == model.StatefulSet && c.Action == updates.Delete && !c.LosesData()
	return leavesItsClaims || isKnown && !slices.ContainsFunc(claims, hasVolume)
}

// liftGuards lifts those that have stopped a plan in vain: their object holds nothing, moves, or can change in place.
// It reports whether that takes another plan.
func (s *stack) liftGuards(ctx context.Context, p *proposal, stopped *check.Stopped) (again bool, err error) {
	if p.Plan = stopped.Plan; p.Plan == nil || p.connect(ctx) != nil {
		return false, nil //nolint:nilerr // The guards' own message stands.
	}
	if again, err = s.match(ctx, p); again || err != nil {
		return again, err
	}
	for _, finding := range stopped.Report.Findings {
		if !slices.Contains(s.edits.lifted, finding.Subject) && s.holdsNothing(ctx, p.Plan, finding.Subject) {
			again, s.edits.lifted = true, append(s.edits.lifted, finding.Subject)
		}
	}
	if again || s.edits.destroy {
		return again, nil
	}
	if again, err = s.findWrites(ctx, p); again || err != nil {
		return again, err
	}
	for _, w := range p.writes {
		if slices.ContainsFunc(stopped.Report.Findings, func(f diag.Finding) bool { return f.Subject == strings.TrimSuffix(w.address, "[0]") }) {
			if err := s.openDraft(ctx); err != nil {
				return false, err
			}
			again = s.unguard(w.address) || again
		}
	}
	for _, own := range p.findings { // It says more than a guard can.
		if at := slices.IndexFunc(stopped.Report.Findings, func(f diag.Finding) bool { return f.Subject == own.Subject }); at >= 0 && own.Rule == updates.UpdateRefused {
			stopped.Report.Findings[at] = own
		}
	}
	return again, nil
}

// withoutEmptyLosses takes out of a report what it says of data that is not there.
func (s *stack) withoutEmptyLosses(ctx context.Context, p *proposal, report *check.Report) {
	for i, entry := range report.Changes {
		if entry.LosesData && s.holdsNothing(ctx, p.Plan, entry.Resource) {
			report.Changes[i].LosesData = false
			report.Findings = slices.DeleteFunc(report.Findings, func(f diag.Finding) bool { return f.Rule == updates.DataLoss && f.Subject == entry.Resource })
		}
	}
}

// findNewTemplates has a StatefulSet made anew whose claims never got a volume, and are now to be others. Kubernetes changes neither.
func (s *stack) findNewTemplates(ctx context.Context, p *proposal) (again bool, _ error) {
	sets, err := p.lookUpChanges(ctx, func(c *updates.Change) bool {
		return c.Before != nil && c.After != nil && c.After.Kind == model.StatefulSet && c.Before.Key == c.After.Key &&
			slices.ContainsFunc(updates.Compare(c.Before.Body, c.After.Body), func(d updates.Difference) bool { return d.Path.HasPrefix(tree.Path{"spec", "volumeClaimTemplates"}) })
	})
	for _, set := range sets {
		c := set.change
		if c.Action != updates.Replace {
			if s.holdsNothing(ctx, p.Plan, c.Address) {
				again, s.edits.replace[c.Address] = true, ""
			}
			continue
		}
		claims, _ := claimsOf(ctx, p.Plan, c)
		if claims = slices.DeleteFunc(claims, hasVolume); len(claims) > 0 {
			p.makingWay = slices.Concat(p.makingWay, []*sighting{set}, claims) // Its controller would make them again.
		}
		for _, claim := range claims {
			p.notes = append(p.notes, note{c, "its claim " + claim.ref.Name + " has no volume, and is made anew"})
		}
	}
	return again, err
}

// lossAt says what data goes with an entry of a destroy, or "". A namespace that no guard holds counts only if it has claims.
func (s *stack) lossAt(ctx context.Context, p *proposal, entry diff.Entry) string {
	isGuarded := slices.Contains(guard.Holders(s.configuration.blocks), updates.WithoutKeys(entry.Resource))
	switch c := changeAt(p.Plan, entry.Resource); {
	case entry.Action != diff.Deleted || !entry.LosesData && !isGuarded || s.holdsNothing(ctx, p.Plan, entry.Resource):
	case c != nil && c.Before.Kind == model.Namespace:
		claims, isKnown := claimsOf(ctx, p.Plan, c)
		if claims != nil || isGuarded || !isKnown {
			return updates.Loss(&p.Plan.Plan.Plan, c.Address)
		}
	case c == nil && entry.LosesData:
		return entry.Object + " is deleted with its release"
	case p.releaseAt(entry.Resource) != nil:
	case entry.LosesData:
		return updates.Loss(&p.Plan.Plan.Plan, c.Address)
	case c == nil || c.Before.Kind != model.StatefulSet: // Its claims stay.
		return entry.Object + " is deleted, and is marked as holding data"
	}
	return ""
}

package deploy

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/base/shell"
	"github.com/kubesynth/kubesynth/internal/cli/check"
	"github.com/kubesynth/kubesynth/internal/cli/cluster"
	"github.com/kubesynth/kubesynth/internal/cli/releases"
	"github.com/kubesynth/kubesynth/internal/cli/rollout"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/k8s/model/release"
	"github.com/kubesynth/kubesynth/internal/k8s/model/synthesized"
	"github.com/kubesynth/kubesynth/internal/k8s/updates"
	"github.com/kubesynth/kubesynth/internal/terraform/state"
)

// makeUpFor takes an error by which a release keeps Terraform from a plan, and reports whether the next plan gets past that.
func (s *stack) makeUpFor(ctx context.Context, err error) bool {
	if lost, is := errors.AsType[*check.LostProviderError](err); is && !slices.Contains(s.edits.helmAliases, lost.Alias) {
		s.edits.helmAliases = append(s.edits.helmAliases, lost.Alias)
		return true
	}
	awaited, is := errors.AsType[*check.AwaitedReleaseError](err)
	if !is || s.edits.destroy || s.appliedEarly[awaited.Address] || slices.Contains(s.edits.only, awaited.Address) {
		return false
	}
	// A plan for a target passes the guards. A kind that was there and is missing is a sign of another cluster.
	known, failure := pullState(ctx, s.Stack)
	if failure != nil || slices.ContainsFunc(known.Records, func(r *state.Record) bool {
		ref, _, _ := refOf(r)
		return ref.Key().Kind == awaited.Kind
	}) {
		return false
	}
	s.edits.only = append(s.edits.only, awaited.Address)
	return true
}

// addReleaseBlocks gives a stand-in the providers of releases that have left, and the imports of those that exist.
func addReleaseBlocks(blocks body, e edits) {
	var providers []body
	for _, block := range synthesized.List(synthesized.Dig(blocks, "provider", "kubernetes")) {
		providers = append(providers, object(block))
	}
	for _, alias := range e.helmAliases {
		address, _ := release.KubernetesProvider(alias)
		if connection := release.Connection(providers, address); connection != nil {
			put(blocks, append(synthesized.List(synthesized.Dig(blocks, "provider", "helm")), body{"alias": alias, "kubernetes": connection}), "provider", "helm")
		}
	}
	for _, each := range e.imports {
		blocks["import"] = append(synthesized.List(blocks["import"]), body{"to": each.Address, "id": each.Namespace + "/" + each.Name})
	}
}

func (p *proposal) refuseRelease(r *releases.Release, rule, message, remedy string) {
	p.findings = append(p.findings, diag.Finding{Severity: diag.Error, Rule: rule, Subject: r.Address, Message: r.String() + " " + message, Remedy: remedy})
}

// matchReleases compares each with what Helm has stored, and follows objects into it and out of it.
func (s *stack) matchReleases(ctx context.Context, p *proposal) (again bool, _ error) {
	for _, r := range p.Installs {
		if r.Server == nil {
			continue
		}
		steps := []func(context.Context, *proposal, *releases.Release) (bool, error){s.findTakers}
		if r.After != nil {
			steps = []func(context.Context, *proposal, *releases.Release) (bool, error){s.findHistory, s.findGifts}
		}
		for _, step := range steps {
			more, err := step(ctx, p, r)
			if again = again || more; err != nil {
				return false, err
			}
		}
	}
	return again, nil
}

func (s *stack) findHistory(ctx context.Context, p *proposal, r *releases.Release) (again bool, _ error) {
	switch latest := r.Latest(); {
	case latest.IsPending() && !s.wasCutOff:
		step := shell.Join("helm", "rollback", r.Name, "--namespace="+r.Namespace)
		if !r.HasRun() {
			step = shell.Join("helm", "uninstall", r.Name, "--namespace="+r.Namespace)
		}
		p.refuseRelease(r, updates.ReleaseFails.Name, "is "+latest.Info.Status+", so another run of Helm is at work on it", "Wait for that. If it was cut off, run: "+step)
	case r.Action == updates.Create && r.HasOnlyFailed():
		return false, s.startOver(ctx, p, r)
	case r.Action == updates.Create && r.Current() != nil && r.Current().Info.Description != releases.Moved:
		if !s.command.Adopt && (!s.wasCutOff || r.Current().Info.Description != release.Description) {
			p.refuseRelease(r, updates.AlreadyExists, "is in the cluster, but not in this stack's state", "Pass --adopt to take it over, after a look at how it differs. Or give this one another name.")
		} else if again = !slices.ContainsFunc(s.edits.imports, func(other *releases.Release) bool { return other.Address == r.Address }); again {
			s.edits.imports = append(s.edits.imports, r)
		}
	case r.Action == updates.Keep && s.outdated[r.Address] == "":
		if why := whyOutdated(ctx, r); why != "" {
			return true, s.haveUpgraded(ctx, r, why)
		}
	}
	return again, nil
}

// startOver has a release whose install failed installed anew. As an upgrade, the retry would run other hooks than those that have yet to succeed.
func (s *stack) startOver(ctx context.Context, p *proposal, r *releases.Release) error {
	left, err := p.lookUp(ctx, sightingsOf(r, func(c *updates.Change) bool { return c.Action == updates.Delete && !c.HoldsData() }))
	p.makingWay = slices.Concat(p.makingWay, left, recordsOf(r))
	s.outdated[r.Address] = "its install has failed, and starts over"
	for _, each := range left {
		s.outdated[r.Address] += "; " + each.ref.Key().String() + " is deleted"
	}
	r.History = nil
	r.Foresee(ctx, false)
	return err
}

// sightingsOf returns some of a release's objects, to be looked up.
func sightingsOf(r *releases.Release, wants func(*updates.Change) bool) (wanted []*sighting) {
	for _, c := range r.Objects.Changes {
		if c.Object().Known() && wants(c) {
			wanted = append(wanted, &sighting{address: r.Address, provider: r.Provider, ref: cluster.RefOf(c.Object()), change: c})
		}
	}
	return wanted
}

// recordsOf returns the Secrets in which Helm keeps a release.
func recordsOf(r *releases.Release) (records []*sighting) {
	for _, revision := range r.History {
		records = append(records, &sighting{server: r.Server, ref: cluster.RefTo(revision.Secret), live: revision.Secret})
	}
	return records
}

// whyOutdated says what the provider does not see of a release that it would leave as it is, or "".
func whyOutdated(ctx context.Context, r *releases.Release) string {
	if wanted, _ := r.After.Lookup("description").Text(); r.Latest() != nil && wanted != "" && r.Latest().Info.Description != wanted {
		return "someone has upgraded it or rolled it back"
	}
	if missing := forEach(r.Objects.Changes, func(c *updates.Change) error {
		if _, err := r.Server.Get(ctx, cluster.RefOf(c.Before)); apierrors.IsNotFound(err) && c.Before.Kind != model.Job && c.Before.Kind != model.Pod {
			return errors.New(c.Before.String() + " is missing from the cluster")
		}
		return nil
	}); missing != nil {
		return missing.Error()
	}
	return ""
}

// haveUpgraded makes the release's record differ from the program.
func (s *stack) haveUpgraded(ctx context.Context, r *releases.Release, why string) error {
	s.outdated[r.Address] = why
	if err := s.openDraft(ctx); err != nil {
		return err
	}
	for _, record := range s.draft.Records {
		if record.Slot == r.Slot {
			object(record.Instance["attributes"])["chart"] = release.Folder + "outdated.tgz"
		}
	}
	return nil
}

// mendReleases lets Helm go on with each that a deploy has cut off.
func (s *stack) mendReleases(ctx context.Context, p *proposal, isCutOff func(*releases.Release) bool) error {
	for _, r := range p.Installs {
		if r.Server != nil && isCutOff(r) {
			if err := r.FailPending(ctx); err != nil {
				return fmt.Errorf("cannot record that %s was cut off: %w", r, err)
			}
		}
	}
	return nil
}

// installed returns the workloads of the releases that Helm waits for, and the hooks that will run.
func (s *stack) installed(ctx context.Context, p *proposal, applies bool) (workloads []rollout.Workload) {
	for _, r := range p.Installs {
		if r.Server == nil || r.After == nil || p.watches != nil && !p.watches(&updates.Change{Address: r.Address}) {
			continue
		}
		seconds, _ := r.After.Lookup("timeout").Number()
		watch := func(c *updates.Change, isHook bool) {
			w := rollout.Workload{
				Address: c.Address, Object: c.After, Cluster: r.Server, Changes: applies && r.Changes(),
				Timeout: s.timeoutOr(max(defaultTimeout, time.Duration(seconds)*time.Second)), Install: &rollout.Install{IsHook: isHook},
			}
			if live, err := r.Server.Get(ctx, cluster.RefOf(c.After)); err == nil {
				w.Install.UID, w.Install.Generation = live.GetUID(), live.GetGeneration()
			}
			workloads = append(workloads, w)
		}
		for _, c := range r.Objects.Changes {
			if r.Waits() && c.After != nil && servesTraffic(c.After) && c.After.Known() {
				watch(c, false)
			}
		}
		for _, c := range r.Hooks.Changes {
			if applies && (c.After.Kind == model.Job || c.After.Kind == model.Pod) && c.After.Known() {
				watch(c, true)
			}
		}
	}
	return workloads
}

func (p *proposal) releaseAt(address string) *releases.Release {
	for _, r := range p.Installs {
		if r.Address == address && r.Server != nil {
			return r
		}
	}
	return nil
}

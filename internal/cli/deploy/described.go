package deploy

import (
	"maps"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/base/shell"
	"github.com/kubesynth/kubesynth/internal/cli/diff"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/k8s/updates"
)

// described returns a plan's diff with what the deploy does beside it.
func (s *stack) described(p *proposal, entries []diff.Entry) []diff.Entry {
	entryOf := func(c *updates.Change, action diff.Action) *diff.Entry {
		at := slices.IndexFunc(entries, func(entry diff.Entry) bool { return entry.Resource == c.Address })
		if at < 0 {
			at, entries = len(entries), append(entries, diff.Entry{Object: c.Object().String(), Address: c.Address, Resource: c.Address, Action: action})
		}
		return &entries[at]
	}
	for _, c := range p.Changes {
		if a := s.arrivals[c.Address]; a != nil && !a.isRecorded && a.action != "" {
			entry := entryOf(c, "")
			if entry.Arrival, entry.Address = a.action, strings.TrimPrefix(a.from+" -> "+c.Address, " -> "); entry.Action == diff.Changed {
				entry.Action = ""
			}
			if a.action == diff.Adopted { // Nobody has drifted from a program that was not there.
				entry.Edits, entry.Drift = append(entry.Edits, entry.Drift...), nil
			}
		}
		if why := s.edits.replace[c.Address]; why != "" && c.Action == updates.Replace {
			entry := entryOf(c, "")
			entry.Edits = append(entry.Edits, "! "+why)
		}
	}
	for _, w := range p.writes {
		if w.Matters() || !w.IsDone() {
			if entry := entryOf(w.change, diff.Changed); entry.Arrival == "" && entry.Edits == nil && entry.Drift == nil {
				entry.Edits = []string{"! it gets the same values in the provider's spelling, and no pod restarts"}
			}
		}
	}
	for _, n := range p.notes {
		entry := entryOf(n.Change, diff.Restarts)
		entry.Edits = append(entry.Edits, "! "+n.text)
	}
	for i, entry := range entries {
		if entry.Action == diff.Deleted && slices.ContainsFunc(p.strays, func(stray *sighting) bool { return stray.address == entry.Resource }) {
			entries[i].Edits = []string{"! an apply that was cut off has left it outside the state"}
		}
	}
	for _, d := range s.departures {
		entries = append(entries, diff.Entry{Object: d.change.Before.String(), Address: d.address + " -> stack " + d.heir, Resource: d.address, Action: diff.Moved})
	}
	for _, c := range s.builtIns {
		entries = append(entries, diff.Entry{Object: c.Before.String(), Address: c.Address, Resource: c.Address, Action: diff.Forgotten, Edits: []string{"! the control plane maintains it"}})
	}
	entries = s.withGifts(entries)
	slices.SortStableFunc(entries, diff.InOrder)
	return entries
}

// isOutdone reports whether a finding of check's says worse what the server has said.
func (s *stack) isOutdone(p *proposal, f diag.Finding) bool {
	if c := changeAt(p.Plan, f.Subject); f.Rule == updates.ValueStays && !s.edits.keepWaits && c != nil && c.After.Kind == model.Secret {
		return true // Its data would have become a write, were it not another's.
	}
	_, isReplaced := s.edits.replace[f.Subject]
	return (isReplaced || p.judged[f.Subject]) && updates.IsAboutProvider(f.Rule) && !slices.ContainsFunc(p.findings, func(own diag.Finding) bool { return own.Message == f.Message })
}

// refuse adds an error. Its message continues a sentence that starts with the object.
func (p *proposal) refuse(c *updates.Change, rule, message, remedy string) {
	p.findings = append(p.findings, diag.Finding{Severity: diag.Error, Rule: rule, Subject: c.Address, Message: c.Object().String() + " " + message, Remedy: remedy})
}

func allowance(rule, address string) string { return shell.Join("--allow", rule+":"+address) }

func firstLine(err error) string {
	line, _, _ := strings.Cut(strings.Replace(err.Error(), ":\n", ": ", 1), "\n")
	return line
}

// aboutReleases has a notice for each release of Helm's from which the stack adopts an object.
func (s *stack) aboutReleases() string {
	notices := map[string]bool{}
	for _, a := range s.arrivals {
		annotations := a.live.GetAnnotations()
		if release := annotations["meta.helm.sh/release-name"]; release != "" && a.action == diff.Adopted && !a.isRecorded {
			command := shell.Join("kubectl", "delete", "secret", "--namespace="+annotations["meta.helm.sh/release-namespace"], "--selector=owner=helm,name="+release)
			notices["\nnotice: \"helm uninstall\" would still delete what is adopted. To have Helm forget its release, run afterwards:\n  "+diag.Line(command)+"\n"] = true
		}
	}
	return strings.Join(slices.Sorted(maps.Keys(notices)), "")
}

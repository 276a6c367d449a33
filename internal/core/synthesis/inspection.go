package synthesis

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/inspect"
	"github.com/kubesynth/kubesynth/internal/core/tree"
)

// Begin forgets the stacks of the last synth.
func (a *App) Begin() { a.stacks = nil }

// Inspect runs the rules on some stacks, and returns their errors and then their warnings.
// The rules between objects also see the stacks that were inspected before.
func (a *App) Inspect(stacks ...*Stack) []diag.Finding {
	if len(stacks) == 0 {
		return nil
	}
	for _, s := range stacks {
		s.findings, s.graph.Block, s.Literals = a.idleSettings(s.Path), s.block, map[string]any{}
		for token, value := range s.Locals {
			tree.Refer(token, local{value})
		}
		for _, m := range s.Members {
			m.Describe(m)
			m.resource, m.parts = s.resourceOf(m), nil
			for _, part := range m.Parts {
				m.parts = append(m.parts, part.Of(m.resource, s.settingsOf(part.Provider)))
			}
		}
		a.stacks = append(slices.DeleteFunc(a.stacks, func(old *Stack) bool { return old.Path == s.Path }), s)
	}
	var resources []*inspect.Resource
	for _, s := range a.stacks {
		for _, m := range s.Members {
			resources = append(resources, m.resources()...)
		}
	}
	facts := inspect.Registered.Facts(resources)
	for _, s := range stacks {
		for _, m := range s.Members {
			if m.facts = facts[m.resource]; m.facts != nil {
				m.config, m.referents = nil, nil
			}
			s.findings = append(s.findings, a.judge(s, m)...)
		}
	}

	var errs, warnings []diag.Finding
	byStack := a.byStack(inspect.Run(resources, a.settings))
	for _, s := range stacks {
		s.add(byStack[s])
		errs = append(errs, diag.Only(diag.Error, s.findings)...)
		warnings = append(warnings, s.Warnings()...)
	}
	return slices.Concat(errs, mergeRepeats(warnings))
}

// judge returns the findings about a member's config, and then those about its construct.
func (a *App) judge(s *Stack, m *Member) []diag.Finding {
	findings := m.resource.Judge(a.settings)
	others := slices.Concat(s.twinProvider(m), s.addressClashes(m), m.Misuses(), m.gaps)
	if findings != nil {
		findings = slices.Concat(a.settings.Apply(m.Path, m.MissingConfig()...), findings)
	}
	for _, finding := range others {
		m.resource.Faulty = m.resource.Faulty || finding.Severity == diag.Error && !a.settings.Disables(m.Path, finding.Rule)
	}
	findings = slices.Concat(findings, a.settings.Apply(m.Path, others...))
	for i := range findings {
		findings[i].Subject = m.Path
	}
	return findings
}

// byStack gives each finding to the inspected stack that has its construct. One about no construct goes to the last.
func (a *App) byStack(findings []diag.Finding) map[*Stack][]diag.Finding {
	if findings == nil {
		return nil
	}
	homes, sorted := map[string]*Stack{"": a.stacks[len(a.stacks)-1]}, map[*Stack][]diag.Finding{}
	for _, s := range a.stacks {
		for _, m := range s.Members {
			for _, r := range m.resources() {
				homes[r.Subject] = s
			}
		}
	}
	for _, finding := range findings {
		sorted[homes[finding.Subject]] = append(sorted[homes[finding.Subject]], finding)
	}
	return sorted
}

// add leaves out what the stack has already.
func (s *Stack) add(findings []diag.Finding) {
	seen := map[string]bool{}
	for _, finding := range s.findings {
		seen[finding.String()] = true
	}
	for _, finding := range findings {
		if !seen[finding.String()] {
			s.findings = append(s.findings, finding)
		}
	}
}

// mergeRepeats makes one warning of those that say the same of the same field, as a mistake in a shared helper gives.
func mergeRepeats(warnings []diag.Finding) (merged []diag.Finding) {
	const mostPlaces = 8
	var repeats [][]string
	indexes := map[[5]string]int{}
	for _, w := range warnings {
		key := [5]string{w.Rule, cmp.Or(w.Field, w.Path), w.Value, w.Message, w.Advice()}
		if i, seen := indexes[key]; seen {
			repeats[i] = append(repeats[i], fmt.Sprintf("%s %s (%v)", w.Subject, w.Path, w.Position))
		} else {
			indexes[key], merged, repeats = len(merged), append(merged, w), append(repeats, nil)
		}
	}
	for i, places := range repeats {
		if more := len(places) - mostPlaces; more > 0 {
			places = append(places[:mostPlaces], fmt.Sprintf("and %d more", more))
		}
		if places != nil {
			merged[i].Remedy = strings.TrimSpace(merged[i].Remedy + " The same holds for " + strings.Join(places, ", ") + ".")
		}
	}
	return merged
}

// Errors returns those of each stack's last inspection.
func (a *App) Errors() (errs []diag.Finding) {
	for _, s := range a.stacks {
		errs = append(errs, diag.Only(diag.Error, s.findings)...)
	}
	return errs
}

// Inspected returns the stack at a path as of its last inspection. One with no element of ours is empty.
func (a *App) Inspected(path string) *Stack {
	if at := slices.IndexFunc(a.stacks, func(s *Stack) bool { return s.Path == path }); at >= 0 {
		return a.stacks[at]
	}
	return &Stack{}
}

// Warnings returns the stack's warnings, each by itself.
func (s *Stack) Warnings() []diag.Finding { return diag.Only(diag.Warning, s.findings) }

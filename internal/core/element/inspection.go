package element

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/snapshot"
)

// Begin forgets the stacks of the last synth.
func (a *App) Begin() { a.stacks = nil }

// Inspect runs the rules on a stack, and returns its errors. cdktf validates and writes stack by
// stack, so the rules see the whole app only with the last. That one also gets all warnings, and
// what errors they then find in the others. later returns the stacks still to come, and is nil for the last.
func (a *App) Inspect(s *Stack, later func() []*Stack) []diag.Finding {
	s.findings = a.idleSettings(s.Path)
	s.read(a)
	a.stacks = append(slices.DeleteFunc(a.stacks, func(old *Stack) bool { return old.Path == s.Path }), s)
	if later != nil {
		s.findings = append(s.findings, a.errorsBetweenObjects(s, later)...)
		a.applyStrictness(s)
		return diag.Only(diag.Error, s.findings)
	}

	var errs, warnings []diag.Finding
	byStack := a.byStack(snapshot.Registered.Check(objectsOf(a.stacks), a.modelSettings, true))
	for _, stack := range a.stacks {
		reported := len(stack.findings)
		if stack == s {
			reported = 0
		}
		stack.add(byStack[stack])
		a.applyStrictness(stack)
		errs = append(errs, diag.Only(diag.Error, stack.findings[reported:])...)
		warnings = append(warnings, diag.Only(diag.Warning, stack.findings)...)
	}
	return slices.Concat(errs, mergeRepeats(warnings))
}

// errorsBetweenObjects returns those within a stack, so that they stop its file.
func (a *App) errorsBetweenObjects(s *Stack, later func() []*Stack) []diag.Finding {
	errs := diag.Only(diag.Error, snapshot.Registered.Check(s.Objects, a.modelSettings, false))
	if errs == nil {
		return nil
	}
	// Another stack may supply what is missing.
	others := later()
	for _, other := range others {
		other.read(a)
	}
	errs = diag.Only(diag.Error, snapshot.Registered.Check(objectsOf(slices.Concat(a.stacks, others)), a.modelSettings, false))
	return a.byStack(errs)[s]
}

func objectsOf(stacks []*Stack) (objects []snapshot.Object) {
	for _, s := range stacks {
		objects = append(objects, s.Objects...)
	}
	return objects
}

// byStack gives each finding to the inspected stack that has its construct. One about no construct goes to the last.
func (a *App) byStack(findings []diag.Finding) map[*Stack][]diag.Finding {
	if findings == nil {
		return nil
	}
	homes, sorted := map[string]*Stack{}, map[*Stack][]diag.Finding{}
	elements := map[string]*Element{}
	for _, s := range a.stacks {
		for _, m := range s.Members {
			homes[m.Path], elements[m.Path] = s, m.Element
		}
	}
	for _, finding := range findings {
		if e := elements[finding.Subject]; e != nil && e.Reword != nil {
			finding = e.Reword(finding)
		}
		home := homes[finding.Subject]
		if finding.Subject == "" {
			home = a.stacks[len(a.stacks)-1]
		}
		sorted[home] = append(sorted[home], finding)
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

func (a *App) applyStrictness(s *Stack) {
	for i, finding := range s.findings {
		s.findings[i] = a.strictly(finding)
	}
}

// mergeRepeats makes one warning of those that say the same of the same field, as a mistake in a shared helper gives.
func mergeRepeats(warnings []diag.Finding) (merged []diag.Finding) {
	const mostPlaces = 8
	var repeats [][]string
	indexes := map[[5]string]int{}
	for _, w := range warnings {
		key := [5]string{w.Rule, w.Path[strings.LastIndex(w.Path, ".")+1:], w.Value, w.Message, w.Advice()}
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

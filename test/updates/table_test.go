package updates

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubesynth/kubesynth/internal/gen/outdir"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/testbed"
)

// This file turns the sweep's results into the table, and into the list of what it lacks.

// agreed returns the outcome of some trials of one edit.
func (r result) agreed(trials []trial, removal bool) (outcome fields.Outcome) {
	for index, each := range trials {
		switch {
		case each.Outcome == fields.Stays && !removal: // Some of the old value is left, for reasons of its own.
			each.Outcome = fields.Varies
		case each.Outcome == fields.InPlace && r.Unsent: // There was nothing to change.
			each.Outcome = fields.Untried
		}
		if index > 0 && each.Outcome != outcome {
			return fields.Varies
		}
		outcome = each.Outcome
	}
	return outcome
}

func (r result) update(f *field) fields.Update {
	update := fields.Update{Set: r.agreed(r.Set, false), Change: r.agreed(r.Change, false), Remove: r.agreed(r.Remove, true)}
	if f.known.Computed && update.Remove == fields.Ignored {
		update.Remove = fields.Stays // No plan removes a computed value, so it was another field that did not settle.
	}
	if f.required {
		update.Set, update.Remove = update.Change, update.Change
	} else if f.children != nil && !f.several() {
		update.Change = update.Set
	}
	// An inherited value may also be one that the server refuses in the new item.
	update.Inherited = f.computed && !f.several() && slices.ContainsFunc(r.Insert, func(each trial) bool {
		return each.Outcome == fields.Stays || each.Outcome == fields.Refused
	})
	return update
}

func writeTable(t *testing.T, roots []*field, results map[string]result) {
	var table strings.Builder
	fmt.Fprintf(&table, "%s\n\npackage fields\n\nvar updateTable = []entry{\n", outdir.Header("`make sweep-updates`"))
	for _, root := range roots {
		fmt.Fprintf(&table, "\t{%q, `\n", root.name)
		updates := map[*field]fields.Update{}
		for _, f := range root.descendants() {
			if updates[f] = results[f.id()].update(f); updates[f] != updates[f.parent] {
				fmt.Fprintln(&table, updates[f], f.path())
			}
		}
		table.WriteString("`},\n")
	}
	testbed.WriteFile(t, testbed.Root(t, "internal", "k8s", "fields", "updates.gen.go"), table.String()+"}\n")
}

var nameAndPlace = regexp.MustCompile(`^.*(is invalid: \[?\S+|is forbidden:) |n\d{7}`)

// gap returns why a field has no outcome at all, or "".
func (r result) gap(f *field) string {
	switch {
	case r.update(f) != fields.Update{} || f.required && f.children != nil && !f.several():
		return ""
	case f.leavesNoTrace():
		return "no object shows it, and no edit plans a replacement"
	default:
		cause, _, _ := strings.Cut(nameAndPlace.ReplaceAllString(strings.TrimSpace(r.Obstacle), ""), "\n")
		return fmt.Sprintf("no second valid config was found: %.160s", cmp.Or(cause, "every value gives the same object"))
	}
}

func writeGaps(t *testing.T, roots []*field, results map[string]result) {
	var gaps strings.Builder
	total, missed := 0, 0
	for _, root := range roots {
		open := 0
		for _, f := range root.descendants() {
			total++
			if r, swept := results[f.id()]; !swept {
				open++
			} else if gap := r.gap(f); gap != "" {
				missed++
				fmt.Fprintf(&gaps, "%s: %s\n", f.id(), gap)
			}
		}
		if missed += open; open > 0 {
			fmt.Fprintf(&gaps, "%s: the sweep was stopped before %d more fields\n", root.name, open)
		}
	}
	heading := fmt.Sprintf("# Written by `make sweep-updates`. Of %d fields in %d types, these %d have no outcome in the table.\n", total, len(roots), missed)
	testbed.WriteFile(t, "testdata/unreached.txt", heading+gaps.String())
}

const sweptAgain = 20

// TestTheTableAgreesWithTheRealStack sweeps some fields again, each with another combination of outcomes.
func TestTheTableAgreesWithTheRealStack(t *testing.T) {
	b := newBench(t, "")
	var all []*field
	for _, root := range b.roots {
		all = append(all, root.descendants()...)
	}
	rand.New(rand.NewPCG(*seed, 0)).Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	provider, drawn, compared := newProvider(t, b.cluster, b.schema), map[fields.Update]bool{}, 0
	for _, f := range all {
		want := fields.UpdateOf(f.root().name, f.path())
		if want == (fields.Update{}) || drawn[want] || len(drawn) == sweptAgain {
			continue
		}
		drawn[want] = true
		b.run(t, provider, []*field{f}, func(r result) {
			got := r.update(f)
			// An edit that needs another field's help may be found alone and not in a group, or the reverse.
			for _, outcomes := range [][2]fields.Outcome{{want.Set, got.Set}, {want.Change, got.Change}, {want.Remove, got.Remove}} {
				if outcomes[0] != fields.Untried && outcomes[1] != fields.Untried {
					compared++
					assert.Equal(t, outcomes[0], outcomes[1], asJSON(r))
				}
			}
			assert.Equal(t, want.Inherited, got.Inherited, asJSON(r))
		})
	}
	assert.Greater(t, compared, sweptAgain)
}

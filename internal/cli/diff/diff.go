// Package diff says what a plan changes, object by object and in the API's spelling. It holds no secret.
package diff

import (
	"cmp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubesynth/kubesynth/internal/k8s/load/plan"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/k8s/model/synthesized"
	"github.com/kubesynth/kubesynth/internal/k8s/updates"
)

// Action is what becomes of an object.
type Action string

// The actions.
const (
	Created   Action = "created"
	Changed   Action = "changed"
	Restarts  Action = "restarts its pods"
	RunsAgain Action = "runs again"
	Replaced  Action = "replaced"
	Deleted   Action = "deleted"
	Forgotten Action = "forgotten"
	Imported  Action = "imported"
	Moved     Action = "moved"
	Adopted   Action = "adopted"
)

// Entry is one object, or one resource of another provider, or one output.
type Entry struct {
	// Address is as it is shown, with any earlier one. Resource is the plain one.
	Object, Address, Resource string
	Action                    Action
	// Arrival is Moved, Adopted or Imported, if a deploy does that first.
	Arrival   Action
	LosesData bool
	// Edits are the lines about what the program has changed, and Drift those about what others have, which is now undone.
	Edits, Drift []string
}

// HasSteps reports whether Terraform says when it has done this.
func (e Entry) HasSteps() bool {
	return e.Action != Moved && e.Action != Imported && e.Action != Forgotten && !strings.HasPrefix(e.Resource, "output.")
}

// Writers returns who has written which fields of a change's object, or nil. It may be nil itself.
type Writers func(*updates.Change) []metav1.ManagedFieldsEntry

// Of returns the entries of a plan: its objects by name, and then the rest.
func Of(planned *plan.Plan, writers Writers) (entries []Entry) {
	p := printer{&planned.Plan, planned.Mask()}
	handovers, handedOver := planned.Handovers(), map[*updates.Change]bool{}
	for _, old := range handovers {
		handedOver[old] = true
	}
	ids := map[string]bool{}
	for _, c := range planned.Changes {
		ids[idOf(c.Address)] = true
		if c.After == nil && handedOver[c] {
			continue
		}
		old := handovers[c]
		entry := Entry{Object: c.Object().String(), Address: c.Address, Resource: c.Address, LosesData: c.LosesData() || old != nil && old.LosesData()}
		if old != nil && old.Address != c.Address {
			entry.Address = old.Address + " -> " + c.Address
		} else if c.MovedFrom != "" {
			entry.Address = c.MovedFrom + " -> " + c.Address
		}
		entry.Edits, entry.Drift = p.object(c, writers)
		if entry.Action = actionOf(c, old, entry.Edits != nil || entry.Drift != nil); entry.Action != "" {
			entries = append(entries, entry)
		}
	}
	slices.SortStableFunc(entries, InOrder)
	for _, other := range planned.Others {
		// What a synth adds for its own bookkeeping is no change of the user's. Package kube names its part after an object.
		isOurs := strings.HasPrefix(other.Address, synthesized.GuardPrefix) || isMemory(other) && ids[idOf(other.Address)] ||
			strings.HasPrefix(other.Address, "output.cross-stack-output")
		if !isOurs {
			entries = append(entries, p.other(other))
		}
	}
	return entries
}

// InOrder puts objects by name, before all else.
func InOrder(a, b Entry) int {
	switch first, second := a.Object == a.Resource, b.Object == b.Resource; {
	case first && second:
		return 0
	case first:
		return 1
	case second:
		return -1
	}
	return cmp.Compare(a.Object, b.Object)
}

// isMemory reports whether a resource looks like those in which package kube remembers whether a field was set.
func isMemory(other plan.Other) bool {
	return other.Type == "terraform_data" && !cmp.Or(other.After.Lookup("input"), other.Before.Lookup("input")).Lookup("set").IsAbsent()
}

func idOf(address string) string {
	_, id, _ := strings.Cut(updates.WithoutKeys(address), ".")
	return id
}

// actionOf returns "" if the object stays as it is. old is the change that gives up the same object, or nil.
func actionOf(c, old *updates.Change, differs bool) Action {
	switch {
	case old != nil && old.Destroys() && !c.Creates(), c.Action == updates.Delete && !c.IsPatch():
		return Deleted
	case c.Action == updates.Replace && c.After.Kind == model.Job && !c.IsPatch(), c.Creates() && c.Applied != nil && c.After.Kind == model.Job:
		return RunsAgain
	case old != nil && old.Destroys(), c.Action == updates.Replace && !c.IsPatch():
		return Replaced
	case c.Creates():
		return Created
	case c.RestartsPods():
		return Restarts
	case c.Action == updates.Forget:
		return Forgotten
	case c.Imported:
		return Imported
	case differs, c.IsPatch() && c.Action != updates.Keep:
		return Changed
	case c.MovedFrom != "":
		return Moved
	}
	return ""
}

var plainActions = map[updates.Action]Action{
	updates.Keep: Moved, updates.Create: Created, updates.Update: Changed, updates.Replace: Replaced, updates.Delete: Deleted, updates.Forget: Forgotten,
}

func (p printer) other(other plan.Other) Entry {
	entry := Entry{Object: other.Address, Resource: other.Address, Action: plainActions[other.Action]}
	if other.MovedFrom != "" {
		entry.Address = other.MovedFrom + " -> " + other.Address
	}
	if other.Imported {
		entry.Action = Imported
	}
	switch {
	case other.Type == "" && other.Action != updates.Delete:
		entry.Edits = p.lines(updates.Difference{Path: []any{"value"}, Old: other.Before, New: other.After}, "")
	case other.Action == updates.Update || other.Action == updates.Replace:
		for _, d := range updates.Compare(other.Before, other.After) {
			if other.Action == updates.Update || !d.New.IsUnknown() {
				entry.Edits = append(entry.Edits, p.lines(d, "")...)
			}
		}
	}
	return entry
}

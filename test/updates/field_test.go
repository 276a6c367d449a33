package updates

import (
	"slices"
	"strings"
	"testing"

	"github.com/kubesynth/kubesynth/internal/k8s/fields"
)

// This file chooses the edits of one field.

// A sweep tries the fields of one resource type.
type sweep struct {
	t        *testing.T
	provider *provider
	root     *field
	seeds    map[string][]object
	examples examples
	// onlyPlans is for what has no object of its own to judge by. A plan still shows a replacement.
	onlyPlans bool

	blockRefs map[*field][]blockRef
	creations map[string]*creation
}

// A result holds the trials of one field.
type result struct {
	Field                       string
	Set, Change, Remove, Insert []trial `json:",omitempty"`
	// Obstacle is the last reason why a create failed.
	Obstacle string `json:",omitempty"`
	// Unsent is set if no value made a new object any different.
	Unsent bool `json:",omitempty"`
}

// These bound the search for valid configs.
const (
	mostBlocks      = 24
	mostValidBlocks = 6
	mostValues      = 8
)

func (s *sweep) field(f *field) result {
	// What an edit does may depend on the rest of the object. The fields that many types share are too many to try twice.
	e := editor{sweep: s, f: f, wanted: 2, result: result{Field: f.id()}}
	if f.isShared() {
		e.wanted = 1
	}
	seen := map[string]bool{}
	var unsent []blockRef
	for _, at := range s.blocksWith(f) {
		if len(seen) == mostBlocks || len(e.validBlocks) == mostValidBlocks || !e.wantsSet() && !e.wantsChange() {
			break
		}
		key := at.shape() + asJSON(at.block[f.name])
		if seen[key] {
			continue
		}
		if seen[key] = true; e.valid(at.put(at.block)) {
			if e.validBlocks = append(e.validBlocks, at); !e.edit(at) {
				unsent = append(unsent, at)
			}
		}
	}
	if len(e.Set)+len(e.Change) == 0 && len(unsent) > 0 {
		e.Unsent = true
		e.edit(unsent[0])
	}
	if len(e.Change) == 0 && f.children == nil {
		e.planChange()
	}
	return e.result
}

func (f *field) isShared() bool {
	return f.podSpec() != nil || f.inside("volume.PersistentSource") != nil || f.parent.name == "metadata"
}

type editor struct {
	*sweep
	f *field
	// wanted is the number of blockRefs at which to make each edit, and changed that at which the value was changed.
	wanted, changed int
	validBlocks     []blockRef
	result
}

func (e *editor) wantsSet() bool { return len(e.Set) < e.wanted && !e.f.required }

func (e *editor) wantsChange() bool {
	return e.changed < e.wanted && (e.f.children == nil || e.f.several())
}

func (e *editor) valid(config object) bool {
	err := e.created(config).err
	if err != nil {
		e.Obstacle = err.Error()
	}
	return err == nil
}

// differ reports whether the field differs in new objects of two valid configs.
func (e *editor) differ(a, b object) bool {
	return e.onlyPlans || e.Unsent || !e.f.same(e.created(a).live, e.created(b).live)
}

func (e *editor) trial(before, after object) trial {
	made := e.try(e.f, before, after)
	if e.root.name == firstWorkload && e.f.podSpec() != nil {
		made.Before, made.After = podSpecOf(before), podSpecOf(after)
	}
	return made
}

// edit makes, at a blockRef where the field is set, the edits that are still wanted. It returns false if a value had no effect.
func (e *editor) edit(at blockRef) bool {
	toggles := !e.wantsSet() || e.setAndRemove(at)
	changes := !e.wantsChange() || e.change(at)
	return toggles && changes
}

func (e *editor) setAndRemove(at blockRef) (effective bool) {
	set, without := at.put(at.block), e.without(at)
	if without == nil || !e.differ(without, set) {
		return without == nil
	}
	removal := e.trial(set, without)
	e.Remove, e.Set = append(e.Remove, removal), append(e.Set, e.trial(without, set))
	if e.f.computed || removal.Outcome == fields.Stays {
		e.insert(at, with(at.block, e.f.name, nil))
		if unlike := slices.IndexFunc(e.unlike(), func(other any) bool { return other.(object)[e.f.name] == nil }); unlike >= 0 {
			e.insert(at, e.unlike()[unlike].(object))
		}
	}
	return true
}

func (e *editor) change(at blockRef) (effective bool) {
	value, set := at.block[e.f.name], at.put(at.block)
	effective = true
	try := func(others []any) bool {
		for _, other := range others {
			changed := at.set(e.f, other)
			if !e.valid(changed) {
				continue
			}
			if effective = e.differ(set, changed); effective {
				e.Change = append(e.Change, e.trial(changed, set))
				if _, isText := value.(string); !isText || !e.f.isShared() {
					e.Change = append(e.Change, e.trial(set, changed))
				}
				return true
			}
		}
		return false
	}
	if !try(e.others(at)) {
		return effective
	}
	e.changed++
	if entries, isMap := value.(object); isMap {
		try([]any{with(entries, "beta", "7"), with(entries, "ephemeral-storage", "7Gi"), with(entries, "secrets", "7")})
	}
	if e.f.several() {
		first := at.inside(e.f)[0]
		e.insert(first, first.block)
	}
	return true
}

// planChange is for a value that is valid only together with another field's. A plan still shows whether it replaces.
func (e *editor) planChange() {
	for _, at := range e.validBlocks {
		for _, other := range e.others(at) {
			if changed := at.set(e.f, other); e.provider.validate(e.root, changed) == nil {
				if e.forcing(at.put(at.block), changed) != nil {
					e.Change = []trial{{Outcome: fields.Replaces}}
				}
				return
			}
		}
	}
}

// without returns a valid config that lacks the field, or nil. A field of which a block needs one gives way to another.
func (e *editor) without(at blockRef) object {
	bare := with(at.block, e.f.name, nil)
	if e.valid(at.put(bare)) {
		return at.put(bare)
	}
	tried := 0
	for _, other := range e.f.parent.settable() {
		if at.block[other.name] != nil || !e.f.alternativeTo(other) {
			continue
		}
		for _, example := range e.examples.of(other) {
			swapped := with(bare, other.name, other.value(example))
			if _, typed := swapped["type"]; typed && other.children != nil {
				swapped["type"] = other.known.Terraform.GoName // as in a metric
			}
			if tried++; tried <= mostValues && e.valid(at.put(swapped)) {
				return at.put(swapped)
			}
		}
	}
	return nil
}

// alternatives pairs the attributes of which a block needs just one.
var alternatives = map[string]string{
	"name": "generate_name number", "generate_name": "name", "number": "name", "url": "service", "service": "url",
	"dataset_name": "dataset_uuid", "dataset_uuid": "dataset_name",
}

func (f *field) alternativeTo(other *field) bool {
	return f.children != nil && other.children != nil && f.parent.known.Child.APIType != "core.PodSpec" ||
		slices.Contains(strings.Fields(alternatives[f.name]), other.name)
}

// others returns further values for an attribute, or for a list of blocks the list with one more at its end.
func (e *editor) others(at blockRef) (values []any) {
	value := at.block[e.f.name]
	switch {
	case e.f.children == nil && e.f.known.Facts.Enum != nil:
		values = e.examples.of(e.f)
	case e.f.children == nil:
		values = append(near(value), e.examples.of(e.f)...)
	case e.f.several():
		list := value.([]any)
		for _, sibling := range siblings(list[len(list)-1].(object)) {
			values = append(values, append(slices.Clip(list), sibling))
		}
		for _, example := range e.examples.of(e.f) {
			values = append(values, append(slices.Clip(list), example))
		}
	}
	values = distinct(append([]any{value}, values...))[1:]
	return values[:min(len(values), mostValues)]
}

// unlike returns examples of the list item that has the field.
func (e *editor) unlike() []any {
	if e.f.parent.several() {
		return e.examples.of(e.f.parent)
	}
	return nil
}

// insert tries a new item before the one that holds a blockRef.
func (e *editor) insert(at blockRef, block object) {
	if at.insert == nil {
		return
	}
	for _, longer := range at.insert(block) {
		if e.valid(longer) {
			e.Insert = append(e.Insert, e.trial(at.put(at.block), longer))
			return
		}
	}
}

package updates

import (
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/k8s/fields"
)

// Seven types have a pod spec, and with it most of all fields. One is swept field by field. This file
// repeats its edits in the others, many in one object, and halves a group until its edits have one outcome.

const (
	firstWorkload = "kubernetes_deployment_v1"
	// The provider's time grows faster than the size of a resource.
	largestGroup = 7
)

// namedLists can take the items of many edits side by side.
var namedLists = []string{"container", "init_container", "volume"}

// A pair is an edit and its reverse.
type pair struct {
	f *field
	// specs holds the parts of the pod spec that matter, on each side.
	specs [2]object
	// from says where to keep the trial that starts from each side.
	from [2]*[]trial
}

// repeat sweeps the fields of a pod spec, given the results of the first workload by path below its pod spec.
func (s *sweep) repeat(some []*field, first map[string]result, keep func(result)) {
	results, alone := map[*field]*result{}, map[*field]bool{}
	var pairs []pair
	for _, f := range some {
		results[f] = &result{Field: f.id()}
		found := pairsOf(f, first[f.pathInPodSpec()], results[f])
		pairs, alone[f] = append(pairs, found...), found == nil
	}
	for len(pairs) > 0 {
		var group []pair
		group, pairs = nextGroup(pairs)
		for _, failed := range s.tryGroup(group) {
			alone[failed.f] = true
		}
	}
	for _, f := range some {
		if !alone[f] {
			keep(*results[f])
		}
	}
	for _, f := range some {
		if alone[f] {
			keep(s.field(f))
		}
	}
}

func (f *field) pathInPodSpec() string { return strings.TrimPrefix(f.path(), f.podSpec().path()) }

// pairsOf returns nil for a field that was in any way special in the first workload.
func pairsOf(f *field, first result, into *result) (pairs []pair) {
	isSpecial := func(each trial) bool { return each.Outcome != fields.InPlace }
	if first.Unsent || f.computed || slices.Contains(namedLists, f.name) || slices.ContainsFunc(slices.Concat(first.Set, first.Change, first.Remove, first.Insert), isSpecial) {
		return nil
	}
	add := func(trials []trial, forth, back *[]trial) {
		for index, each := range trials {
			if index == 0 || !reflect.DeepEqual(each.After, trials[index-1].Before) {
				pairs = append(pairs, pair{f, relevant(each.Before, each.After), [2]*[]trial{forth, back}})
			}
		}
	}
	add(first.Set, &into.Set, &into.Remove)
	add(first.Change, &into.Change, &into.Change)
	add(first.Insert, &into.Insert, &into.Insert)
	return pairs
}

// relevant keeps of two pod specs the containers or volumes that differ, with what they mount, or else all but those.
func relevant(before, after object) [2]object {
	for _, name := range namedLists {
		for index, item := range items(before[name]) {
			if other := items(after[name])[index]; !reflect.DeepEqual(item, other) {
				specs := [2]object{{name: []any{item}}, {name: []any{other}}}
				if strings.Contains(asJSON(specs), `"volume_mount"`) || strings.Contains(asJSON(specs), `"volume_device"`) {
					specs[0]["volume"], specs[1]["volume"] = before["volume"], after["volume"]
				}
				return specs
			}
		}
		before, after = with(before, name, nil), with(after, name, nil)
	}
	return [2]object{before, after}
}

var sharesWithNode = regexp.MustCompile(`"(container_port|host_network|host_pid|share_process_namespace)"`)

// claims returns what no two edits of a group may share.
func (p pair) claims() []string {
	claims := slices.DeleteFunc(append(sorted(p.specs[0]), sorted(p.specs[1])...), func(name string) bool { return slices.Contains(namedLists, name) })
	if sharesWithNode.MatchString(asJSON(p.specs)) {
		claims = append(claims, "the node")
	}
	return claims
}

func nextGroup(pairs []pair) (group, rest []pair) {
	var claimed []string
	for index, p := range pairs {
		if len(group) == largestGroup {
			return group, append(rest, pairs[index:]...)
		}
		if claims := p.claims(); slices.ContainsFunc(claims, func(claim string) bool { return slices.Contains(claimed, claim) }) {
			rest = append(rest, p)
		} else {
			group, claimed = append(group, p), append(claimed, claims...)
		}
	}
	return group, rest
}

// merged returns the config of one side of a group, and the index of the pair behind each field of the pod spec, or item.
func (s *sweep) merged(group []pair, side int) (config object, owners map[string]int) {
	host := unattended(s.root, s.seeds[s.root.name][0])
	spec, owners := maps.Clone(podSpecOf(host)), map[string]int{}
	for index, p := range group {
		for _, name := range p.claims() {
			owners[name] = index
		}
		for name, value := range p.specs[side] {
			if !slices.Contains(namedLists, name) {
				spec[name] = value
				continue
			}
			for _, item := range items(value) {
				list, _ := spec[name].([]any)
				owners[fmt.Sprint(name, len(list))], spec[name] = index, append(slices.Clip(list), suffixed(item, fmt.Sprint("-", index)))
			}
		}
	}
	return withPodSpec(host, spec), owners
}

// suffixed renames a container or a volume, and the volumes that it mounts.
func suffixed(item object, suffix string) object {
	for _, name := range []string{"volume_mount", "volume_device"} {
		var mounts []any
		for _, mount := range items(item[name]) {
			mounts = append(mounts, suffixed(mount, suffix))
		}
		if mounts != nil {
			item = with(item, name, mounts)
		}
	}
	return with(item, "name", fmt.Sprint(item["name"], suffix))
}

// tryGroup keeps the trials of a group's edits, and returns those that have no plain outcome even by themselves.
func (s *sweep) tryGroup(group []pair) (failed []pair) {
	if len(group) == 0 {
		return nil
	}
	first, owners := s.merged(group, 0)
	second, _ := s.merged(group, 1)
	if s.created(first).err == nil && s.created(second).err == nil {
		spec := group[0].f.podSpec()
		trials := [2]trial{s.try(spec, first, second), s.try(spec, second, first)}
		isIdle := func(p pair) bool { return p.f.same(s.created(first).live, s.created(second).live) }
		if trials[0].isUniform() && trials[1].isUniform() && !slices.ContainsFunc(group, isIdle) {
			for _, p := range group {
				p.keep([2]fields.Outcome{trials[0].Outcome, trials[1].Outcome})
			}
			return nil
		}
		if failed, rest := sortOutReplacements(group, owners, [2][][]any{trials[0].forcing, trials[1].forcing}); len(rest) < len(group) {
			return append(failed, s.tryGroup(rest)...)
		}
	}
	if len(group) == 1 {
		return group
	}
	return append(s.tryGroup(group[:len(group)/2]), s.tryGroup(group[len(group)/2:])...)
}

// isUniform reports whether all of an update was made in place, or all of it ignored.
func (t trial) isUniform() bool {
	return t.Outcome == fields.InPlace && t.Detail == "" || t.Outcome == fields.Ignored && t.untouched
}

func (p pair) keep(outcomes [2]fields.Outcome) {
	for side, outcome := range outcomes {
		*p.from[side] = append(*p.from[side], trial{Outcome: outcome})
	}
}

// sortOutReplacements keeps the trials of the edits that force a replacement both ways. Those that do so one way fail.
func sortOutReplacements(group []pair, owners map[string]int, forcing [2][][]any) (failed, rest []pair) {
	// In a path, each block above the pod spec's fields is a name and an index.
	depth := 2 * len(strings.Split(group[0].f.podSpec().path(), "."))
	for index, p := range group {
		var own [2][][]any
		for side, paths := range forcing {
			for _, path := range paths {
				key := fmt.Sprint(path[min(depth, len(path)-1)])
				if slices.Contains(namedLists, key) && len(path) > depth+1 {
					key = fmt.Sprint(key, path[depth+1])
				}
				if owner, found := owners[key]; found && owner == index {
					own[side] = append(own[side], path)
				}
			}
		}
		switch {
		case own[0] != nil && own[1] != nil:
			p.keep([2]fields.Outcome{p.f.forcedBy(own[0]), p.f.forcedBy(own[1])})
		case own[0] != nil || own[1] != nil:
			failed = append(failed, p)
		default:
			rest = append(rest, p)
		}
	}
	return failed, rest
}

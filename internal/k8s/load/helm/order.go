package helm

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/kubesynth/kubesynth/internal/k8s/load/mapping"
	"github.com/kubesynth/kubesynth/internal/k8s/load/object"
)

// A phase is a part of an apply.
type phase int

const (
	// first is for definitions, which Helm installs before any hook, and for what is created before it
	// is destroyed. Terraform would treat a hook that this depends on likewise, and fail to replace it.
	first phase = iota
	before
	during
	after
)

// phaseOf goes by a hook's place in an install, where it may need the other objects to exist.
func phaseOf(o *object.Object) phase {
	switch hook := o.Hook(); {
	case hook.Has("pre-install"), hook.Has("pre-upgrade") && !hook.Has("post-install"):
		return before
	case hook.Applies():
		return after
	}
	return during
}

// A stage is one hook, or all the other objects of a phase.
type stage struct {
	phase    phase
	weight   int
	name, id string
}

func stageOf(r *mapping.Resource) stage {
	o := r.Object
	if _, defines := o.Defines(); defines && !o.Hook().Applies() || r.Lifecycle.CreateBeforeDestroy {
		return stage{phase: first}
	}
	if !o.Hook().Applies() {
		return stage{phase: during}
	}
	weight, _ := strconv.Atoi(o.Meta.Annotations["helm.sh/hook-weight"]) // Helm takes any other text for 0.
	id := r.ID
	if runs(o) {
		id = "~" + id // Helm creates a Job or a Pod after the other hooks of its name.
	}
	return stage{phaseOf(o), weight, string(o.Key().Name), id}
}

func (s stage) compare(other stage) int {
	return cmp.Or(cmp.Compare(s.phase, other.phase), cmp.Compare(s.weight, other.weight), strings.Compare(s.name, other.name), strings.Compare(s.id, other.id))
}

// order makes each stage of a release depend on the one before it, so that hooks run one at a time
// by weight and name, as in Helm. What belongs to no release counts as one.
func order(resources []*mapping.Resource) {
	stages := map[*mapping.Resource]stage{}
	// What a resource needs is created no later than it, which also rules out cycles.
	var place func(*mapping.Resource, stage)
	place = func(r *mapping.Resource, at stage) {
		if _, placed := stages[r]; !placed {
			stages[r] = at
			for _, needed := range r.DependsOn {
				place(needed, at)
			}
		}
	}
	own := make(map[*mapping.Resource]stage, len(resources))
	hasHooks := map[*object.Release]bool{}
	for _, r := range resources {
		own[r] = stageOf(r)
		hasHooks[r.Object.Release] = hasHooks[r.Object.Release] || r.Object.Hook().Applies()
	}
	sorted := slices.SortedFunc(slices.Values(resources), func(a, b *mapping.Resource) int { return own[a].compare(own[b]) })
	for _, r := range sorted {
		place(r, own[r])
	}

	slices.SortFunc(sorted, func(a, b *mapping.Resource) int { return stages[a].compare(stages[b]) })
	previous, current := map[*object.Release][]*mapping.Resource{}, map[*object.Release][]*mapping.Resource{}
	for _, r := range sorted {
		release := r.Object.Release
		if !hasHooks[release] {
			continue
		}
		if members := current[release]; len(members) > 0 && stages[members[0]] != stages[r] {
			previous[release], current[release] = members, nil
		}
		current[release] = append(current[release], r)
		r.DependsOn = append(r.DependsOn, previous[release]...)
		slices.SortFunc(r.DependsOn, func(a, b *mapping.Resource) int { return strings.Compare(a.ID, b.ID) })
		r.DependsOn = slices.Compact(r.DependsOn)
	}
}

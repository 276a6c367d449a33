package apprules

import (
	"math"
	"slices"

	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/k8s/syntax"
)

// An amount is a quantity, and where it comes from.
type amount struct {
	quantity syntax.Quantity
	// set is Maybe for an amount that is unknown, or not a quantity.
	set model.Truth
	at  model.Value
}

func amountOf(at model.Value) amount {
	if at.IsAbsent() {
		return amount{at: at}
	}
	quantity, ok := syntax.ParseQuantity(at.Text())
	if !ok || math.IsInf(quantity.Thousandths(), 0) {
		return amount{set: model.Maybe, at: at}
	}
	return amount{quantity, model.Yes, at}
}

func (a amount) isAbsent() bool { return a.set == model.No }

func (a amount) isKnown() bool { return a.set == model.Yes }

func (a amount) String() string { return a.quantity.String() }

func (a amount) exceeds(b amount) bool {
	return a.isKnown() && b.isKnown() && a.quantity.Cmp(b.quantity) > 0
}

func (a amount) or(b amount) amount {
	if a.isAbsent() && !b.isAbsent() {
		return b
	}
	return a
}

func (a amount) plus(b amount) amount {
	if !a.isKnown() || b.isAbsent() {
		return a.or(b)
	}
	a.quantity, a.set = a.quantity.Plus(b.quantity), b.set
	return a
}

func (a amount) times(n int) amount {
	a.quantity = a.quantity.Times(n)
	return a
}

func larger(a, b amount) amount {
	if a.isAbsent() || b.set == model.Maybe || b.exceeds(a) {
		return b
	}
	return a
}

// resourcesOf returns a container's request and limit as admission sees them: a request defaults
// to the container's own limit, and then each to the LimitRange's.
func (l *limits) resourcesOf(container model.Value, name string) (request, limit amount) {
	limit = amountOf(container.Get("resources.limits").Key(name))
	request = amountOf(container.Get("resources.requests").Key(name)).or(limit)
	if l.partial {
		return request.or(amount{set: model.Maybe, at: request.at}), limit.or(amount{set: model.Maybe, at: limit.at})
	}
	bounds := l.bounds[limited{"Container", name}]
	return request.or(bounds.defaultRequest), limit.or(bounds.defaultLimit)
}

// podResources returns what a pod needs at its peak: its containers with all sidecars, or an init
// container with the sidecars before it.
func (l *limits) podResources(workload *model.Object, name string) (request, limit amount) {
	spec := workload.Pod("spec")
	if own := spec.Get("resources"); !own.IsAbsent() {
		// A pod's own request has defaults that depend on its containers, so only what is written counts.
		unknown := amount{set: model.Maybe, at: own}
		return amountOf(own.Get("requests").Key(name)).or(unknown), amountOf(own.Get("limits").Key(name)).or(unknown)
	}
	var running, peak [2]amount
	inits := slices.Collect(spec.Get("initContainers").Items())
	for i, container := range slices.AppendSeq(inits, spec.Get("containers").Items()) {
		stays := model.Yes
		if i < len(inits) {
			stays = container.Get("restartPolicy").Is("Always")
		}
		request, limit := l.resourcesOf(container, name)
		for j, own := range [2]amount{request, limit} {
			if stays == model.Maybe {
				own.set = model.Maybe
			}
			if peak[j] = larger(peak[j], running[j].plus(own)); stays != model.No {
				running[j] = running[j].plus(own)
			}
		}
	}
	return peak[0], peak[1]
}

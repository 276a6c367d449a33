package apprules

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
)

// limits are all the LimitRanges of a namespace in one.
type limits struct {
	bounds map[limited]bounds
	order  []limited
	// partial is set if there may be defaults that are not known.
	partial bool
}

// limited is a resource of a Container, a Pod or a PersistentVolumeClaim.
type limited struct{ of, resource string }

type bounds struct{ least, most, ratio, defaultRequest, defaultLimit amount }

func (r *run) limitsFor(o *model.Object) *limits {
	scope := r.governing(o, model.LimitRange)
	return r.limits.get(scope, func() *limits {
		l := &limits{bounds: map[limited]bounds{}}
		l.partial = !scope.Namespace.Known() || r.Unplaced(scope) != nil || r.MayHideIn(scope) || r.isExternal(scope, "")
		group := r.In(scope)
		if group == nil || !scope.Namespace.Known() {
			return l
		}
		together := inOneStack(group)
		for _, limitRange := range group.Objects {
			if !limitRange.Settled || !together {
				l.partial = true
				continue
			}
			for item := range limitRange.Get("spec.limits").Items() {
				l.add(item)
			}
		}
		l.order = slices.SortedFunc(maps.Keys(l.bounds), func(a, b limited) int {
			return cmp.Or(cmp.Compare(a.of, b.of), cmp.Compare(a.resource, b.resource))
		})
		return l
	})
}

func (l *limits) add(item model.Value) {
	fields := []model.Value{item.Get("min"), item.Get("max"), item.Get("maxLimitRequestRatio"), item.Get("defaultRequest"), item.Get("default")}
	l.partial = l.partial || item.Get("type").IsUnknown()
	var resources []string
	for _, field := range fields {
		keys, all := field.Keys()
		resources, l.partial = append(resources, keys...), l.partial || !all
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(resources))) {
		key := limited{item.Get("type").Text(), name}
		read := func(field int) amount { return amountOf(fields[field].Key(name)) }
		least, most, ratio := read(0), read(1), read(2)
		// The API server fills in a LimitRange's own defaults in this order.
		defaultLimit := read(4).or(most)
		defaultRequest := read(3).or(defaultLimit).or(least)

		b := l.bounds[key]
		if !b.least.isKnown() || least.exceeds(b.least) {
			b.least = least
		}
		if !b.most.isKnown() || b.most.exceeds(most) {
			b.most = most
		}
		if !b.ratio.isKnown() || b.ratio.exceeds(ratio) {
			b.ratio = ratio
		}
		b.defaultLimit, b.defaultRequest = either(b.defaultLimit, defaultLimit), either(b.defaultRequest, defaultRequest)
		l.bounds[key] = b
	}
}

// either merges two defaults. Kubernetes does not say which of two that differ it takes.
func either(a, b amount) amount {
	if a.exceeds(b) || b.exceeds(a) || b.set == model.Maybe {
		return amount{set: model.Maybe, at: b.at}
	}
	return a.or(b)
}

var withinLimitRange = &rule{
	name:     "within-limit-range",
	summary:  "Containers, pods and claims keep to their namespace's LimitRanges, once the defaults of those are filled in.",
	severity: diag.Error,
	check: func(r *run) {
		if len(r.All(model.LimitRange)) == 0 {
			return
		}
		for _, workload := range r.All(model.Workloads) {
			l := r.limitsFor(workload)
			for _, key := range l.order {
				switch key.of {
				case "Container":
					for _, container := range workload.Containers() {
						request, limit := l.resourcesOf(container, key.resource)
						r.keepTo(l.bounds[key], key, container.Get("resources"), request, limit)
					}
				case "Pod":
					request, limit := l.podResources(workload, key.resource)
					r.keepTo(l.bounds[key], key, workload.Pod("spec.containers"), request, limit)
				}
			}
		}
		for _, o := range r.Objects {
			for _, claim := range claimsOf(o) {
				b, size := r.limitsFor(o).bounds[limited{model.Claim.Name, "storage"}], amountOf(claim.Get("resources.requests.storage"))
				if b.least.exceeds(size) {
					r.at(size.at).see(b.least.at).refuse(fmt.Sprintf("is below the minimum of %s in %s, so the claim is refused", b.least, b.least.at.Object()), "Ask for more, or lower the minimum.")
				}
				if size.exceeds(b.most) {
					r.at(size.at).see(b.most.at).refuse(fmt.Sprintf("is above the maximum of %s in %s, so the claim is refused", b.most, b.most.at.Object()), "Ask for less, or raise the maximum.")
				}
			}
		}
	},
}

// claimsOf returns the specs of the claims that an object is, or makes for each of its pods.
func claimsOf(o *model.Object) (specs []model.Value) {
	switch o.Kind {
	case model.Claim:
		return []model.Value{o.Get("spec")}
	case model.StatefulSet:
		for template := range o.Get("spec.volumeClaimTemplates").Items() {
			specs = append(specs, template.Get("spec"))
		}
	}
	if o.MakesPods() {
		for volume := range o.Pod("spec.volumes").Items() {
			if spec := volume.Get("ephemeral.volumeClaimTemplate.spec"); spec.IsKnown() {
				specs = append(specs, spec)
			}
		}
	}
	return specs
}

// keepTo reports the first bound that a container's or a pod's resource breaks.
func (r *run) keepTo(b bounds, key limited, at model.Value, request, limit amount) {
	refuse := func(bound amount, remedy, problem string, args ...any) {
		r.at(at).see(bound.at).refuse(fmt.Sprintf(problem, args...)+fmt.Sprintf(" in %s, so no pod is admitted", bound.at.Object()), remedy)
	}
	const change = "Change the resources, or the LimitRange."
	name := key.resource
	switch {
	case key.of == "Container" && request.exceeds(limit) && request.at.Object() == at.Object() && limit.at.Object() != at.Object():
		refuse(limit, "Set a limit too.", "has a %s request of %s, above the default limit of %s", name, request, limit)
	case b.least.isKnown() && request.isAbsent():
		refuse(b.least, "Set one.", "has no %s request, and the minimum for a %s is %s", name, key.of, b.least)
	case b.least.exceeds(request):
		refuse(b.least, change, "has a %s request of %s, below the minimum for a %s of %s", name, request, key.of, b.least)
	case b.least.exceeds(limit):
		refuse(b.least, change, "has a %s limit of %s, below the minimum for a %s of %s", name, limit, key.of, b.least)
	case b.most.isKnown() && limit.isAbsent():
		refuse(b.most, "Set one.", "has no %s limit, and the maximum for a %s is %s", name, key.of, b.most)
	case limit.exceeds(b.most):
		refuse(b.most, change, "has a %s limit of %s, above the maximum for a %s of %s", name, limit, key.of, b.most)
	case request.exceeds(b.most):
		refuse(b.most, change, "has a %s request of %s, above the maximum for a %s of %s", name, request, key.of, b.most)
	case !b.ratio.isKnown() || request.set == model.Maybe || limit.set == model.Maybe:
	case request.quantity.Sign() == 0 || limit.quantity.Sign() == 0:
		refuse(b.ratio, "Set both.", "lacks a %s request or limit, whose ratio is bounded", name)
	case limit.quantity.Thousandths()/request.quantity.Thousandths()*1000 > b.ratio.quantity.Thousandths():
		refuse(b.ratio, change, "has a %s limit of %s for a request of %s, above the ratio of %s", name, limit, request, b.ratio)
	}
}

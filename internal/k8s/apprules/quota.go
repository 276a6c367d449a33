package apprules

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/k8s/syntax"
)

// A quota is the ResourceQuotas of a namespace in one, and what the app's objects take of it.
// Quotas with scopes are left out.
type quota struct {
	hard, used map[string]amount
	order      []string
}

func (r *run) newQuota(scope model.Scope) *quota {
	q := &quota{hard: map[string]amount{}, used: map[string]amount{}}
	group := r.In(scope)
	if group == nil || !scope.Namespace.Known() || !inOneStack(group) {
		return q
	}
	for _, o := range group.Objects {
		scopes := slices.AppendSeq(slices.Collect(o.Get("spec.scopes").Items()), o.Get("spec.scopeSelector.matchExpressions").Items())
		if !o.Settled || len(scopes) > 0 {
			continue
		}
		names, _ := o.Get("spec.hard").Keys()
		for _, name := range names {
			hard := amountOf(o.Get("spec.hard").Key(name))
			if name == "cpu" || name == "memory" || name == "ephemeral-storage" || strings.HasPrefix(name, "hugepages-") {
				name = "requests." + name
			}
			if name = strings.TrimPrefix(name, "count/"); hard.isKnown() && !hard.exceeds(q.hard[name]) {
				q.hard[name] = hard
			}
		}
	}
	q.order = slices.Sorted(maps.Keys(q.hard))
	return q
}

var withinQuota = &rule{
	name: "within-quota",
	summary: "A pod or a claim fits its namespace's ResourceQuotas, and sets the resources that they count. " +
		"That the objects do not fit together is a warning.",
	severity: diag.Error,
	check: func(r *run) {
		if len(r.All(model.Quota)) == 0 {
			return
		}
		var quotas memo[model.Scope, *quota]
		for _, o := range r.Objects {
			if o.Namespace == "" || !o.Settled {
				continue
			}
			q := quotas.get(o.Scope(model.Quota), func() *quota { return r.newQuota(r.governing(o, model.Quota)) })
			if len(q.order) == 0 {
				continue
			}
			r.take(q, pluralOf(o.Kind), nameField(o), one, 1)
			pods := r.podsOf(o)
			for _, claim := range claimsOf(o) {
				r.takeClaim(q, claim, pods)
			}
			if o.Kind == model.Service && o.Get("spec.type").Is("LoadBalancer") == model.Yes {
				r.take(q, "services.loadbalancers", o.Get("spec.type"), one, 1)
			}
			if o.Kind == model.Service && o.Get("spec.type").Is("NodePort") == model.Yes {
				r.take(q, "services.nodeports", o.Get("spec.type"), one, len(slices.Collect(o.Get("spec.ports").Items())))
			}
			if o.MakesPods() {
				r.takePods(q, o, pods)
			}
		}
	},
}

var one = amount{quantity: syntax.Count(1), set: model.Yes}

// pluralOf returns the name under which a quota counts a kind, as in "deployments.apps".
func pluralOf(kind model.Kind) string {
	name := strings.ToLower(kind.Name)
	if stem, cut := strings.CutSuffix(name, "y"); cut {
		name = stem + "ie"
	} else if strings.HasSuffix(name, "s") {
		name += "e"
	}
	return strings.TrimSuffix(name+"s."+kind.Group, ".")
}

// podsOf returns how many pods a workload certainly keeps running. A claim counts as 1.
func (r *run) podsOf(o *model.Object) int {
	if o.Kind == model.Pod || o.Kind == model.Claim {
		return 1
	}
	if least := r.leastReplicas([]*model.Object{o}); least.known {
		return least.count
	}
	return 0
}

func (r *run) takeClaim(q *quota, spec model.Value, copies int) {
	size := amountOf(spec.Get("resources.requests.storage"))
	class := spec.Get("storageClassName").Text() + ".storageclass.storage.k8s.io/"
	r.take(q, "requests.storage", size.at, size, copies)
	r.take(q, class+"requests.storage", size.at, size, copies)
	r.take(q, class+"persistentvolumeclaims", spec.Get("storageClassName"), one, copies)
	if spec.Object().Kind != model.Claim {
		r.take(q, "persistentvolumeclaims", spec, one, copies)
	}
}

func (r *run) takePods(q *quota, workload *model.Object, pods int) {
	l, containers := r.limitsFor(workload), workload.Pod("spec.containers")
	if workload.Kind != model.Pod {
		r.take(q, "pods", nameField(workload), one, pods)
	}
	for _, counted := range q.order {
		side, name, _ := strings.Cut(counted, ".")
		if side != "requests" && side != "limits" || name == "storage" {
			continue
		}
		pick := func(request, limit amount) amount {
			if side == "limits" {
				return limit
			}
			return request
		}
		if (name == "cpu" || name == "memory") && workload.Pod("spec.resources").IsAbsent() {
			for _, container := range workload.Containers() {
				if own := pick(l.resourcesOf(container, name)); own.isAbsent() {
					r.reportUncounted(own.at, q.hard[counted])
				}
			}
		}
		r.take(q, counted, containers, pick(l.podResources(workload, name)), pods)
	}
}

// reportUncounted refuses only in a namespace that the app makes: another may have a LimitRange with defaults.
func (r *run) reportUncounted(at model.Value, hard amount) {
	message := fmt.Sprintf("is required by %s, so no pod is admitted", hard.at.Object())
	const remedy = "Set it, or give the namespace a LimitRange with a default."
	if link := linkOf(at.Object(), model.LivesIn); link != nil && link.Target != nil && link.Sure && link.Target.Stack == link.From.Stack {
		r.at(at).see(hard.at).refuse(message, remedy)
		return
	}
	r.at(at).see(hard.at).warn(message, remedy+" If it has one, name that"+asExternal)
}

// take adds some copies of an amount to what is used, and reports the object that goes over the quota.
func (r *run) take(q *quota, counted string, at model.Value, each amount, copies int) {
	hard := q.hard[counted]
	if !hard.isKnown() || !each.isKnown() {
		return
	}
	const remedy = "Ask for less, or raise the quota."
	if each.at.Object() != nil && each.exceeds(hard) {
		r.at(at).see(hard.at).refuse(fmt.Sprintf("needs %s of %s, and %s allows %s in all, so it is never admitted", each, counted, hard.at.Object(), hard), remedy)
		return
	}
	before := q.used[counted]
	q.used[counted] = before.plus(each.times(copies))
	if q.used[counted].exceeds(hard) && !before.exceeds(hard) {
		r.at(at).see(hard.at).warn(
			fmt.Sprintf("brings the namespace's %s to %s, and %s allows %s, so some are refused", counted, q.used[counted], hard.at.Object(), hard), remedy)
	}
}

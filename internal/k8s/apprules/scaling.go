package apprules

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
)

// scalings returns the links from autoscalers to the workloads that they certainly scale.
func (r *run) scalings() (links []*model.Link) {
	for _, autoscaler := range slices.Concat(r.All(model.Autoscaler), r.All(model.ScaledObject)) {
		if link := linkOf(autoscaler, model.Scales); link != nil && link.Target != nil && link.Sure {
			links = append(links, link)
		}
	}
	return links
}

var autoscalerConflict = &rule{
	name:     "autoscaler-conflict",
	summary:  "What an autoscaler aims at has replicas, and no other autoscaler.",
	severity: diag.Warning,
	check: func(r *run) {
		var first memo[*model.Object, *model.Link]
		for _, link := range r.scalings() {
			target := link.Target
			if target.MakesPods() && !slices.Contains(scalable, target.Kind) {
				r.at(link.At).see(nameField(target)).breaks(link).warn(fmt.Sprintf("names %s, which has no replicas to scale", target), "Remove the autoscaler.")
			} else if earlier := first.get(target, func() *model.Link { return link }); earlier != link {
				r.at(link.At).see(earlier.At).breaks(link).warn(
					fmt.Sprintf("names %s, as %s does, so neither scales it", target, earlier.From), "Put all the metrics in one autoscaler.")
			}
		}
	},
}

var autoscalerFixedReplicas = &rule{
	name:     "autoscaler-fixed-replicas",
	summary:  "A workload with an autoscaler does not set its replicas, unless Terraform ignores changes to them.",
	severity: diag.Error,
	check: func(r *run) {
		reported := map[*model.Object]bool{}
		for _, link := range r.scalings() {
			target := link.Target
			if !slices.Contains(scalable, target.Kind) || reported[target] || target.Ignores("spec", "replicas") {
				continue
			}
			if replicas := target.Get("spec.replicas"); replicas.IsKnown() {
				reported[target] = true
				r.at(replicas).see(link.At).refuse(
					fmt.Sprintf("is set beside %s, so each apply undoes its scaling", link.From), "Leave it out, and set the autoscaler's minimum.")
			}
		}
	},
}

var autoscalerRequests = &rule{
	name:     "autoscaler-requests",
	summary:  "The containers whose utilization an autoscaler measures exist, and request that resource.",
	severity: diag.Warning,
	check: func(r *run) {
		for _, link := range r.scalings() {
			autoscaler := link.From
			if autoscaler.Kind != model.Autoscaler || !slices.Contains(scalable, link.Target.Kind) {
				continue
			}
			if autoscaler.Get("apiVersion").Text() == "autoscaling/v1" {
				// That version keeps its other metrics in an annotation.
				if autoscaler.Get("metadata.annotations").Key("autoscaling.alpha.kubernetes.io/metrics").IsAbsent() {
					r.needRequest(link, autoscaler.Get("spec.targetCPUUtilizationPercentage"), "cpu", link.Target.RunningContainers())
				}
				continue
			}
			measures := false
			for metric := range autoscaler.Get("spec.metrics").Items() {
				measures = true
				source, containers := metric.Get("resource"), link.Target.RunningContainers()
				if metric.Get("containerResource").IsKnown() {
					source = metric.Get("containerResource")
					containers = r.measured(link, source.Get("container"), containers)
				}
				if source.Get("target.type").Is("Utilization") == model.Yes && source.Get("name").IsKnown() {
					r.needRequest(link, source.Get("name"), source.Get("name").Text(), containers)
				}
			}
			if !measures {
				r.needRequest(link, autoscaler.Get("spec.metrics"), "cpu", link.Target.RunningContainers())
			}
		}
	},
}

// measured returns the container that a metric names, and reports one that is not there.
func (r *run) measured(link *model.Link, name model.Value, containers []model.Value) []model.Value {
	var names []string
	for _, container := range containers {
		switch match := container.Get("name").Is(name.Text()); {
		case match == model.Maybe || !name.IsKnown():
			return nil
		case match == model.Yes:
			return []model.Value{container}
		}
		names = append(names, container.Get("name").Text())
	}
	r.at(name).see(link.Target.Pod("spec.containers")).suggest(suggestAmong(name.Text(), names)).breaks(link).warn(
		fmt.Sprintf("is not a container of %s, so the autoscaler has nothing to measure", link.Target), "Name one of its containers.")
	return nil
}

func (r *run) needRequest(link *model.Link, at model.Value, resource string, containers []model.Value) {
	workload := link.Target
	if !workload.Pod("spec.resources").IsAbsent() {
		return
	}
	for _, container := range containers {
		if request, _ := r.limitsFor(workload).resourcesOf(container, resource); request.isAbsent() {
			r.at(at).see(request.at).breaks(link).warn(
				fmt.Sprintf("asks for a share of the %s request, which container %q of %s lacks, so the autoscaler cannot work", resource, container.Get("name").Text(), workload),
				fmt.Sprintf("Give each container a %s request.", resource))
			return
		}
	}
}

var budgetBlocksDrain = &rule{
	name:     "budget-blocks-drain",
	summary:  "A disruption budget lets at least one pod go at the lowest number of replicas, and is the only budget of its pods.",
	severity: diag.Warning,
	check: func(r *run) {
		var least memo[*model.Selection, replicas]
		var budgetOf memo[*model.Object, *model.Link]
		var sharing memo[*model.Selection, *model.Link]
		for _, budget := range r.All(model.Budget) {
			link := linkOf(budget, model.Protects)
			if link == nil || !budget.Settled {
				continue
			}
			selection := r.Selected(link)
			if !selection.Sure || len(selection.Objects) == 0 {
				continue
			}
			earlier := sharing.get(selection, func() *model.Link { return link })
			if earlier == link {
				for _, workload := range selection.Objects {
					if other := budgetOf.get(workload, func() *model.Link { return link }); other != link {
						earlier = other
					}
				}
			}
			if earlier != link && earlier.From.Stack == budget.Stack {
				r.at(link.At).see(earlier.At).warn(
					fmt.Sprintf("selects pods that %s selects too, and a pod with two budgets cannot be evicted", earlier.From), "Give each pod one budget.")
			}
			pods := least.get(selection, func() replicas { return r.leastReplicas(selection.Objects) })
			const remedy = "Set the most that may be unavailable to 1, or run more replicas than must be available."
			minimum, maximum := budget.Get("spec.minAvailable"), budget.Get("spec.maxUnavailable")
			switch {
			case pods.known && pods.count == 0:
			case maximum.Is("0", "0%") == model.Yes:
				r.at(maximum).see(pods.at).warn(fmt.Sprintf("lets no pod of %s go, so it blocks every drain of their nodes", selection.Objects[0]), "Allow at least 1.")
			case minimum.Text() == "100%":
				r.at(minimum).see(pods.at).warn(fmt.Sprintf("lets no pod of %s go, so it blocks every drain of their nodes", selection.Objects[0]), "Ask for less.")
			case pods.known && mustStay(minimum, pods.count) >= pods.count && !r.isExternal(link.Scope, ""):
				r.at(minimum).see(pods.at).warn(
					fmt.Sprintf("lets no pod of %s go at a total of %d replicas, so it blocks every drain of their nodes", selection.Objects[0], pods.count), remedy)
			}
		}
	},
}

// mustStay returns a count or a percentage as pods, rounded up as Kubernetes does, or 0 if it is not known.
func mustStay(minimum model.Value, pods int) int {
	digits, percent := strings.CutSuffix(minimum.Text(), "%")
	n, _ := strconv.Atoi(digits)
	if percent {
		return (n*pods + 99) / 100
	}
	return n
}

// replicas is a number of pods, and a place that sets it.
type replicas struct {
	count int
	known bool
	at    model.Value
}

// leastReplicas returns how many pods some workloads have when their autoscalers are at their minimum.
func (r *run) leastReplicas(workloads []*model.Object) replicas {
	total := replicas{known: true, at: nameField(workloads[0])}
	for i, workload := range workloads {
		if !slices.Contains(scalable, workload.Kind) || !r.knowsScalersOf(workload) {
			total.known = false
			break
		}
		at := workload.Get("spec.replicas")
		known := !workload.Ignores("spec", "replicas")
		for _, user := range workload.Users {
			if user.Verb == model.Scales {
				at, known = user.From.Get("spec.minReplicas"), user.From.Settled
			}
		}
		count, isNumber := at.Int(1)
		total.count, total.known = total.count+count, total.known && known && isNumber
		if i == 0 {
			total.at = at
		}
	}
	return total
}

// knowsScalersOf reports whether nothing but the autoscalers among a workload's users may scale it.
func (r *run) knowsScalersOf(workload *model.Object) bool {
	scope := workload.Scope(model.Autoscaler).AnyStack()
	if !workload.Name.Known() || r.isExternal(scope, "") || r.Unplaced(scope) != nil || r.MayHideIn(scope) {
		return false
	}
	scaled := r.made.get(scope, func() map[string]bool {
		names := map[string]bool{}
		if autoscalers := r.In(scope); autoscalers != nil {
			for _, autoscaler := range autoscalers.Objects {
				if link := linkOf(autoscaler, model.Scales); link == nil || !link.Sure {
					names[model.Any] = true
				}
			}
		}
		// KEDA's ScaledObject names its target as an autoscaler does.
		if custom := r.In(workload.Scope(model.Custom).AnyStack()); custom != nil {
			for _, o := range custom.Objects {
				names[o.Get("spec.scaleTargetRef.name").Text()] = true
			}
		}
		return names
	})
	return !scaled[model.Any] && !scaled[string(workload.Name)]
}

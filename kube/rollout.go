package kube

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/kubesynth/kubesynth/internal/k8s/plugin"
	"github.com/kubesynth/kubesynth/kubernetes/daemonsetv1"
	"github.com/kubesynth/kubesynth/kubernetes/deploymentv1"
	"github.com/kubesynth/kubesynth/kubernetes/statefulsetv1"
)

// Rollout says how a workload's pods give way to new ones.
type Rollout struct {
	// Surge is how many more pods may run meanwhile, and Unavailable how many may be missing, as in "1" or "25%".
	// A StatefulSet takes neither.
	Surge, Unavailable string
	// MinReady is how long a new pod must have been ready before it counts.
	MinReady time.Duration

	// Recreate stops all of a Deployment's pods first. That is the default if they mount a [SharedClaim] that only one node can have.
	Recreate bool
	// Deadline is how long a Deployment's rollout may make no progress, by default ten minutes.
	Deadline time.Duration

	// OnDelete leaves each pod of a StatefulSet or a DaemonSet as it is until someone deletes it.
	OnDelete bool
	// Partition leaves a StatefulSet's first pods, so many of them, as they are.
	Partition int
	// Parallel starts and stops a StatefulSet's pods together, and not one by one.
	Parallel bool
}

// Rollout sets how the Deployment's pods give way to new ones.
func (d Deployment) Rollout(r Rollout) {
	defer lock()()
	if w, t, isNew := r.record(d.Workload, "Surge", "Unavailable", "Recreate", "Deadline"); isNew {
		t.to("Strategy.RollingUpdate", "").maps("MaxSurge=Surge", "MaxUnavailable=Unavailable")
		spec := w.base.(*deploymentv1.DeploymentV1Config).Spec
		spec.Strategy, spec.MinReadySeconds = r.ofDeployment(w), t.to("MinReadySeconds", "MinReady").seconds(r.MinReady)
		spec.ProgressDeadlineSeconds = t.to("ProgressDeadlineSeconds", "Deadline").seconds(r.Deadline)
	}
}

// Rollout sets how the DaemonSet's pods give way to new ones.
func (d DaemonSet) Rollout(r Rollout) {
	defer lock()()
	if w, t, isNew := r.record(d.Workload, "Surge", "Unavailable", "OnDelete"); isNew {
		t.to("Strategy.RollingUpdate", "").maps("MaxSurge=Surge", "MaxUnavailable=Unavailable")
		spec := w.base.(*daemonsetv1.DaemonSetV1Config).Spec
		spec.Strategy, spec.MinReadySeconds = r.ofDaemonSet(), t.to("MinReadySeconds", "MinReady").seconds(r.MinReady)
	}
}

// Rollout sets how the StatefulSet's pods give way to new ones.
func (s StatefulSet) Rollout(r Rollout) {
	defer lock()()
	if w, t, isNew := r.record(s.Workload, "OnDelete", "Partition", "Parallel"); isNew {
		t.maps("UpdateStrategy[0].RollingUpdate[0].Partition=Partition")
		spec := w.base.(*statefulsetv1.StatefulSetV1Config).Spec
		spec.UpdateStrategy, spec.MinReadySeconds = r.ofStatefulSet(), t.to("MinReadySeconds", "MinReady").seconds(r.MinReady)
		if r.Parallel {
			spec.PodManagementPolicy = new("Parallel")
		}
	}
}

// record refuses the fields that a kind does not take, and reports whether this is the workload's first such call.
func (r Rollout) record(of Workload, takes ...string) (w *workload, t cursor, isNew bool) {
	w, t = of.call("Rollout")
	t = t.under("Spec")
	isSet := map[string]bool{
		"Surge": r.Surge != "", "Unavailable": r.Unavailable != "", "Recreate": r.Recreate, "Deadline": r.Deadline != 0,
		"OnDelete": r.OnDelete, "Partition": r.Partition != 0, "Parallel": r.Parallel,
	}
	for _, field := range sortedKeys(isSet) {
		if isSet[field] && !slices.Contains(takes, field) {
			t.in(field).refuse(plugin.KubeArgument, "", "does not apply to a "+w.kind, "Remove it.")
		} else if isRolling := field == "Surge" || field == "Unavailable" || field == "Partition"; isSet[field] && isRolling && (r.Recreate || r.OnDelete) {
			t.in(field).refuse(plugin.KubeArgument, "", "is for a rolling update, and goes with neither Recreate nor OnDelete", "Remove one of them.")
		}
	}
	w.rebuild()
	return w, t, t.once("rollout", fmt.Sprintf("%+v", r))
}

// Each strategy is written out in full, since the provider would keep the last one.

func (r Rollout) ofDeployment(w *workload) *deploymentv1.DeploymentV1SpecStrategy {
	// A new pod on another node could not attach the disk while the old one runs.
	if r.Recreate || r.Surge+r.Unavailable == "" && w.builder.holdsDisk {
		return &deploymentv1.DeploymentV1SpecStrategy{Type: new("Recreate")}
	}
	return &deploymentv1.DeploymentV1SpecStrategy{Type: new(deploymentStrategy.name), RollingUpdate: &deploymentv1.DeploymentV1SpecStrategyRollingUpdate{
		MaxSurge: text(cmp.Or(r.Surge, deploymentStrategy.maxSurge)), MaxUnavailable: text(cmp.Or(r.Unavailable, deploymentStrategy.maxUnavailable)),
	}}
}

func (r Rollout) ofDaemonSet() *daemonsetv1.DaemonSetV1SpecStrategy {
	if r.OnDelete {
		return &daemonsetv1.DaemonSetV1SpecStrategy{Type: new("OnDelete")}
	}
	if strings.Trim(r.Surge, "0%") != "" { // It takes only one of the two.
		r.Unavailable = cmp.Or(r.Unavailable, "0")
	}
	return &daemonsetv1.DaemonSetV1SpecStrategy{Type: new(daemonSetStrategy.name), RollingUpdate: &daemonsetv1.DaemonSetV1SpecStrategyRollingUpdate{
		MaxSurge: text(cmp.Or(r.Surge, daemonSetStrategy.maxSurge)), MaxUnavailable: text(cmp.Or(r.Unavailable, daemonSetStrategy.maxUnavailable)),
	}}
}

func (r Rollout) ofStatefulSet() []*statefulsetv1.StatefulSetV1SpecUpdateStrategy {
	if r.OnDelete {
		return []*statefulsetv1.StatefulSetV1SpecUpdateStrategy{{Type: new("OnDelete")}}
	}
	return []*statefulsetv1.StatefulSetV1SpecUpdateStrategy{{
		Type: new("RollingUpdate"), RollingUpdate: []*statefulsetv1.StatefulSetV1SpecUpdateStrategyRollingUpdate{{Partition: new(float64(r.Partition))}},
	}}
}

package kube

import (
	"strconv"

	"github.com/kubesynth/kubesynth/kubernetes/poddisruptionbudgetv1"
)

// replicated has the methods of the workloads that have a number of pods.
type replicated struct{ workload Workload }

// Replicas fixes the number of pods. Without the call the number is the cluster's, so removing it changes nothing.
func (r replicated) Replicas(count int) {
	defer lock()()
	w, t := r.workload.call("Replicas")
	if replicas := strconv.Itoa(count); t.once("replicas", replicas) {
		t.to("Spec.Replicas", "")
		*fieldOf[*string](w.base, "Spec", "Replicas") = &replicas
		w.rebuild()
	}
}

// LimitDisruption declares a PodDisruptionBudget, so that draining nodes takes down at most so many pods at a time.
func (r replicated) LimitDisruption(maxUnavailable int) Object[*poddisruptionbudgetv1.PodDisruptionBudgetV1Config, *poddisruptionbudgetv1.PodDisruptionBudgetV1] {
	defer lock()()
	w, _ := r.workload.call("LimitDisruption")
	t := w.newPart(w.namespace, "PodDisruptionBudget", w.name)
	t.to("Spec", "LimitDisruption")
	return create(t.object, poddisruptionbudgetv1.NewPodDisruptionBudgetV1, &poddisruptionbudgetv1.PodDisruptionBudgetV1Config{
		Metadata: t.object.metadata(),
		Spec:     &poddisruptionbudgetv1.PodDisruptionBudgetV1Spec{MaxUnavailable: new(strconv.Itoa(maxUnavailable)), Selector: w.pods.selector()},
	})
}

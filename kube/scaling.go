package kube

import (
	"cmp"
	"strconv"

	"github.com/kubesynth/kubesynth/kubernetes/horizontalpodautoscalerv2"
	"github.com/kubesynth/kubesynth/kubernetes/poddisruptionbudgetv1"
)

// Scale is the range and the aim of an autoscaler.
type Scale struct {
	// Min is 1 if unset.
	Min, Max int
	// These are the average use to aim at, as a part of the containers' Requests. With neither, it is 80% of the CPU.
	CPUPercent, MemoryPercent int
}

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

// Autoscale declares a HorizontalPodAutoscaler.
func (r replicated) Autoscale(scale Scale) Object[*horizontalpodautoscalerv2.HorizontalPodAutoscalerV2Config, *horizontalpodautoscalerv2.HorizontalPodAutoscalerV2] {
	defer lock()()
	w, _ := r.workload.call("Autoscale")
	t := w.cluster.newObject(w.namespace, "HorizontalPodAutoscaler", w.name).to("Spec", "Scale")
	t.to("MinReplicas", "Min")
	t.to("MaxReplicas", "Max")
	spec := &horizontalpodautoscalerv2.HorizontalPodAutoscalerV2Spec{
		ScaleTargetRef: &horizontalpodautoscalerv2.HorizontalPodAutoscalerV2SpecScaleTargetRef{ApiVersion: new("apps/v1"), Kind: &w.kind, Name: w.nameReference()},
		MinReplicas:    number(cmp.Or(scale.Min, 1)),
		MaxReplicas:    new(float64(scale.Max)),
	}
	aim := func(field, resource string, percent int) {
		if percent == 0 {
			return
		}
		t.to("Metric"+entry(len(spec.Metric)), field)
		spec.Metric = append(spec.Metric, &horizontalpodautoscalerv2.HorizontalPodAutoscalerV2SpecMetric{Type: new("Resource"), Resource: &horizontalpodautoscalerv2.HorizontalPodAutoscalerV2SpecMetricResource{
			Name:   &resource,
			Target: &horizontalpodautoscalerv2.HorizontalPodAutoscalerV2SpecMetricResourceTarget{Type: new("Utilization"), AverageUtilization: number(percent)},
		}})
	}
	if scale.CPUPercent == 0 && scale.MemoryPercent == 0 {
		scale.CPUPercent = 80 // Kubernetes' default. With no metric, the provider would keep the last ones.
	}
	aim("CPUPercent", "cpu", scale.CPUPercent)
	aim("MemoryPercent", "memory", scale.MemoryPercent)
	return create(t.object, horizontalpodautoscalerv2.NewHorizontalPodAutoscalerV2, &horizontalpodautoscalerv2.HorizontalPodAutoscalerV2Config{Metadata: t.object.metadata(), Spec: spec})
}

// LimitDisruption declares a PodDisruptionBudget, so that draining nodes takes down at most so many pods at a time.
func (r replicated) LimitDisruption(maxUnavailable int) Object[*poddisruptionbudgetv1.PodDisruptionBudgetV1Config, *poddisruptionbudgetv1.PodDisruptionBudgetV1] {
	defer lock()()
	w, _ := r.workload.call("LimitDisruption")
	t := w.cluster.newObject(w.namespace, "PodDisruptionBudget", w.name)
	t.to("Spec", "LimitDisruption")
	return create(t.object, poddisruptionbudgetv1.NewPodDisruptionBudgetV1, &poddisruptionbudgetv1.PodDisruptionBudgetV1Config{
		Metadata: t.object.metadata(),
		Spec:     &poddisruptionbudgetv1.PodDisruptionBudgetV1Spec{MaxUnavailable: new(strconv.Itoa(maxUnavailable)), Selector: w.selector(t.object)},
	})
}

package kube

import (
	"cmp"
	"time"

	hpa "github.com/kubesynth/kubesynth/kubernetes/horizontalpodautoscalerv2"
	"github.com/kubesynth/kubesynth/kubernetes/meta"
)

// Scale is the range and the aim of an autoscaler.
type Scale struct {
	// Min is 1 if unset.
	Min, Max int
	// These are the average use to aim at, as a part of the containers' Requests. With no aim at all, it is 80% of the CPU.
	CPUPercent, MemoryPercent int
	// Metrics are further aims, which take an adapter in the cluster.
	Metrics []Metric
	// Up and Down slow the autoscaler down.
	Up, Down Pace
}

// Metric is a custom metric of the pods, and the average to aim at for each, such as "100" or "500m".
type Metric struct {
	Name, Average string
	// External says that it is a total from outside the pods, such as a queue's length. Labels pick its series.
	External bool
	Labels   Labels
}

// Pace limits an autoscaler in one direction.
type Pace struct {
	// Window is how long it goes by its most careful recent choice: by default no time going up, and five minutes going down.
	Window time.Duration
	// Pods and Percent are the most that it adds or removes in a Period, by default a minute. With both, the larger holds.
	Pods, Percent int
	Period        time.Duration
}

// Autoscale declares a HorizontalPodAutoscaler.
func (r replicated) Autoscale(scale Scale) Object[*hpa.HorizontalPodAutoscalerV2Config, *hpa.HorizontalPodAutoscalerV2] {
	defer lock()()
	w, _ := r.workload.call("Autoscale")
	t := w.newPart(w.namespace, "HorizontalPodAutoscaler", w.name).to("Spec", "Scale")
	t.to("MinReplicas", "Min")
	t.to("MaxReplicas", "Max")
	spec := &hpa.HorizontalPodAutoscalerV2Spec{
		ScaleTargetRef: &hpa.HorizontalPodAutoscalerV2SpecScaleTargetRef{ApiVersion: new("apps/v1"), Kind: &w.kind, Name: w.nameReference()},
		MinReplicas:    number(cmp.Or(scale.Min, 1)),
		MaxReplicas:    new(float64(scale.Max)),
		Behavior:       scale.behavior(t),
	}
	aim := func(field, resource string, percent int) {
		if percent == 0 {
			return
		}
		t.to("Metric"+entry(len(spec.Metric)), field)
		spec.Metric = append(spec.Metric, &hpa.HorizontalPodAutoscalerV2SpecMetric{Type: new("Resource"), Resource: &hpa.HorizontalPodAutoscalerV2SpecMetricResource{
			Name:   &resource,
			Target: &hpa.HorizontalPodAutoscalerV2SpecMetricResourceTarget{Type: new("Utilization"), AverageUtilization: number(percent)},
		}})
	}
	if scale.CPUPercent == 0 && scale.MemoryPercent == 0 && len(scale.Metrics) == 0 {
		scale.CPUPercent = 80 // Kubernetes' default. With no metric, the provider would keep the last ones.
	}
	aim("CPUPercent", "cpu", scale.CPUPercent)
	aim("MemoryPercent", "memory", scale.MemoryPercent)
	for i, metric := range scale.Metrics {
		spec.Metric = append(spec.Metric, metric.build(t.to("Metric"+entry(len(spec.Metric)), "Metrics"+entry(i))))
	}
	return create(t.object, hpa.NewHorizontalPodAutoscalerV2, &hpa.HorizontalPodAutoscalerV2Config{Metadata: t.object.metadata(), Spec: spec})
}

type (
	metricSpec = hpa.HorizontalPodAutoscalerV2SpecMetric
	scaleUp    = hpa.HorizontalPodAutoscalerV2SpecBehaviorScaleUp
	scaleDown  = hpa.HorizontalPodAutoscalerV2SpecBehaviorScaleDown
	upPolicy   = hpa.HorizontalPodAutoscalerV2SpecBehaviorScaleUpPolicy
	downPolicy = hpa.HorizontalPodAutoscalerV2SpecBehaviorScaleDownPolicy
)

func (m Metric) build(t cursor) *metricSpec {
	var selector []*meta.LabelSelector
	if len(m.Labels) > 0 {
		selector = []*meta.LabelSelector{{MatchLabels: textMap(m.Labels)}}
	}
	for _, source := range []string{"Pods", "External"} {
		t.maps(source+".Metric.Name=Name", source+".Metric.Selector[0].MatchLabels=Labels", source+".Target=Average", source+".Target.AverageValue=Average")
	}
	if m.External {
		return &metricSpec{Type: new("External"), External: &hpa.HorizontalPodAutoscalerV2SpecMetricExternal{
			Metric: &hpa.HorizontalPodAutoscalerV2SpecMetricExternalMetric{Name: text(m.Name), Selector: selector},
			Target: &hpa.HorizontalPodAutoscalerV2SpecMetricExternalTarget{Type: new("AverageValue"), AverageValue: text(m.Average)},
		}}
	}
	return &metricSpec{Type: new("Pods"), Pods: &hpa.HorizontalPodAutoscalerV2SpecMetricPods{
		Metric: &hpa.HorizontalPodAutoscalerV2SpecMetricPodsMetric{Name: text(m.Name), Selector: selector},
		Target: &hpa.HorizontalPodAutoscalerV2SpecMetricPodsTarget{Type: new("AverageValue"), AverageValue: text(m.Average)},
	}}
}

// build fills in Kubernetes' own pace where the program sets none, since the provider would keep the last one.
func (p Pace) build(t cursor, own Pace) (window *float64, policies []*upPolicy) {
	if p.Pods == 0 && p.Percent == 0 {
		p.Pods, p.Percent, p.Period = own.Pods, own.Percent, cmp.Or(p.Period, own.Period)
	}
	period := t.in("Period").seconds(cmp.Or(p.Period, time.Minute))
	for i, most := range []int{p.Pods, p.Percent} {
		if unit := []string{"Pods", "Percent"}[i]; most != 0 {
			t.under("Policy"+entry(len(policies))).maps("Value="+unit, "PeriodSeconds=Period")
			policies = append(policies, &upPolicy{Type: &unit, Value: number(most), PeriodSeconds: cmp.Or(period, new(1.0))})
		}
	}
	return cmp.Or(t.to("StabilizationWindowSeconds", "Window").seconds(cmp.Or(p.Window, own.Window)), new(0.0)), policies
}

func (s Scale) behavior(t cursor) *hpa.HorizontalPodAutoscalerV2SpecBehavior {
	up, down := &scaleUp{SelectPolicy: new("Max")}, &scaleDown{SelectPolicy: new("Max")}
	up.StabilizationWindowSeconds, up.Policy = s.Up.build(t.to("Behavior.ScaleUp[0]", "Up"), Pace{Pods: 4, Percent: 100, Period: 15 * time.Second})
	window, policies := s.Down.build(t.to("Behavior.ScaleDown[0]", "Down"), Pace{Window: 5 * time.Minute, Percent: 100, Period: 15 * time.Second})
	down.StabilizationWindowSeconds = window
	for _, p := range policies {
		down.Policy = append(down.Policy, &downPolicy{Type: p.Type, Value: p.Value, PeriodSeconds: p.PeriodSeconds})
	}
	return &hpa.HorizontalPodAutoscalerV2SpecBehavior{ScaleUp: []*scaleUp{up}, ScaleDown: []*scaleDown{down}}
}

package defaults

import (
	"github.com/kubesynth/kubesynth/kubernetes/horizontalpodautoscalerv1"
	v2 "github.com/kubesynth/kubesynth/kubernetes/horizontalpodautoscalerv2"
	"github.com/kubesynth/kubesynth/kubernetes/limitrangev1"
)

// cpuTarget is the utilization, in percent, for an autoscaler without a metric.
const cpuTarget = 80.0

func autoscalerV1(config *horizontalpodautoscalerv1.HorizontalPodAutoscalerV1Config) {
	if annotations := *in(in(config.Metadata).Annotations); annotations["autoscaling.alpha.kubernetes.io/metrics"] == nil {
		unsetTo(&in(config.Spec).TargetCpuUtilizationPercentage, cpuTarget)
	}
}

func autoscalerV2(config *v2.HorizontalPodAutoscalerV2Config) {
	spec := in(config.Spec)
	if spec.Metric == nil {
		spec.Metric = []*v2.HorizontalPodAutoscalerV2SpecMetric{{
			Type: new("Resource"),
			Resource: &v2.HorizontalPodAutoscalerV2SpecMetricResource{
				Name:   new("cpu"),
				Target: &v2.HorizontalPodAutoscalerV2SpecMetricResourceTarget{Type: new("Utilization"), AverageUtilization: new(cpuTarget)},
			},
		}}
	}
	// An update sends the whole behavior, and with it a window of 0 for a scale_down that is unset.
	if behavior := in(spec.Behavior); behavior.ScaleUp == nil && behavior.ScaleDown != nil {
		behavior.ScaleUp = []*v2.HorizontalPodAutoscalerV2SpecBehaviorScaleUp{{
			SelectPolicy: new("Max"),
			Policy: []*v2.HorizontalPodAutoscalerV2SpecBehaviorScaleUpPolicy{
				{Type: new("Pods"), Value: new(4.0), PeriodSeconds: new(15.0)},
				{Type: new("Percent"), Value: new(100.0), PeriodSeconds: new(15.0)},
			},
		}}
	}
}

func limitRange(config *limitrangev1.LimitRangeV1Config) {
	for _, limit := range inEach(in(config.Spec).Limit) {
		// The server derives the default request from any of these.
		if valueOf(limit.Type, "") == "Container" && limit.Default == nil && limit.Max == nil && limit.Min == nil {
			unsetTo(&limit.DefaultRequest, map[string]*string{})
		}
	}
}

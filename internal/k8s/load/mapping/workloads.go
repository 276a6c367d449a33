package mapping

import (
	"maps"

	autoscalingv2 "k8s.io/api/autoscaling/v2"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/kubesynth/kubesynth/internal/k8s/fields"
)

func adaptReplicationController(controller *corev1.ReplicationController, _ *mapper) {
	template := controller.Spec.Template
	if template == nil {
		return
	}
	if len(controller.Spec.Selector) == 0 {
		controller.Spec.Selector = template.Labels
	}
}

var generatedJobLabels = []string{"controller-uid", "job-name", batchv1.ControllerUidLabel, batchv1.JobNameLabel}

func tidyJob(job *batchv1.Job, m *mapper) {
	if job.Spec.TTLSecondsAfterFinished != nil {
		m.warn("spec.ttlSecondsAfterFinished", "once the cluster has deleted the finished Job, the next apply runs it again")
	}
	if job.Spec.ManualSelector != nil && *job.Spec.ManualSelector {
		return
	}
	m.computes("spec.template.metadata.labels")
	if m.exported {
		job.Spec.Selector = nil
	}
	for _, label := range generatedJobLabels {
		delete(job.Labels, label)
		delete(job.Spec.Template.Labels, label)
	}
}

func tidyJobSpec(spec *batchv1.JobSpec, _ *mapper) {
	var failurePolicy any
	if spec.PodFailurePolicy != nil {
		failurePolicy = spec.PodFailurePolicy
	}
	if policy := spec.PodReplacementPolicy; policy != nil && string(*policy) == fields.ServerDefault("batch.JobSpec.podReplacementPolicy", failurePolicy) {
		spec.PodReplacementPolicy = nil
	}
}

func adaptJobSpec(spec *batchv1.JobSpec, m *mapper) {
	if spec.Completions == nil && spec.Parallelism != nil {
		m.refuse("sends 1 when this is unset, which would end a work queue after its first pod", "completions")
	}
	if spec.CompletionMode != nil && *spec.CompletionMode == batchv1.IndexedCompletion &&
		(spec.BackoffLimitPerIndex == nil || spec.MaxFailedIndexes == nil) {
		m.refuse("sends 0 for an Indexed Job's unset backoffLimitPerIndex or maxFailedIndexes, which fails the Job early", "completionMode")
	}
}

func adaptExitCodes(codes *batchv1.PodFailurePolicyOnExitCodesRequirement, m *mapper) {
	if codes.ContainerName == nil {
		m.refuse("crashes when this is unset", "containerName")
	}
}

func adaptMetricTarget(target *autoscalingv2.MetricTarget, m *mapper) {
	if target.Value != nil && target.Type != autoscalingv2.ValueMetricType ||
		target.AverageValue != nil && target.Type != autoscalingv2.AverageValueMetricType ||
		target.AverageUtilization != nil && target.Type != autoscalingv2.UtilizationMetricType {
		m.refuse("sends only the value that the target's type names", "type")
	}
}

// adaptScalingBehavior writes Kubernetes' default policies, since the provider requires some.
func adaptScalingBehavior(behavior *autoscalingv2.HorizontalPodAutoscalerBehavior, _ *mapper) {
	if up := behavior.ScaleUp; up != nil && len(up.Policies) == 0 {
		up.Policies = fields.FixedDefault[autoscalingv2.HPAScalingRules]("autoscaling.HorizontalPodAutoscalerBehavior.scaleUp").Policies
	}
	if down := behavior.ScaleDown; down != nil && len(down.Policies) == 0 {
		down.Policies = fields.FixedDefault[autoscalingv2.HPAScalingRules]("autoscaling.HorizontalPodAutoscalerBehavior.scaleDown").Policies
	}
}

func tidyLimit(limit *corev1.LimitRangeItem, _ *mapper) {
	if limit.Type == corev1.LimitTypeContainer {
		limit.Default = withDefaults(limit.Default, limit.Max)
		limit.DefaultRequest = withDefaults(withDefaults(limit.DefaultRequest, limit.Default), limit.Min)
	}
}

func withDefaults(given, defaults corev1.ResourceList) corev1.ResourceList {
	all := corev1.ResourceList{}
	maps.Copy(all, defaults)
	maps.Copy(all, given)
	return all
}

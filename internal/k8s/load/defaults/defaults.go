// Package defaults writes Kubernetes' default into the fields for which the provider keeps the last
// value when a config has none. Deleting such a line of YAML then resets the field, as with kubectl.
//
// A default is written only if it equals what the server holds for an object without the field, so
// that a deployed object shows no change, and only if the provider can update the field in place.
package defaults

import (
	"reflect"

	"github.com/kubesynth/kubesynth/cronjobv1"
	"github.com/kubesynth/kubesynth/internal/core/placeholder"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/kubernetes/daemonsetv1"
	"github.com/kubesynth/kubesynth/kubernetes/deploymentv1"
	"github.com/kubesynth/kubesynth/kubernetes/horizontalpodautoscalerv1"
	"github.com/kubesynth/kubesynth/kubernetes/horizontalpodautoscalerv2"
	"github.com/kubesynth/kubesynth/kubernetes/ingressclassv1"
	"github.com/kubesynth/kubesynth/kubernetes/limitrangev1"
	"github.com/kubesynth/kubesynth/kubernetes/servicev1"
	"github.com/kubesynth/kubesynth/kubernetes/statefulsetv1"
)

// Written returns a resource's config with the defaults, and leaves the given one as it is. Call it
// after the program's changes, since some defaults follow from other fields.
func Written[Config any](config Config) Config {
	var written any = config
	switch config := written.(type) {
	case *deploymentv1.DeploymentV1Config:
		written = filled(config, deployment)
	case *daemonsetv1.DaemonSetV1Config:
		written = filled(config, daemonSet)
	case *statefulsetv1.StatefulSetV1Config:
		written = filled(config, statefulSet)
	case *cronjobv1.CronJobV1Config:
		written = filled(config, cronJob)
	case *servicev1.ServiceV1Config:
		written = filled(config, service)
	case *ingressclassv1.IngressClassV1Config:
		written = filled(config, ingressClass)
	case *limitrangev1.LimitRangeV1Config:
		written = filled(config, limitRange)
	case *horizontalpodautoscalerv1.HorizontalPodAutoscalerV1Config:
		written = filled(config, autoscalerV1)
	case *horizontalpodautoscalerv2.HorizontalPodAutoscalerV2Config:
		written = filled(config, autoscalerV2)
	}
	return written.(Config)
}

func filled[T any](config *T, fill func(*T)) *T {
	copied := tree.Clone(reflect.ValueOf(config)).Interface().(*T)
	fill(copied)
	return copied
}

// unsetTo sets a field that is unset.
func unsetTo[T any](field **T, value T) {
	if *field == nil {
		*field = &value
	}
}

func isExpression(value any) bool { return placeholder.Lookup(reflect.ValueOf(value)) != nil }

// in returns a block to fill. For one that is unset or an expression, what is written goes nowhere.
func in[T any](block *T) *T {
	if block == nil || isExpression(block) {
		return new(T)
	}
	return block
}

// inNew is [in], except that it adds a block that is unset.
func inNew[T any](field **T) *T {
	unsetTo(field, *new(T))
	return in(*field)
}

// inEach returns [in] of each block of a list.
func inEach[T any](list []*T) (blocks []*T) {
	if len(list) == 0 || isExpression(list) {
		return nil
	}
	for _, block := range list {
		blocks = append(blocks, in(block))
	}
	return blocks
}

// valueOf returns a field's text, or the default if it is unset, or "" if it is an expression.
func valueOf(field *string, unset string) string {
	if field == nil {
		return unset
	}
	text, _ := tree.Build(field).Text()
	return text
}

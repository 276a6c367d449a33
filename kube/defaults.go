package kube

import (
	"fmt"

	"github.com/kubesynth/kubesynth/internal/k8s/fields"
)

// Kubernetes' defaults are written out, so that they come back when an edit is removed.
var (
	defaultScheduler          = fields.FixedDefault[string]("core.PodSpec.schedulerName")
	defaultTerminationMessage = fields.FixedDefault[string]("core.Container.terminationMessagePolicy")
	defaultPodManagement      = fields.FixedDefault[string]("apps.StatefulSetSpec.podManagementPolicy")
	defaultHistoryLimit       = fields.FixedDefault[float64]("apps.StatefulSetSpec.revisionHistoryLimit")
	defaultRetention          = fields.FixedDefault[map[string]string]("apps.StatefulSetSpec.persistentVolumeClaimRetentionPolicy")
	deploymentStrategy        = strategyOf("apps.DeploymentStrategy")
	daemonSetStrategy         = strategyOf("apps.DaemonSetUpdateStrategy")
)

type strategy struct{ name, maxSurge, maxUnavailable string }

func strategyOf(apiType string) strategy {
	rolling := fields.FixedDefault[map[string]any](apiType + ".rollingUpdate")
	return strategy{fields.FixedDefault[string](apiType + ".type"), fmt.Sprint(rolling["maxSurge"]), fmt.Sprint(rolling["maxUnavailable"])}
}

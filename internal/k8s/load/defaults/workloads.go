package defaults

import (
	"slices"

	"github.com/kubesynth/kubesynth/cronjobv1"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/syntax"
	"github.com/kubesynth/kubesynth/kubernetes/daemonsetv1"
	"github.com/kubesynth/kubesynth/kubernetes/deploymentv1"
	"github.com/kubesynth/kubesynth/kubernetes/statefulsetv1"
	"github.com/kubesynth/kubesynth/podspec"
)

const rollingUpdate = "RollingUpdate"

func deployment(config *deploymentv1.DeploymentV1Config) {
	spec := in(config.Spec)
	pod(in(spec.Template).Spec)
	strategy := inNew(&spec.Strategy)
	unsetTo(&strategy.Type, rollingUpdate)
	if valueOf(strategy.Type, "") == rollingUpdate {
		unsetTo(&strategy.RollingUpdate, deploymentv1.DeploymentV1SpecStrategyRollingUpdate{MaxSurge: new("25%"), MaxUnavailable: new("25%")})
	}
}

func daemonSet(config *daemonsetv1.DaemonSetV1Config) {
	spec := in(config.Spec)
	pod(in(spec.Template).Spec)
	strategy := inNew(&spec.Strategy)
	unsetTo(&strategy.Type, rollingUpdate)
	if valueOf(strategy.Type, "") == rollingUpdate {
		unsetTo(&strategy.RollingUpdate, daemonsetv1.DaemonSetV1SpecStrategyRollingUpdate{MaxSurge: new("0"), MaxUnavailable: new("1")})
	}
}

func statefulSet(config *statefulsetv1.StatefulSetV1Config) {
	spec := in(config.Spec)
	pod(in(spec.Template).Spec)
	if spec.PersistentVolumeClaimRetentionPolicy == nil {
		spec.PersistentVolumeClaimRetentionPolicy = []*statefulsetv1.StatefulSetV1SpecPersistentVolumeClaimRetentionPolicy{
			{WhenDeleted: new("Retain"), WhenScaled: new("Retain")},
		}
	}
}

func cronJob(config *cronjobv1.CronJobV1Config) {
	job := in(in(config.Spec).JobTemplate).Spec
	pod(in(in(job).Template).Spec)
}

func pod(spec *podspec.PodSpec) {
	spec = in(spec)
	unsetTo(&spec.SchedulerName, "default-scheduler")
	for _, container := range slices.Concat(inEach(spec.InitContainer), inEach(spec.Container)) {
		if image, known := tree.Build(container.Image).Text(); known {
			unsetTo(&container.ImagePullPolicy, syntax.DefaultPullPolicy(image))
		}
		unsetTo(&container.TerminationMessagePolicy, "File")
		resources := inNew(&container.Resources)
		unsetTo(&resources.Limits, map[string]*string{})
		unsetTo(&resources.Requests, map[string]*string{})
	}
	for _, volume := range inEach(spec.Volume) {
		unsetTo(&in(volume.AzureDisk).Kind, "Shared")
		unsetTo(&in(volume.Rbd).Keyring, "/etc/ceph/keyring")
	}
}

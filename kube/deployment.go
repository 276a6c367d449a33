package kube

import (
	"github.com/kubesynth/kubesynth/kubernetes/daemonsetv1"
	"github.com/kubesynth/kubesynth/kubernetes/deploymentv1"
)

// Deployment is a handle to a Deployment. It also has the methods of [Object] and [Workload].
type Deployment struct {
	Object[*deploymentv1.DeploymentV1Config, *deploymentv1.DeploymentV1]
	Workload
	replicated
}

// Deployment declares a Deployment. It starts with one pod, and then keeps the number that the
// cluster has, unless you call Replicas or Autoscale.
func (ns Namespace) Deployment(name string, template Template) Deployment {
	defer lock()()
	w, t := ns.newWorkload("Deployment", name, template)
	object := create(w.object, deploymentv1.NewDeploymentV1, &deploymentv1.DeploymentV1Config{
		Metadata:  w.labelledMetadata(),
		Lifecycle: restartable(),
		Spec: &deploymentv1.DeploymentV1Spec{
			Selector: w.selector(),
			Template: &deploymentv1.DeploymentV1SpecTemplate{Metadata: w.templateMetadata, Spec: w.spec},
			Strategy: Rollout{}.ofDeployment(w),
		},
	})
	return Deployment{object, w.complete(t), replicated{Workload{w}}}
}

// DaemonSet is a handle to a DaemonSet. It also has the methods of [Object] and [Workload].
type DaemonSet struct {
	Object[*daemonsetv1.DaemonSetV1Config, *daemonsetv1.DaemonSetV1]
	Workload
}

// DaemonSet declares a DaemonSet, which runs one pod on each node.
func (ns Namespace) DaemonSet(name string, template Template) DaemonSet {
	defer lock()()
	w, t := ns.newWorkload("DaemonSet", name, template)
	object := create(w.object, daemonsetv1.NewDaemonSetV1, &daemonsetv1.DaemonSetV1Config{
		Metadata:  w.labelledMetadata(),
		Lifecycle: restartable(),
		Spec: &daemonsetv1.DaemonSetV1Spec{
			Selector: w.selector(),
			Template: &daemonsetv1.DaemonSetV1SpecTemplate{Metadata: w.templateMetadata, Spec: w.spec},
			Strategy: Rollout{}.ofDaemonSet(),
		},
	})
	return DaemonSet{object, w.complete(t)}
}

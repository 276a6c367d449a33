// Workloads is the program whose first build the benchmark times. It links five workload
// kinds, and apart from its imports it also compiles against the official bindings.
// It is never run, so its configs are empty.
package main

import (
	"github.com/aws/jsii-runtime-go"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/cronjobv1"
	"github.com/kubesynth/kubesynth/kubernetes/daemonsetv1"
	"github.com/kubesynth/kubesynth/kubernetes/deploymentv1"
	"github.com/kubesynth/kubesynth/kubernetes/jobv1"
	"github.com/kubesynth/kubesynth/kubernetes/provider"
	"github.com/kubesynth/kubesynth/kubernetes/statefulsetv1"
)

func main() {
	defer jsii.Close()
	app := cdktf.NewApp(nil)
	stack := cdktf.NewTerraformStack(app, new("workloads"))
	provider.NewKubernetesProvider(stack, new("kubernetes"), &provider.KubernetesProviderConfig{})
	cronjobv1.NewCronJobV1(stack, new("report"), &cronjobv1.CronJobV1Config{})
	daemonsetv1.NewDaemonSetV1(stack, new("agent"), &daemonsetv1.DaemonSetV1Config{})
	deploymentv1.NewDeploymentV1(stack, new("web"), &deploymentv1.DeploymentV1Config{})
	jobv1.NewJobV1(stack, new("migration"), &jobv1.JobV1Config{})
	statefulsetv1.NewStatefulSetV1(stack, new("database"), &statefulsetv1.StatefulSetV1Config{})
	app.Synth()
}

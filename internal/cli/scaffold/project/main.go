// This program declares a namespace and a nightly CronJob, and synthesizes them into cdktf.out.
package main

import (
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/cronjobv1"
	"github.com/kubesynth/kubesynth/kubernetes/jobspec"
	"github.com/kubesynth/kubesynth/kubernetes/meta"
	"github.com/kubesynth/kubesynth/kubernetes/namespacev1"
	"github.com/kubesynth/kubesynth/kubernetes/provider"
	"github.com/kubesynth/kubesynth/podspec"
	"github.com/kubesynth/kubesynth/tf"
)

func main() {
	tf.Main(declare)
}

func declare(app cdktf.App) {
	stack := cdktf.NewTerraformStack(app, new("main"))

	// With no settings, the provider uses the kubeconfig file that KUBE_CONFIG_PATH names.
	provider.NewKubernetesProvider(stack, new("kubernetes"), &provider.KubernetesProviderConfig{})

	namespace := namespacev1.NewNamespaceV1(stack, new("namespace"), &namespacev1.NamespaceV1Config{
		Metadata: &meta.ClusterMetadata{Name: new("hello")},
	})

	pod := &podspec.PodSpec{
		RestartPolicy: new("Never"),
		Container: []*podspec.Container{{
			Name:  new("greet"),
			Image: new("busybox:1.36"),
			// Strings are Terraform templates. Literal leaves ${HOSTNAME} to the shell.
			Command: &[]*string{new("sh"), new("-c"), tf.Literal("echo Hello from ${HOSTNAME}")},
		}},
	}

	cronjobv1.NewCronJobV1(stack, new("greeting"), &cronjobv1.CronJobV1Config{
		Metadata: &meta.Metadata{Name: new("greeting"), Namespace: namespace.Metadata().Name()},
		Spec: &cronjobv1.CronJobV1Spec{
			Schedule: new("0 3 * * *"),
			JobTemplate: &cronjobv1.CronJobV1SpecJobTemplate{
				Metadata: &meta.Metadata{},
				Spec: &jobspec.JobSpec{
					Template: &jobspec.PodTemplate{Metadata: &jobspec.PodMetadata{}, Spec: pod},
				},
			},
		},
	})
}

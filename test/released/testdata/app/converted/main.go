package main

import (
	"log"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/kubernetes/deploymentv1"
	"github.com/kubesynth/kubesynth/kubernetes/manifest"
	"github.com/kubesynth/kubesynth/kubernetes/meta"
	"github.com/kubesynth/kubesynth/kubernetes/namespacev1"
	"github.com/kubesynth/kubesynth/kubernetes/provider"
	"github.com/kubesynth/kubesynth/kubernetes/servicev1"
	"github.com/kubesynth/kubesynth/podspec"
	"github.com/kubesynth/kubesynth/tf"
	"github.com/kubesynth/kubesynth/volume"
)

func main() {
	err := tf.Run(nil, declare)
	jsii.Close()
	if err != nil {
		log.SetFlags(0)
		log.Fatal(err)
	}
}

func declare(app cdktf.App) {
	stack := cdktf.NewTerraformStack(app, jsii.String("main"))
	// With no settings, the provider reads the file that KUBE_CONFIG_PATH names.
	provider.NewKubernetesProvider(stack, jsii.String("kubernetes"), &provider.KubernetesProviderConfig{})
	addResources(stack)
}

func addResources(scope constructs.Construct) {
	blogNamespace := namespacev1.NewNamespaceV1(scope, jsii.String("namespace_blog"), &namespacev1.NamespaceV1Config{
		Metadata: &meta.ClusterMetadata{Name: jsii.String("blog")},
	})

	deploymentv1.NewDeploymentV1(scope, jsii.String("deployment_blog_blog"), &deploymentv1.DeploymentV1Config{
		Metadata: &meta.Metadata{Name: jsii.String("blog"), Namespace: jsii.String("blog")},
		Spec: &deploymentv1.DeploymentV1Spec{
			Replicas: jsii.String("2"),
			Selector: &meta.LabelSelector{MatchLabels: tf.Map(map[string]string{"app": "blog"})},
			Template: &deploymentv1.DeploymentV1SpecTemplate{
				Metadata: &meta.Metadata{Labels: tf.Map(map[string]string{"app": "blog"})},
				Spec: &podspec.PodSpec{
					Container: []*podspec.Container{{
						Name:  jsii.String("blog"),
						Image: jsii.String("nginx:1.27"),
						Args:  &[]*string{jsii.String("sh"), jsii.String("-c"), tf.Literal("echo ${HOSTNAME}")},
						Port:  []*podspec.Port{{Name: jsii.String("http"), ContainerPort: jsii.Number(8080)}},
						ReadinessProbe: &podspec.Probe{
							HttpGet: &podspec.HttpGet{Path: jsii.String("/"), Port: jsii.String("http")},
						},
						Resources:   &podspec.Resources{Limits: tf.Map(map[string]string{"memory": "128Mi"})},
						VolumeMount: []*podspec.VolumeMount{{Name: jsii.String("cache"), MountPath: jsii.String("/cache")}},
					}},
					Volume: []*volume.Volume{{Name: jsii.String("cache"), EmptyDir: &volume.EmptyDir{}}},
				},
			},
		},
		WaitForRollout: jsii.Bool(false),
		DependsOn:      &[]cdktf.ITerraformDependable{blogNamespace},
	})

	servicev1.NewServiceV1(scope, jsii.String("service_blog_blog"), &servicev1.ServiceV1Config{
		Metadata: &meta.Metadata{Name: jsii.String("blog"), Namespace: jsii.String("blog")},
		Spec: &servicev1.ServiceV1Spec{
			Selector: tf.Map(map[string]string{"app": "blog"}),
			Port:     []*servicev1.ServiceV1SpecPort{{Port: jsii.Number(80), TargetPort: jsii.String("http")}},
		},
		WaitForLoadBalancer: jsii.Bool(false),
		DependsOn:           &[]cdktf.ITerraformDependable{blogNamespace},
	})

	manifest.NewManifest(scope, jsii.String("lease_blog_editor"), &manifest.ManifestConfig{
		Manifest: map[string]any{
			"apiVersion": "coordination.k8s.io/v1",
			"kind":       "Lease",
			"metadata":   map[string]any{"name": "editor", "namespace": "blog"},
			"spec":       map[string]any{"leaseDurationSeconds": 30},
		},
		DependsOn: &[]cdktf.ITerraformDependable{blogNamespace},
	})
}

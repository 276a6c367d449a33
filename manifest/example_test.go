package manifest_test

import (
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/aws/jsii-runtime-go"
	"github.com/hashicorp/terraform-cdk-go/cdktf"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	helmrelease "github.com/kubesynth/kubesynth/helm/release"
	"github.com/kubesynth/kubesynth/kube"
	"github.com/kubesynth/kubesynth/kubernetes/deploymentv1"
	"github.com/kubesynth/kubesynth/kubernetes/provider"
	"github.com/kubesynth/kubesynth/manifest"
	"github.com/kubesynth/kubesynth/tf"
)

func Example() {
	app := cdktf.Testing_App(nil)
	stack := cdktf.NewTerraformStack(app, jsii.String("shop"))
	provider.NewKubernetesProvider(stack, jsii.String("kubernetes"), &provider.KubernetesProviderConfig{})

	set, err := manifest.Load(manifest.Options{Namespace: "shop"}, manifest.Files("testdata/typed/workloads.yaml"))
	if err != nil {
		log.Fatal(err)
	}
	set.PrintNotices(os.Stderr)
	web, err := manifest.Lookup[deploymentv1.DeploymentV1Config](set, "Deployment", "web")
	if err != nil {
		log.Fatal(err)
	}
	web.Spec.Replicas = jsii.String("3")
	web.Spec.Template.Spec.AutomountServiceAccountToken = jsii.Bool(false)
	resources := set.AddTo(stack)

	fmt.Println(len(resources), tf.Synth(app))
	// Output: 9 <nil>
}

func ExampleNewRelease() {
	stack := kube.NewStack(cdktf.NewApp(nil), "main")
	ns := stack.Namespace("shop", kube.Restricted)
	release := manifest.NewRelease(stack, manifest.Chart{
		Ref:       "oci://registry.example.com/charts/shop",
		Flags:     []string{"--version=1.2.3"},
		Release:   "web",
		Namespace: *ns.Reference(),
		Values:    map[string]any{"replicas": 3, "password": stack.SensitiveVariable("password")},
	})
	release.Edit(func(config *helmrelease.ReleaseConfig) { config.Timeout = new(900.0) })
	ns.Job("smoke-test", kube.Container{Image: "example.com/smoke:1.0"}).After(release.Resource())
}

func ExampleHelm() {
	app := cdktf.NewApp(nil)
	stack := kube.NewStack(app, "shop")
	set, err := manifest.Load(manifest.Options{}, manifest.Helm(manifest.Chart{Ref: "./charts/shop", Release: "web", Namespace: "shop"}))
	if err != nil {
		log.Fatal(err)
	}
	set.AddDefinitionsTo(kube.NewStack(app, "definitions"), stack)
	set.AddTo(stack)
}

func ExampleKustomize() {
	set, err := manifest.Load(manifest.Options{}, manifest.Kustomize("overlays/production"))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(set.Objects)
}

func ExampleObjects() {
	settings := &corev1.ConfigMap{
		ObjectMeta: metav1.ObjectMeta{Name: "settings"},
		Data:       map[string]string{"greeting": "Hello, ${USER}"},
	}
	set, err := manifest.Load(manifest.Options{}, manifest.Objects(settings))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(set.Objects[0].ID, set.Objects[0].Config.ToTerraform()["data"])
	// Output: configmap_default_settings map[greeting:Hello, $${USER}]
}

func ExampleError() {
	_, err := manifest.Load(manifest.Options{}, manifest.Reader("web.yaml", strings.NewReader(`apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replica: 3
`)))
	fmt.Println(err)
	// Output: web.yaml:5 (document 1): Deployment web: spec.replica: DeploymentSpec has no such field; did you mean replicas?
}

package tf_test

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/cronjobv1"
	"github.com/kubesynth/kubesynth/kubernetes/deploymentv1"
	"github.com/kubesynth/kubesynth/kubernetes/jobspec"
	"github.com/kubesynth/kubesynth/kubernetes/meta"
	"github.com/kubesynth/kubesynth/kubernetes/namespacev1"
	"github.com/kubesynth/kubesynth/kubernetes/provider"
	"github.com/kubesynth/kubesynth/kubernetes/rbac"
	"github.com/kubesynth/kubesynth/podspec"
	"github.com/kubesynth/kubesynth/tf"
)

func ExampleRun() {
	outdir, _ := os.MkdirTemp("", "example")
	defer func() { _ = os.RemoveAll(outdir) }()
	config := &cdktf.AppConfig{Outdir: &outdir}

	err := tf.Run(config, func(app cdktf.App) {
		stack := cdktf.NewTerraformStack(app, new("reports"))
		provider.NewKubernetesProvider(stack, new("kubernetes"), nil)
		cronjobv1.NewCronJobV1(stack, new("nightly"), &cronjobv1.CronJobV1Config{
			Metadata: &meta.Metadata{Name: new("nightly")},
			Spec: &cronjobv1.CronJobV1Spec{
				Schedule: new("0 3 * * *"),
				JobTemplate: &cronjobv1.CronJobV1SpecJobTemplate{
					Metadata: &meta.Metadata{},
					Spec: &jobspec.JobSpec{Template: &jobspec.PodTemplate{
						Metadata: &jobspec.PodMetadata{},
						Spec: &podspec.PodSpec{Container: []*podspec.Container{
							{Name: new("report"), Image: new("busybox:1.36"), Command: tf.List("date")},
						}},
					}},
				},
			},
		})
	})
	fmt.Println(err)
	// Output: <nil>
}

func ExampleLiteral() {
	env := &podspec.Env{Name: new("GREETING"), Value: tf.Literal("Hello, ${USER}")}
	fmt.Print(env.ToHcl())
	// Output:
	// name  = "GREETING"
	// value = "Hello, $${USER}"
}

func ExampleMap() {
	resources := &podspec.Resources{Limits: tf.Map(map[string]string{"cpu": "500m", "memory": "128Mi"})}
	fmt.Println(resources.ToTerraform())
	// Output: map[limits:map[cpu:500m memory:128Mi]]
}

func ExampleExpr() {
	container := &podspec.Container{
		Name:       new("app"),
		Stdin:      tf.Bool("${var.debug}"),
		Args:       tf.Expr[*[]*string]("${var.arguments}"),
		WorkingDir: tf.Null[*string](),
	}
	fmt.Print(container.ToHcl())
	// Output:
	// args        = var.arguments
	// name        = "app"
	// stdin       = var.debug
	// working_dir = null
}

func ExampleDynamic() {
	container := &podspec.Container{
		Name: new("app"),
		Env: []*podspec.Env{
			{Name: new("MODE"), Value: new("production")},
			tf.Dynamic("${var.settings}", func(setting tf.Iterator) *podspec.Env {
				return &podspec.Env{Name: setting.Key.AsString(), Value: setting.AsString()}
			}),
		},
	}
	fmt.Print(container.ToHcl())
	// Output:
	// name = "app"
	//
	// env {
	//   name  = "MODE"
	//   value = "production"
	// }
	//
	// dynamic "env" {
	//   for_each = var.settings
	//   iterator = each_env
	//
	//   content {
	//     name  = each_env.key
	//     value = each_env.value
	//   }
	// }
}

func ExampleValue_Optional() {
	rule := tf.ValueOf("${var.rule}")
	typed := &rbac.ClusterRule{
		Verbs:     rule.Get("verbs").AsList(),
		ApiGroups: rule.Optional("apiGroups").AsList(),
	}
	fmt.Print(typed.ToHcl())
	// Output:
	// api_groups = try(var.rule.apiGroups, null)
	// verbs      = var.rule.verbs
}

func ExampleProblems() {
	env := &podspec.Env{Name: new("CACHE"), Value: new("${HOME}/cache")}

	var problems tf.Problems
	if errors.As(env.Validate(), &problems) {
		for _, problem := range problems {
			fmt.Println(problem.Rule, problem.Field, problem.Message)
		}
	}
	// Output: template-reference Value refers to HOME, which does not exist
}

func ExampleAddRule() {
	app := cdktf.Testing_App(nil)
	defer func() { _ = os.RemoveAll(*app.Outdir()) }()
	stack := cdktf.NewTerraformStack(app, new("main"))
	provider.NewKubernetesProvider(stack, new("kubernetes"), nil)
	pod := newPod(stack, &podspec.Container{Name: new("app"), Image: new("nginx:latest")})

	tf.AddRule(stack, "pinned-image", func(container *podspec.Container, report *tf.Report) {
		if image, known := tf.Known(container.Image); known && strings.HasSuffix(image, ":latest") {
			report.Error("Image", "can change under you", "Name a version or a digest.")
		}
	})

	var problem *tf.Problem
	if errors.As(tf.Synth(app), &problem) {
		fmt.Println(problem.Construct, problem.Field, problem.Value, problem.Message)
	}

	tf.DisableRules(pod, "pinned-image")
	fmt.Println(tf.Synth(app))
	// Output:
	// main/pod Spec.Container[0].Image "nginx:latest" can change under you
	// <nil>
}

// nonRoot is an aspect that changes every Deployment.
type nonRoot struct{ user string }

func (a *nonRoot) Visit(node constructs.IConstruct) {
	if deployment, ok := node.(*deploymentv1.DeploymentV1); ok {
		deployment.Spec().Template().Spec().SecurityContext().SetRunAsUser(&a.user)
	}
}

func Example_referencesAndAspects() {
	app := cdktf.Testing_App(nil)
	defer func() { _ = os.RemoveAll(*app.Outdir()) }()
	stack := cdktf.NewTerraformStack(app, new("main"))
	provider.NewKubernetesProvider(stack, new("kubernetes"), nil)
	labels := tf.Map(map[string]string{"app": "web"})
	spec := &deploymentv1.DeploymentV1Spec{
		Selector: &meta.LabelSelector{MatchLabels: labels},
		Template: &deploymentv1.DeploymentV1SpecTemplate{
			Metadata: &meta.Metadata{Labels: labels},
			Spec:     &podspec.PodSpec{Container: []*podspec.Container{{Name: new("web"), Image: new("nginx:1.29")}}},
		},
	}

	namespace := namespacev1.NewNamespaceV1(stack, new("shop"), &namespacev1.NamespaceV1Config{
		Metadata: &meta.ClusterMetadata{Name: new("shop")},
	})
	web := deploymentv1.NewDeploymentV1(stack, new("web"), &deploymentv1.DeploymentV1Config{
		Metadata: &meta.Metadata{Name: new("web"), Namespace: namespace.Metadata().Name()},
		Spec:     spec,
	})
	cdktf.Aspects_Of(stack).Add(&nonRoot{user: "1000"})

	fmt.Println(tf.Synth(app), *web.Spec().Template().Spec().SecurityContext().RunAsUserInput())
	// Output: <nil> 1000
}

package main

import (
	"embed"
	"strings"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/clusterrole"
	"github.com/kubesynth/kubesynth/kubernetes/configmapv1"
	"github.com/kubesynth/kubesynth/kubernetes/deploymentv1"
	"github.com/kubesynth/kubesynth/kubernetes/meta"
	"github.com/kubesynth/kubesynth/kubernetes/namespacev1"
	"github.com/kubesynth/kubesynth/kubernetes/provider"
	"github.com/kubesynth/kubesynth/kubernetes/rbac"
	"github.com/kubesynth/kubesynth/kubernetes/serviceaccountv1"
	"github.com/kubesynth/kubesynth/manifest"
	"github.com/kubesynth/kubesynth/podspec"
	"github.com/kubesynth/kubesynth/tf"
	"github.com/kubesynth/kubesynth/volume"
)

//go:embed objects.yaml
var objects embed.FS

// web adds a method to a resource by embedding it.
type web struct {
	*deploymentv1.DeploymentV1
}

func (w web) scale(replicas string) { w.Spec().SetReplicas(&replicas) }

// nonRoot is an aspect that asserts a generated type, and one of cdktf's.
type nonRoot struct{ user string }

func (a *nonRoot) Visit(node constructs.IConstruct) {
	if deployment, ok := node.(*deploymentv1.DeploymentV1); ok {
		deployment.Spec().Template().Spec().SecurityContext().SetRunAsUser(&a.user)
	}
	if resource, ok := node.(cdktf.TerraformResource); ok && *resource.TerraformResourceType() == "kubernetes_namespace_v1" {
		resource.AddOverride(new("metadata.annotations.visited"), "yes")
	}
}

func pinnedImage(container *podspec.Container, report *tf.Report) {
	image, known := tf.Known(container.Image)
	switch {
	case !known:
	case !strings.Contains(image, ":"):
		report.Error("Image", "has no tag", "Add one.")
	case strings.HasSuffix(image, ":edge"):
		report.Warn("Image", "has a tag that moves", "Pin a version.")
	}
}

func declarePlatform(app cdktf.App) *serviceaccountv1.ServiceAccountV1 {
	stack := cdktf.NewTerraformStack(app, new("platform"))
	provider.NewKubernetesProvider(stack, new("kubernetes"), nil)
	cdktf.Aspects_Of(stack).Add(&nonRoot{user: "1000"})
	tf.AddRule(stack, "pinned-image", pinnedImage)

	namespace := namespacev1.NewNamespaceV1(stack, new("namespace"), &namespacev1.NamespaceV1Config{
		Metadata: &meta.ClusterMetadata{Name: new("shop")},
	})
	account := serviceaccountv1.NewServiceAccountV1(stack, new("account"), &serviceaccountv1.ServiceAccountV1Config{
		Metadata: &meta.Metadata{Name: new("ci"), Namespace: namespace.Metadata().Name()},
	})
	account.OverrideLogicalId(new("ci"))

	scripts := configmapv1.NewConfigMapV1(stack, new("scripts"), &configmapv1.ConfigMapV1Config{
		Metadata:  &meta.Metadata{Name: new("scripts"), Namespace: namespace.Metadata().Name()},
		Data:      &map[string]*string{"greet.sh": tf.Literal("echo ${USER} %{x} in " + *namespace.Metadata().Name())},
		Immutable: new(true),
		Lifecycle: &cdktf.TerraformResourceLifecycle{CreateBeforeDestroy: new(true)},
	})
	scripts.ResetImmutable()
	scripts.AddOverride(new("data.mode"), "overridden")
	tf.DisableRules(scripts, "name")

	declareWeb(constructs.NewConstruct(stack, new("front")), scripts).scale("3")
	declareRoles(stack)
	load(stack, namespace)
	return account
}

func declareWeb(scope constructs.Construct, scripts *configmapv1.ConfigMapV1) web {
	settings := tf.ValueOf(cdktf.NewTerraformLocal(scope, new("settings"), map[string]any{
		"env":    map[string]any{"COLOR": "green", "SIZE": "large"},
		"ports":  []any{8080},
		"args":   []any{"--verbose"},
		"labels": map[string]any{"tier": "front"},
		"probe":  map[string]any{"path": "/ready"},
		"tty":    true,
	}).Expression())
	labels := tf.Map(map[string]string{"app": "web"})
	probe := func(probe *tf.Value) *podspec.Probe {
		return &podspec.Probe{HttpGet: &podspec.HttpGet{Path: probe.Get("path").AsString(), Port: new("8080")}}
	}
	deployment := deploymentv1.NewDeploymentV1(scope, new("web"), &deploymentv1.DeploymentV1Config{
		Metadata:       &meta.Metadata{Name: new("web"), Namespace: scripts.Metadata().Namespace(), Labels: settings.Get("labels").AsStringMap()},
		WaitForRollout: new(false),
		DependsOn:      &[]cdktf.ITerraformDependable{scripts},
		Spec: &deploymentv1.DeploymentV1Spec{
			Selector: &meta.LabelSelector{MatchLabels: labels},
			Template: &deploymentv1.DeploymentV1SpecTemplate{
				Metadata: &meta.Metadata{Labels: labels},
				Spec: &podspec.PodSpec{
					RestartPolicy: new(podspec.RestartPolicyAlways),
					Volume:        []*volume.Volume{{Name: new("scratch"), EmptyDir: &volume.EmptyDir{}}},
					Container: []*deploymentv1.DeploymentV1SpecTemplateSpecContainer{{
						Name:           new("web"),
						Image:          new("nginx:edge"),
						Command:        tf.List("nginx", "-g", "daemon off;"),
						Args:           settings.Get("args").AsList(),
						Tty:            tf.Bool(settings.Get("tty")),
						Stdin:          tf.Expr[*bool]("${1 < 2}"),
						WorkingDir:     tf.Null[*string](),
						Port:           []*podspec.Port{{ContainerPort: settings.Get("ports").Index(0).AsNumber()}},
						ReadinessProbe: tf.IfPresent(settings.Optional("probe"), probe),
						LivenessProbe:  tf.IfPresent(settings.Optional("absent"), probe),
						VolumeMount:    []*podspec.VolumeMount{{Name: new("scratch"), MountPath: new("/scratch")}},
						Env: []*podspec.Env{
							{Name: new("MODE"), Value: new("production")},
							tf.Dynamic(settings.Get("env"), func(each tf.Iterator) *podspec.Env {
								return &podspec.Env{Name: each.Key.AsString(), Value: each.Value.AsString()}
							}),
						},
					}},
				},
			},
		},
	})
	deployment.Spec().PutStrategy(&deploymentv1.DeploymentV1SpecStrategy{Type: new("Recreate")})
	container := deployment.Spec().Template().Spec().Container().Get(new(0.0))
	container.SetImagePullPolicy(new("Always"))
	cdktf.NewTerraformOutput(scope, new("image"), &cdktf.TerraformOutputConfig{Value: container.Image()})
	return web{deployment}
}

func declareRoles(stack cdktf.TerraformStack) {
	reader := clusterrole.NewClusterRole(stack, new("reader"), &clusterrole.ClusterRoleConfig{
		Metadata: &meta.ClusterMetadata{Name: new("reader")},
		Rule:     []*rbac.ClusterRule{{ApiGroups: tf.List(""), Resources: tf.List("pods"), Verbs: tf.List("get", "list")}},
	})
	teams := cdktf.TerraformIterator_FromList(tf.List("red", "blue"))
	clusterrole.NewClusterRole(stack, new("team"), &clusterrole.ClusterRoleConfig{
		ForEach:  teams,
		Metadata: &meta.ClusterMetadata{Name: new(*reader.Metadata().NameInput() + "-" + *cdktf.Token_AsString(teams.Key(), nil))},
		Rule:     tf.Expr[[]*rbac.ClusterRule](reader.Rule()),
	})
}

func load(stack cdktf.TerraformStack, namespace *namespacev1.NamespaceV1) {
	set, err := manifest.Load(manifest.Options{Namespace: "shop"}, manifest.FS(objects))
	if err != nil {
		panic(err)
	}
	flags, err := manifest.Lookup[configmapv1.ConfigMapV1Config](set, "ConfigMap", "flags")
	if err != nil {
		panic(err)
	}
	(*flags.Data)["added"] = new("in Go")
	for _, resource := range set.AddTo(stack) {
		resource.SetDependsOn(&[]*string{new("kubernetes_namespace_v1." + *namespace.FriendlyUniqueId())})
	}
}

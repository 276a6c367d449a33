package main

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/kube"
	"github.com/kubesynth/kubesynth/kubernetes/configmapv1"
	"github.com/kubesynth/kubesynth/kubernetes/meta"
	"github.com/kubesynth/kubesynth/kubernetes/persistentvolumeclaimv1"
	"github.com/kubesynth/kubesynth/kubernetes/provider"
	"github.com/kubesynth/kubesynth/kubernetes/statefulsetv1"
	"github.com/kubesynth/kubesynth/manifest"
	"github.com/kubesynth/kubesynth/tf"
	"github.com/kubesynth/kubesynth/volume"
)

// programs have stacks of their own.
var programs = map[string]func(cdktf.App){"stacks": stacks, "yaml": fromYAML, "renamed": renamed, "kube": kubeEdits, "adopted": adopted, "grown": grown, "ordered": ordered, "chart": chart}

// fromYAML has a stack for each file in the folder "stacks".
func fromYAML(app cdktf.App) {
	files, _ := filepath.Glob("stacks/*.yaml")
	for _, file := range files {
		stack := kube.NewStack(app, strings.TrimSuffix(filepath.Base(file), ".yaml"))
		if address := os.Getenv("BACKEND"); address != "" {
			cdktf.NewHttpBackend(stack, &cdktf.HttpBackendConfig{Address: new(address + "/" + *stack.Node().Id())})
		}
		for address := range strings.FieldsSeq(os.Getenv("MAY_GO")) {
			kube.AllowDataLoss(stack, address)
		}
		set, err := manifest.Load(manifest.Options{
			Namespace: name, Wait: os.Getenv("WAIT") != "", Import: os.Getenv("IMPORT") != "", Forms: &manifest.Forms{Untyped: strings.Fields(os.Getenv("UNTYPED"))},
		}, manifest.Files(file))
		if err != nil {
			panic(err)
		}
		set.AddTo(stack)
	}
}

// renamed has no stable addresses. The step is the id of its claim, and then the names of a list of ConfigMaps.
func renamed(app cdktf.App) {
	stack := cdktf.NewTerraformStack(app, new("main"))
	provider.NewKubernetesProvider(stack, new("kubernetes"), &provider.KubernetesProviderConfig{})
	words := strings.Fields(step)
	persistentvolumeclaimv1.NewPersistentVolumeClaimV1(stack, &words[0], &persistentvolumeclaimv1.PersistentVolumeClaimV1Config{
		Metadata: &meta.Metadata{Name: new("files"), Namespace: &name}, WaitUntilBound: new(false),
		Spec: &volume.ClaimSpec{AccessModes: tf.List("ReadWriteOnce"), Resources: &volume.ClaimResources{Requests: tf.Map(map[string]string{"storage": "1Gi"})}},
	})
	each := `${["` + strings.Join(words[1:], `", "`) + `"][count.index]}`
	configmapv1.NewConfigMapV1(stack, new("list"), &configmapv1.ConfigMapV1Config{
		Count: float64(len(words) - 1), Metadata: &meta.Metadata{Name: &each, Namespace: &name}, Data: &map[string]*string{"name": &each},
	})
}

func kubeEdits(app cdktf.App) {
	stack := kube.NewStack(app, "main")
	ns := stack.Namespace(name, kube.Restricted)
	revision := 1
	if os.Getenv("REVISED") != "" {
		revision++
	}
	ns.WriteOnlySecret("login", revision, map[string]string{"password": stack.SensitiveVariable("password")})
	pod := running(serve)
	helper := []kube.Container{{Name: "helper", Image: image, Command: []string{"true"}}}
	if pod.Init = helper; step == "" {
		helper[0].Command = []string{"sleep", "1000"}
		pod.Init, pod.Sidecars = nil, helper
	}
	ingress := ns.Ingress("web", kube.Routes{"/": ns.Deployment("web", pod).Expose(80, "http")})
	if step == "" {
		ingress.Class("nginx")
		stack.AggregatedClusterRole(name)
	} else {
		stack.ClusterRole(name, kube.Rule{APIGroups: []string{""}, Resources: []string{"pods"}, Verbs: []string{kube.Get}})
	}
}

func adopted(app cdktf.App) {
	ns := kube.NewStack(app, "main").ExistingNamespace(name, kube.AsIs)
	settings := ns.ConfigMap("settings", map[string]string{"LEVEL": "info"})
	web := ns.Deployment("web", running(serve, func(c *kube.Container) { c.EnvFrom = []kube.Data{settings} }))
	web.Expose(80, "http")
	web.LimitDisruption(1)
	if step != "" {
		web.Select(kube.Labels{"app": "web"})
	}
}

// The step is the size of a claim.
func grown(app cdktf.App) {
	db := kube.NewStack(app, "main").Namespace(name, kube.Restricted).StatefulSet("db", running(serve, func(c *kube.Container) { c.Mounts = kube.Mounts{"/data": kube.Claim("data", step)} }))
	db.Edit(func(c *statefulsetv1.StatefulSetV1Config) {
		c.Spec.VolumeClaimTemplate[0].Spec.StorageClassName = &name
	})
}

// After the first step the web loses a value that the provider would keep, reads a new Secret, and follows a migration.
func ordered(app cdktf.App) {
	ns := kube.NewStack(app, "main").Namespace(name, kube.Restricted)
	if step == "" {
		ns.Deployment("web", running(serve)).Resource().AddOverride(new("spec.template.spec.hostname"), "old")
		return
	}
	login := ns.Secret("login", map[string]string{"password": "planted-marker"})
	run := "true"
	if step == "crash" {
		run = crash
	}
	migrate := ns.Job("migrate", running(run, unprobed))
	migrate.Resource().AddOverride(new("spec.backoff_limit"), 0)
	ns.Deployment("web", running(serve, func(c *kube.Container) { c.EnvFrom = []kube.Data{login} })).After(migrate.Resource())
}

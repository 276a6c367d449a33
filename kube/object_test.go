package kube_test

import (
	"encoding/base64"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/testbed"
	"github.com/kubesynth/kubesynth/kube"
	"github.com/kubesynth/kubesynth/kubernetes/configmapv1"
	"github.com/kubesynth/kubesynth/kubernetes/deploymentv1"
	"github.com/kubesynth/kubesynth/tf"
	"github.com/kubesynth/kubesynth/tftest"
)

func TestEditsAndSettersOutlastLaterCalls(t *testing.T) {
	stack := tftest.Synth(t, func(app cdktf.App) {
		_, ns := shopIn(app)
		web := ns.Deployment("web", server())
		web.Resource().Spec().SetMinReadySeconds(new(7.0))
		web.Resource().AddOverride(new("spec.progress_deadline_seconds"), 90)
		web.Edit(func(config *deploymentv1.DeploymentV1Config) {
			config.Spec.MinReadySeconds = new(5.0)
			config.Spec.Template.Spec.AutomountServiceAccountToken = new(false)
			config.Lifecycle.PreventDestroy = new(true)
		})
		web.Grant(ns.All("pods"), kube.Get)
		web.Replicas(2)
	})
	stack.Has(t, "kubernetes_deployment_v1.deployment_shop_web", object{
		"lifecycle": object{"prevent_destroy": true},
		"spec": object{"min_ready_seconds": 7, "progress_deadline_seconds": 90, "replicas": "2", "template": object{
			"spec": object{"automount_service_account_token": false, "service_account_name": "web"},
		}},
	})
}

func TestArgumentsAreCopied(t *testing.T) {
	tftest.Synth(t, func(app cdktf.App) {
		_, ns := shopIn(app)
		container := server()
		web := ns.Deployment("web", container)
		container.Ports["http"] = 1
		web.Replicas(2)
	}).Objects().HasValue(t, `Deployment["shop/web"].spec.template.spec.containers[0].ports[0].containerPort`, 8080)
}

func TestAnEditCanReferToAnotherStack(t *testing.T) {
	app := tftest.SynthApp(t, func(app cdktf.App) {
		_, ns := shopIn(app)
		web := ns.Deployment("web", server())
		platform := kube.NewStack(app, "platform").Namespace("platform", kube.Restricted).Resource()
		web.After(platform)
		web.Edit(func(config *deploymentv1.DeploymentV1Config) {
			config.Spec.Template.Spec.PriorityClassName = platform.Metadata().Uid()
		})
	})
	stack := app.Stack(t, "main")
	assert.Contains(t, stack.Value(t, "kubernetes_deployment_v1.deployment_shop_web.spec.template.spec.priority_class_name"), "data.terraform_remote_state")
	stack.LacksValue(t, "kubernetes_deployment_v1.deployment_shop_web.depends_on")
}

func TestAddressesAreDistinctAndIndependentOfTheScope(t *testing.T) {
	declare := func(scope constructs.Construct) {
		cluster := kube.In(scope, nil)
		for _, name := range []string{"a", "a-b", cluster.SensitiveVariable("first"), cluster.SensitiveVariable("second")} {
			ns := cluster.ExistingNamespace(name, kube.AsIs)
			for _, name := range []string{"a.b", "a-b", "b-a-b", "ab"} {
				ns.ConfigMap(name, nil)
			}
			ns.Deployment("web", server()).Expose(80, "http")
			ns.Deployment("web."+strings.Repeat("long", 30), server())
		}
	}
	top, moves := addressesOf(t, func(app cdktf.App) { declare(plainStack(app)) })
	nested, _ := addressesOf(t, func(app cdktf.App) { declare(constructs.NewConstruct(plainStack(app), new("deep"))) })
	stable, stableMoves := addressesOf(t, func(app cdktf.App) { declare(constructs.NewConstruct(kube.NewStack(app, "main"), new("deep"))) })
	assert.Len(t, top, 4*7)
	assert.ElementsMatch(t, top, nested)
	assert.ElementsMatch(t, top, stable)
	assert.Empty(t, append(moves, stableMoves...))
}

func TestAnObjectHasTheAddressOfItsGeneratedTwin(t *testing.T) {
	ours, _ := addressesOf(t, func(app cdktf.App) {
		kube.NewStack(app, "main").ExistingNamespace("shop", kube.AsIs).ConfigMap("a.b", nil)
	})
	generated, _ := addressesOf(t, func(app cdktf.App) { configMapIn(kube.NewStack(app, "main"), "any", new("shop"), "a.b") })
	assert.Equal(t, generated, ours)
}

func TestFilesKeepTheirBytes(t *testing.T) {
	dir := t.TempDir()
	text := "\ufeffa\r\n${b} %{c}"
	binary := map[string]string{"remains": "an ${TFTOKEN[TOKEN.1]}", "invalid": "\xff", "decomposed": "e\u0301", "number": "-1.5e+298"}
	paths := []string{filepath.Join(dir, "text")}
	testbed.WriteFile(t, paths[0], text)
	for name, content := range binary {
		paths = append(paths, filepath.Join(dir, name))
		testbed.WriteFile(t, filepath.Join(dir, name), content)
	}
	var config *configmapv1.ConfigMapV1Config
	tftest.Synth(t, func(app cdktf.App) {
		_, ns := shopIn(app)
		ns.ConfigMapFromFiles("files", paths...).Edit(func(built *configmapv1.ConfigMapV1Config) { config = built })
	})
	known, _ := tf.Known((*config.Data)["text"])
	assert.Equal(t, text, known)
	for name, content := range binary {
		assert.Equal(t, base64.StdEncoding.EncodeToString([]byte(content)), *(*config.BinaryData)[name], name)
	}
}

func TestABareSynth(t *testing.T) {
	outdir := t.TempDir()
	app := cdktf.NewApp(&cdktf.AppConfig{Outdir: &outdir})
	_, ns := shopIn(app)
	web := ns.Deployment("web", server())
	web.Replicas(4)
	app.Synth()
	written, err := os.ReadFile(filepath.Join(outdir, "stacks", "main", "cdk.tf.json"))
	require.NoError(t, err)
	assert.Contains(t, string(written), `"replicas": "4"`)

	web.Expose(80, "htp")
	defer func() { assert.Regexp(t, `object_test.go:\d+: main/service_shop_web: Expose "htp"`, recover()) }()
	app.Synth()
}

func TestEachSecureDefaultCanBeTurnedOff(t *testing.T) {
	objects := tftest.Synth(t, func(app cdktf.App) {
		ns := kube.NewStack(app, "main").Namespace("shop", kube.Privileged)
		ns.Deployment("web", kube.Pod{APIToken: true, ServiceLinks: true, IgnoreDataChanges: true, Containers: []kube.Container{{
			Image:   "app:1",
			EnvFrom: []kube.Data{ns.ConfigMap("settings", nil)},
			Allow:   kube.Allow{Writes: true, Root: true, DefaultCapabilities: true, AnySyscall: true, Privileged: true},
		}}})
	}).Objects()
	const template = `Deployment["shop/web"].spec.template`
	objects.LacksValue(t, template+".metadata.annotations")
	objects.HasValue(t, template+".spec", object{"automountServiceAccountToken": true, "enableServiceLinks": true})
	objects.LacksValue(t, template+".spec.containers[0].securityContext.capabilities")
	objects.HasValue(t, template+".spec.containers[0].securityContext", object{
		"readOnlyRootFilesystem": false, "runAsNonRoot": false, "allowPrivilegeEscalation": true, "privileged": true, "seccompProfile": object{"type": "Unconfined"},
	})
}

func TestTrafficBetweenNamespacesIsOpenedAtBothEnds(t *testing.T) {
	objects := tftest.Synth(t, func(app cdktf.App) {
		stack, ns := shopIn(app)
		web := ns.Deployment("web", server())
		web.AllowFrom("http", stack.ExistingNamespace("edge", kube.AsIs).Deployment("proxy", server()))
		stack.ExistingNamespace("edge", kube.AsIs).Isolate()
		ns.Deployment("closed", server()).AllowFrom("http")
	}).Objects()
	pods := func(namespace, name string) []any {
		return []any{object{
			"namespaceSelector": object{"matchLabels": object{"kubernetes.io/metadata.name": namespace}},
			"podSelector":       object{"matchLabels": object{"kubesynth/deployment": name}},
		}}
	}
	objects.HasValue(t, `NetworkPolicy["shop/web-ingress"].spec.ingress[0].from`, pods("edge", "proxy"))
	objects.HasValue(t, `NetworkPolicy["edge/proxy-egress"].spec.egress[1].to`, pods("shop", "web"))
	objects.LacksValue(t, `NetworkPolicy["shop/closed-ingress"].spec.ingress`)
}

package guards

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubesynth/kubesynth/internal/k8s/guard"
	"github.com/kubesynth/kubesynth/internal/testbed"
	"github.com/kubesynth/kubesynth/kube"
	"github.com/kubesynth/kubesynth/kubernetes/provider"
	"github.com/kubesynth/kubesynth/manifest"
)

const notTheCluster = "This is not the cluster that the stack was deployed to"

// pointAt changes the kubeconfig, and keeps the state.
func (d *deployment) pointAt(cluster *testbed.Cluster) {
	d.cluster = cluster
	d.Connect(cluster)
}

func webWithLogin(ns kube.Namespace, stage string) {
	login := ns.Secret("login", map[string]string{"password": stage})
	ns.Deployment("web", kube.Container{Image: "app:" + stage, EnvFrom: []kube.Data{login}})
}

func (d *deployment) image(namespace string) string {
	return d.cluster.Kubectl(d.t, "get", "deployment/web", "--namespace="+namespace, "--output=jsonpath={..image}")
}

func anotherClusterIsRefused(staging *deployment, namespace string, other *testbed.Cluster) {
	app := func(stage string) program {
		return inKubeStack(func(stack *kube.Stack) { webWithLogin(stack.Namespace(namespace, kube.Restricted), stage) })
	}
	home := staging.cluster
	staging.write(app("staging"))
	connected := slices.Clone(staging.Env)
	staging.Env = testbed.Env(staging.t)
	assert.NotEmpty(staging.t, testbed.Changes(staging.Plan()), "a first plan needs no cluster")
	staging.Env = connected
	staging.Apply()

	staging.pointAt(other)
	staging.refuses(app("staging"), notTheCluster, guard.AcceptVariable)
	assert.Empty(staging.t, staging.uids(dataKinds))

	production := newDeployment(staging.t, staging.engine, other, namespace)
	production.deploy(app("production"))
	staging.refuses(app("staging"), notTheCluster)
	staging.fails("destroy", notTheCluster)
	staging.with(guard.DestroyVariable, func() { staging.write(app("staging")) })
	staging.fails("destroy", notTheCluster)
	assert.Equal(staging.t, "app:production", production.image(namespace))
	production.isSettled()
	production.Destroy()

	// The move on purpose, after which the first cluster is the wrong one.
	staging.with(guard.AcceptVariable, func() { staging.deploy(app("staging")) })
	staging.write(app("staging"))
	staging.isSettled()
	staging.pointAt(home)
	staging.refuses(app("later"), notTheCluster)
}

func aTenantIsGuarded(d *deployment, namespace string, other *testbed.Cluster) {
	connectAsTenant := func(d *deployment, cluster *testbed.Cluster) {
		kubectl := func(command string) string {
			return strings.TrimSpace(cluster.Kubectl(d.t, append(strings.Fields(command), "--namespace="+namespace)...))
		}
		if kubectl("get --ignore-not-found namespace "+namespace) == "" {
			kubectl("create namespace " + namespace)
			kubectl("create serviceaccount tenant")
			kubectl("create role tenant --verb=get,create,patch,delete --resource=secrets,deployments,configmaps,services")
			kubectl("create rolebinding tenant --role=tenant --serviceaccount=" + namespace + ":tenant")
		}
		d.cluster, d.Env = cluster, append(d.Env, "KUBE_CONFIG_PATH="+cluster.KubeconfigFor(d.t, kubectl("create token tenant")))
	}
	app := func(stage string, more ...string) program {
		return inKubeStack(func(stack *kube.Stack) {
			ns := stack.ExistingNamespace(namespace, kube.AsIs)
			webWithLogin(ns, stage)
			for _, name := range more {
				ns.ConfigMap(name, nil)
			}
		})
	}
	production := newDeployment(d.t, d.engine, other, namespace)
	connectAsTenant(production, other)
	production.deploy(app("production"))
	home := d.cluster
	connectAsTenant(d, home)
	d.deploy(app("staging"))

	connectAsTenant(d, other)
	d.refuses(app("staging", "a", "b"), notTheCluster)
	assert.Equal(d.t, "app:production", production.image(namespace))
	connectAsTenant(d, home)
	d.deploy(app("later", "a", "b"))
	d.Destroy()
}

func manifestsKnowTheirCluster(d *deployment, namespace string, other *testbed.Cluster) {
	app := func(stage string) program {
		set := load(d.t, "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {stage: "+stage+"}}",
			manifest.Options{Namespace: namespace, Forms: &manifest.Forms{Untyped: []string{"ConfigMap"}}})
		return inKubeStack(func(stack *kube.Stack) { set.AddTo(stack) })
	}
	home := d.cluster
	for _, cluster := range []*testbed.Cluster{home, other} {
		cluster.Kubectl(d.t, "create", "namespace", namespace)
	}
	d.deploy(app("first"))
	d.deploy(app("staging"))
	d.isSettled()

	d.pointAt(other)
	d.refuses(app("staging"), notTheCluster)
	newDeployment(d.t, d.engine, other, namespace).deploy(app("production"))
	d.refuses(app("staging"), notTheCluster)
	d.fails("destroy", notTheCluster)

	d.pointAt(home)
	d.Apply("-replace=kubernetes_manifest.configmap_" + namespace + "_settings")
	d.isSettled()
	d.Destroy()
}

// A synth runs helm from this process's PATH, so this is no parallel test.
func TestAReleaseKnowsItsCluster(t *testing.T) {
	testbed.Tool(t, "helm")
	testbed.Mirror(t, testbed.Helm)
	testbed.Setenv(t)
	home, other := testbed.StartCluster(t), testbed.StartCluster(t)
	for _, engine := range []testbed.Engine{testbed.Terraform, testbed.OpenTofu} {
		t.Run(string(engine), func(t *testing.T) {
			if engine == testbed.OpenTofu {
				testbed.Long(t)
			}
			aReleaseKnowsItsCluster(newDeployment(t, engine, home, string(engine)), string(engine), other)
		})
	}
}

func aReleaseKnowsItsCluster(d *deployment, namespace string, other *testbed.Cluster) {
	chart := d.t.TempDir()
	testbed.WriteFile(d.t, filepath.Join(chart, "Chart.yaml"), "{apiVersion: v2, name: demo, version: 1.0.0}")
	testbed.WriteFile(d.t, filepath.Join(chart, "templates", "it.yaml"), "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {{ .Values.stage }}")
	app := func(stage string) program {
		return inKubeStack(func(stack *kube.Stack) {
			manifest.NewRelease(stack, manifest.Chart{Ref: chart, Release: "demo", Namespace: namespace, Flags: []string{"--create-namespace"}, Values: map[string]any{"stage": stage}})
		})
	}
	home, production := d.cluster, newDeployment(d.t, d.engine, other, namespace)
	d.asHCL, d.hasCharts, production.hasCharts = d.engine == testbed.OpenTofu, true, true
	d.deploy(app("first"))
	d.deploy(app("staging"))
	d.isSettled()

	d.pointAt(other)
	d.refuses(app("staging"), notTheCluster)
	production.deploy(app("production"))
	d.refuses(app("later"), notTheCluster)
	d.fails("destroy", notTheCluster)

	d.pointAt(home)
	d.Apply("-replace=helm_release.release_" + namespace + "_demo")
	d.isSettled()

	production.Destroy()
	d.pointAt(other)
	d.with(guard.AcceptVariable, func() { d.deploy(app("later")) })
	d.write(app("later"))
	d.isSettled()
	d.Destroy()
}

func eachProviderKnowsItsCluster(d *deployment, namespace string, other *testbed.Cluster) {
	app := func(east *testbed.Cluster) program {
		return inKubeStack(func(stack *kube.Stack) {
			aliased := provider.NewKubernetesProvider(stack, new("east"), &provider.KubernetesProviderConfig{Alias: new("east"), ConfigPath: &east.Kubeconfig})
			webWithLogin(stack.Namespace(namespace, kube.Restricted), "west")
			webWithLogin(kube.In(stack, aliased).Namespace(namespace, kube.Restricted), "east")
		})
	}
	d.deploy(app(other))
	d.refuses(app(d.cluster), notTheCluster)
	assert.Equal(d.t, "app:west", d.image(namespace))
}

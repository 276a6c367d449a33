package kube_test

import (
	"fmt"
	"runtime"
	"slices"
	"testing"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/kube"
	"github.com/kubesynth/kubesynth/kubernetes/configmapv1"
	"github.com/kubesynth/kubesynth/kubernetes/deploymentv1"
	"github.com/kubesynth/kubesynth/kubernetes/jobv1"
	"github.com/kubesynth/kubesynth/kubernetes/meta"
	"github.com/kubesynth/kubesynth/tf"
	"github.com/kubesynth/kubesynth/tftest"
)

func inShop(t *testing.T, declare func(stack *kube.Stack, ns kube.Namespace)) *tftest.Stack {
	t.Helper()
	return tftest.Synth(t, func(app cdktf.App) { declare(shopIn(app)) })
}

func calling(addresses ...string) kube.Container {
	c := server()
	c.Args = addresses
	return c
}

func TestAClientInAnotherStackGetsItsWayOut(t *testing.T) {
	app := tftest.SynthApp(t, func(app cdktf.App) {
		_, ns := shopIn(app)
		api := ns.Deployment("api", server()).Expose(80, "http")
		api.AllowFrom(kube.NewStack(app, "jobs").ExistingNamespace("shop", kube.AsIs).Job("seed", calling(api.Address())))
		ns.Isolate()
	})
	app.Stack(t, "jobs").Objects().HasValue(t, `NetworkPolicy["shop/seed-egress"].spec.egress[1].to[0].podSelector.matchLabels`, object{"kubesynth/deployment": "api"})
}

func TestOneCallNamesBothKindsOfNamespace(t *testing.T) {
	stack := inShop(t, func(stack *kube.Stack, ns kube.Namespace) {
		for _, each := range []kube.Namespace{ns, stack.ExistingNamespace("other", kube.AsIs)} {
			configmapv1.NewConfigMapV1(stack, new(each.Name()), &configmapv1.ConfigMapV1Config{Metadata: &meta.Metadata{Name: new("a"), Namespace: each.Reference()}})
		}
	})
	assert.Contains(t, stack.JSON(), `"namespace": "${kubernetes_namespace_v1.namespace_shop.metadata[0].name}"`)
	stack.HasValue(t, "kubernetes_config_map_v1.configmap_other_a.metadata.namespace", "other")
}

func TestLabelsPassOnAndTheNearestWins(t *testing.T) {
	objects := inShop(t, func(stack *kube.Stack, ns kube.Namespace) {
		web := ns.Deployment("web", server())
		web.Expose(80, "http").Label("tier", "service")
		web.Label("tier", "workload")
		web.Grant(ns.All("pods"), kube.Get)
		web.AllowFrom("http", ns)
		web.LimitDisruption(1)
		ns.ConfigMap("settings", nil)
		ns.Labels(kube.Labels{"tier": "namespace"})
		stack.Labels(kube.Labels{"tier": "stack", "team": "a"})
		stack.PriorityClass("high", 1)
	}).Objects()
	for name, tier := range map[string]string{
		`Service["shop/web"]`: "service", `ServiceAccount["shop/web"]`: "workload", `Role["shop/web"]`: "workload", `NetworkPolicy["shop/web-ingress"]`: "workload",
		`PodDisruptionBudget["shop/web"]`: "workload", `ConfigMap["shop/settings"]`: "namespace", `PriorityClass["high"]`: "stack",
	} {
		objects.HasValue(t, name+".metadata.labels", object{"tier": tier, "team": "a"})
	}
	objects.HasValue(t, `Deployment["shop/web"].spec.template.metadata.labels`, object{"tier": "workload", "app.kubernetes.io/name": "web", "kubesynth/deployment": "web"})
}

func TestTheRestFollowsAnEdit(t *testing.T) {
	objects := inShop(t, func(_ *kube.Stack, ns kube.Namespace) {
		web := ns.Deployment("web", server())
		web.Expose(80, "http")
		web.Edit(func(c *deploymentv1.DeploymentV1Config) {
			c.Spec.Strategy.Type = new("Recreate")
			c.Spec.Selector = &meta.LabelSelector{MatchLabels: tf.Map(map[string]string{"app": "web"})}
		})
		web.LimitDisruption(1)
		ns.Job("seed", server()).Edit(func(c *jobv1.JobV1Config) { c.Metadata.Name, c.Metadata.GenerateName = nil, new("seed-") })
	}).Objects()
	objects.HasValue(t, `Deployment["shop/web"].spec.strategy`, object{"type": "Recreate"})
	objects.HasValue(t, `Deployment["shop/web"].spec.template.metadata.labels.app`, "web")
	objects.HasValue(t, `Service["shop/web"].spec.selector`, object{"app": "web"})
	objects.HasValue(t, `PodDisruptionBudget["shop/web"].spec.selector.matchLabels`, object{"app": "web"})
	objects.HasCount(t, "Job", 1)
}

func TestAnEditMayCallItsOwnHandle(t *testing.T) {
	objects := inShop(t, func(_ *kube.Stack, ns kube.Namespace) {
		web := ns.Deployment("web", server())
		web.Edit(func(c *deploymentv1.DeploymentV1Config) {
			web.Label("tier", "front")
			web.Replicas(2)
			c.Spec.Template.Spec.Container[0].Args = tf.List(web.Expose(80, "http").Address())
		})
	}).Objects()
	objects.Has(t, `Deployment["shop/web"]`, object{"metadata": object{"labels": object{"tier": "front"}}, "spec": object{"replicas": 2}})
	objects.HasValue(t, `Service["shop/web"].metadata.labels.tier`, "front")
}

func TestAClientComesAfterWhatItCallsUnlessThatLeadsBack(t *testing.T) {
	stack := inShop(t, func(_ *kube.Stack, ns kube.Namespace) {
		db := ns.StatefulSet("db", server())
		settings := ns.ConfigMap("settings", map[string]string{"URL": "postgres://" + db.Host() + "/shop"})
		web := ns.Deployment("web", kube.Container{Image: "app:1", Ports: kube.Ports{"http": 8080}, EnvFrom: []kube.Data{settings}})
		address := web.Expose(80, "http").Address()
		ns.Job("smoke", calling(address))
		web.After(ns.Job("migrate", calling(address)).Resource())
		ns.Job("typed", calling("other.shop.svc"))
	})
	stack.HasValue(t, "kubernetes_job_v1.job_shop_smoke.depends_on", []string{"kubernetes_deployment_v1.deployment_shop_web", "kubernetes_service_v1.service_shop_web"})
	stack.HasValue(t, "kubernetes_job_v1.job_shop_migrate.depends_on", []string{"kubernetes_service_v1.service_shop_web"})
	assert.Contains(t, stack.Value(t, "kubernetes_deployment_v1.deployment_shop_web.depends_on"), "kubernetes_stateful_set_v1.statefulset_shop_db")
	stack.LacksValue(t, "kubernetes_job_v1.job_shop_typed.depends_on")
}

func TestADiskOfOneNodeMeansNoSurge(t *testing.T) {
	objects := inShop(t, func(_ *kube.Stack, ns kube.Namespace) {
		on := func(name string, options ...kube.VolumeOption) kube.Deployment {
			return ns.Deployment(name, kube.Container{Image: "app:1", Mounts: kube.Mounts{"/data": ns.SharedClaim(name, "1Gi", options...)}})
		}
		on("one")
		on("many", kube.ManyNodes)
		on("chosen").Rollout(kube.Rollout{Surge: "1"})
	}).Objects()
	for name, strategy := range map[string]string{"one": "Recreate", "many": "RollingUpdate", "chosen": "RollingUpdate"} {
		objects.HasValue(t, `Deployment["shop/`+name+`"].spec.strategy.type`, strategy)
	}
}

func TestAStatefulSetKeepsItsService(t *testing.T) {
	objects := inShop(t, func(_ *kube.Stack, ns kube.Namespace) {
		db := ns.StatefulSet("db", kube.Pod{Containers: []kube.Container{server()}, Subdomain: "db"})
		assert.Equal(t, db.Host()+":8080", db.Expose(8080, "http").Address())
	}).Objects()
	objects.HasValue(t, `StatefulSet["shop/db"].spec.serviceName`, "db")
	objects.HasCount(t, "Service", 1)
	objects.Has(t, "Service", object{"spec": object{"clusterIP": "None", "ports": []any{object{"port": 8080}}}})
}

func TestRoutes(t *testing.T) {
	objects := inShop(t, func(_ *kube.Stack, ns kube.Namespace) {
		web := ns.Deployment("web", server()).Expose(80, "http")
		routes := kube.Routes{"a.example.com/": web, "a.example.com/health": web.Exact(), "b.example.com/v[0-9]": web.Pattern()}
		ns.Ingress("web", routes)
		ns.HTTPRoute("web", ns.ExistingGateway("public").Listener("https"), routes).Label("tier", "front")
	}).Objects()
	objects.HasValue(t, `Ingress["shop/web"].spec.rules[0].http.paths[1].pathType`, "Exact")
	objects.HasValue(t, `Ingress["shop/web"].spec.rules[1].http.paths[0].pathType`, "ImplementationSpecific")
	objects.HasValue(t, `HTTPRoute["shop/web"].spec.rules[1].matches[0].path`, object{"type": "Exact", "value": "/health"})
	objects.Has(t, `HTTPRoute["shop/web-b.example.com"]`, object{
		"metadata": object{"labels": object{"tier": "front"}},
		"spec":     object{"hostnames": []string{"b.example.com"}, "parentRefs": []any{object{"name": "public", "sectionName": "https"}}},
	})
}

func TestAnEditRunsOnceInASynth(t *testing.T) {
	runs := 0
	inShop(t, func(_ *kube.Stack, ns kube.Namespace) {
		web := ns.Deployment("web", server())
		web.Edit(func(*deploymentv1.DeploymentV1Config) { runs++ })
		for i := range 50 {
			web.Label(fmt.Sprint("key", i), "value")
			ns.Deployment(fmt.Sprint("client", i), calling(web.Expose(80, "http").Address()))
		}
	})
	assert.Equal(t, 1, runs)
}

// Each service calls the three before it, and all call the first.
func BenchmarkIsolatedServices(b *testing.B) {
	for _, count := range []int{30, 100, 300} {
		perUnit(b, count, "service", func(ns kube.Namespace) {
			ns.Isolate()
			var ports []kube.Service
			for i := range count {
				callees := slices.Concat(ports[max(0, i-3):], ports[:min(i, 1)])
				var addresses []string
				for _, callee := range callees {
					addresses = append(addresses, callee.Address())
				}
				d := ns.Deployment(fmt.Sprint("service-", i), calling(addresses...))
				d.AllowTo(443, kube.CIDR("10.0.0.0/8"))
				for _, callee := range callees {
					callee.AllowFrom(d)
				}
				ports = append(ports, d.Expose(80, "http"))
			}
		})
	}
}

func BenchmarkCallsOnOneHandle(b *testing.B) {
	for _, count := range []int{1000, 10000} {
		perUnit(b, count, "call", func(ns kube.Namespace) {
			web := ns.Deployment("web", server())
			for i := range count / 2 {
				web.Label(fmt.Sprint("key", i), "value")
				web.Edit(func(c *deploymentv1.DeploymentV1Config) { c.Spec.MinReadySeconds = new(float64(i % 100)) })
			}
		})
	}
}

// perUnit reports the time of a whole synth, and what Go allocates in it.
func perUnit(b *testing.B, count int, unit string, declare func(kube.Namespace)) {
	b.Run(fmt.Sprint(count), func(b *testing.B) {
		synth := func() {
			require.NoError(b, tf.Run(&cdktf.AppConfig{Outdir: new(b.TempDir())}, func(app cdktf.App) {
				_, ns := shopIn(app)
				declare(ns)
			}))
		}
		synth() // Node.js starts.
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		for b.Loop() {
			synth()
		}
		runtime.ReadMemStats(&after)
		b.ReportMetric(b.Elapsed().Seconds()*1e3/float64(b.N*count), "ms/"+unit)
		b.ReportMetric(float64(after.TotalAlloc-before.TotalAlloc)/1024/float64(b.N*count), "KiB/"+unit)
	})
}

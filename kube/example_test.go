package kube_test

import (
	"fmt"
	"slices"
	"strings"
	"testing/fstest"
	"time"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/cronjobv1"
	"github.com/kubesynth/kubesynth/kube"
	"github.com/kubesynth/kubesynth/kubernetes/deploymentv1"
	"github.com/kubesynth/kubesynth/kubernetes/persistentvolumeclaimv1"
	"github.com/kubesynth/kubesynth/kubernetes/provider"
	"github.com/kubesynth/kubesynth/podspec"
	"github.com/kubesynth/kubesynth/tf"
)

// newShop returns a stack with the namespace "shop".
func newShop() (*kube.Stack, kube.Namespace) {
	stack := kube.NewStack(cdktf.NewApp(nil), "prod")
	return stack, stack.Namespace("shop", kube.Restricted)
}

// printResources validates a stack, and prints the logical ids of its Kubernetes resources.
func printResources(stack cdktf.TerraformStack) {
	cdktf.Testing_Synth(stack, new(true))
	var ids []string
	for _, construct := range *stack.Node().FindAll(constructs.ConstructOrder_PREORDER) {
		if resource, ok := construct.(cdktf.TerraformResource); ok && strings.HasPrefix(*resource.TerraformResourceType(), "kubernetes_") {
			ids = append(ids, *resource.FriendlyUniqueId())
		}
	}
	slices.Sort(ids)
	fmt.Println(strings.Join(ids, "\n"))
}

func podOf(deployment kube.Deployment) *podspec.PodSpec {
	return deployment.Resource().SpecInput().Template.Spec
}

func Example() {
	stack := kube.NewStack(cdktf.NewApp(nil), "prod")
	ns := stack.Namespace("shop", kube.Restricted)
	login := ns.Secret("db", map[string]string{"password": stack.SensitiveVariable("db_password")})

	web := ns.Deployment("web", kube.Container{
		Image:    "example.com/shop:1.8.2",
		Ports:    kube.Ports{"http": 8080},
		EnvKeys:  kube.EnvKeys{"DB_PASSWORD": login.Key("password")},
		Requests: kube.Resources{CPU: "100m", Memory: "128Mi"},
		Ready:    kube.HTTPGet("http", "/healthz"),
	})
	web.Autoscale(kube.Scale{Min: 2, Max: 10, CPUPercent: 70})
	ns.Ingress("web", kube.Routes{"shop.example.com/": web.Expose(80, "http")})

	printResources(stack)
	// Output:
	// deployment_shop_web
	// horizontalpodautoscaler_shop_web
	// ingress_shop_web
	// namespace_shop
	// secret_shop_db
	// service_shop_web
}

func ExampleStack() {
	stack := kube.NewStack(cdktf.NewApp(nil), "prod")
	stack.EditProvider(func(config *provider.KubernetesProviderConfig) { config.ConfigContext = new("prod") })
	cdktf.NewLocalBackend(stack, &cdktf.LocalBackendConfig{Path: new("prod.tfstate")})
	fmt.Println(strings.Contains(*cdktf.Testing_Synth(stack, nil), `"config_context": "prod"`))
	// Output: true
}

func ExampleCluster() {
	stack := cdktf.NewTerraformStack(cdktf.NewApp(nil), new("regions"))
	for _, region := range []string{"east", "west"} {
		connection := provider.NewKubernetesProvider(stack, &region, &provider.KubernetesProviderConfig{Alias: &region, ConfigContext: &region})
		kube.In(stack, connection).Namespace("shop", kube.Restricted)
	}
	printResources(stack)
	// Output:
	// east__namespace_shop
	// west__namespace_shop
}

func ExampleNamespace() {
	stack := kube.NewStack(cdktf.NewApp(nil), "prod")
	stack.Namespace("shop", kube.Restricted).Isolate()
	stack.ExistingNamespace("monitoring", kube.AsIs).ConfigMap("shop-dashboard", map[string]string{"shop.json": "{}"})
	printResources(stack)
	// Output:
	// configmap_monitoring_shop-dashboard
	// namespace_shop
	// networkpolicy_shop_isolate
}

func ExampleLevel() {
	ns := kube.NewStack(cdktf.NewApp(nil), "prod").Namespace("legacy", kube.Baseline)
	fmt.Println(ns.Resource().MetadataInput().ToTerraform()["labels"])
	// Output: map[pod-security.kubernetes.io/enforce:baseline]
}

func ExampleObject() {
	_, ns := newShop()
	web := ns.Deployment("web", kube.Container{Image: "example.com/shop:1.8.2"})
	web.Edit(func(config *deploymentv1.DeploymentV1Config) {
		config.Spec.Template.Spec.PriorityClassName = new("important")
	})
	web.Label("team", "checkout")
	fmt.Println(*podOf(web).PriorityClassName, web.Resource().MetadataInput().ToTerraform()["labels"])
	// Output: important map[app.kubernetes.io/name:web team:checkout]
}

func ExampleContainer() {
	_, ns := newShop()
	web := ns.Deployment("web", kube.Container{Image: "example.com/shop:1.8.2", Args: []string{"serve"}, User: 1000})
	container := podOf(web).Container[0]
	fmt.Println(*container.Name, *container.SecurityContext.RunAsUser, *container.SecurityContext.ReadOnlyRootFilesystem)
	// Output: web 1000 true
}

func ExamplePod() {
	_, ns := newShop()
	sockets := kube.Scratch()
	web := ns.Deployment("web", kube.Pod{
		Containers: []kube.Container{{Image: "example.com/shop:1.8.2", Mounts: kube.Mounts{"/sockets": sockets}}},
		Sidecars:   []kube.Container{{Name: "proxy", Image: "example.com/sql-proxy:2", Mounts: kube.Mounts{"/run/sql": sockets}}},
		Spread:     []string{kube.Zones, kube.Hosts},
	})
	fmt.Println(*podOf(web).InitContainer[0].RestartPolicy, len(podOf(web).Volume))
	// Output: Always 1
}

func ExampleTemplate() {
	stack, ns := newShop()
	container := kube.Container{Image: "example.com/shop:1.8.2"}
	ns.Deployment("anywhere", container)
	ns.Deployment("on-arm", kube.Pod{Containers: []kube.Container{container}, NodeLabels: map[string]string{"kubernetes.io/arch": "arm64"}})
	printResources(stack)
	// Output:
	// deployment_shop_anywhere
	// deployment_shop_on-arm
	// namespace_shop
}

func ExampleToleration() {
	_, ns := newShop()
	web := ns.Deployment("web", kube.Pod{
		Containers:  []kube.Container{{Image: "example.com/shop:1.8.2"}},
		Tolerations: []kube.Toleration{{Key: "spot", Effect: "NoSchedule"}},
	})
	fmt.Println(podOf(web).Toleration[0].ToTerraform())
	// Output: map[effect:NoSchedule key:spot operator:Exists]
}

func ExamplePorts() {
	_, ns := newShop()
	stats := ns.Deployment("stats", kube.Container{Image: "example.com/stats:3", UDPPorts: kube.Ports{"statsd": 8125}})
	fmt.Println(stats.Expose(8125, "statsd").Resource().SpecInput().Port[0].ToTerraform())
	// Output: map[name:statsd port:8125 protocol:UDP target_port:statsd]
}

func ExampleResources() {
	_, ns := newShop()
	web := ns.Deployment("web", kube.Container{Image: "example.com/shop:1.8.2", Requests: kube.Resources{CPU: "100m"}, Limits: kube.Resources{Memory: "1Gi"}})
	fmt.Println(podOf(web).Container[0].Resources.ToTerraform())
	// Output: map[limits:map[memory:1Gi] requests:map[cpu:100m]]
}

func ExampleAllow() {
	ns := kube.NewStack(cdktf.NewApp(nil), "prod").Namespace("legacy", kube.Baseline)
	web := ns.Deployment("web", kube.Container{Image: "nginx:1.27", Allow: kube.Allow{Root: true, Writes: true, DefaultCapabilities: true}})
	fmt.Println(podOf(web).Container[0].SecurityContext.ToTerraform())
	// Output: map[allow_privilege_escalation:false privileged:false read_only_root_filesystem:false run_as_non_root:false]
}

func ExampleProbe() {
	_, ns := newShop()
	started := kube.TCP("http")
	started.Period, started.Failures = 5*time.Second, 60
	web := ns.Deployment("web", kube.Container{Image: "example.com/shop:1.8.2", Ports: kube.Ports{"http": 8080}, Startup: started})
	fmt.Println(podOf(web).Container[0].StartupProbe.ToTerraform())
	// Output: map[failure_threshold:60 period_seconds:5 tcp_socket:[map[port:http]]]
}

func ExampleEnv() {
	_, ns := newShop()
	web := ns.Deployment("web", kube.Container{Image: "example.com/shop:1.8.2", Env: kube.Env{"API": "https://$(HOST)/api", "HOST": "example.com"}})
	for _, variable := range podOf(web).Container[0].Env {
		fmt.Println(*variable.Name)
	}
	// Output:
	// HOST
	// API
}

func ExampleEnvKeys() {
	_, ns := newShop()
	web := ns.Deployment("web", kube.Container{Image: "example.com/shop:1.8.2", EnvKeys: kube.EnvKeys{
		"NODE":  kube.Field("spec.nodeName"),
		"TOKEN": ns.ExistingSecret("payments").Key("token"),
	}})
	for _, variable := range podOf(web).Container[0].Env {
		fmt.Println(variable.ValueFrom.ToTerraform())
	}
	// Output:
	// map[field_ref:map[field_path:spec.nodeName]]
	// map[secret_key_ref:map[key:token name:payments]]
}

func ExampleKey() {
	err := tf.Run(nil, func(app cdktf.App) {
		ns := kube.NewStack(app, "prod").Namespace("shop", kube.Restricted)
		settings := ns.ConfigMap("settings", map[string]string{"LOG_LEVEL": "info"})
		ns.Deployment("web", kube.Container{Image: "example.com/shop:1.8.2", EnvKeys: kube.EnvKeys{"LEVEL": settings.Key("LOG_LEVL")}})
	})
	fmt.Println(strings.Contains(err.Error(), `Did you mean "LOG_LEVEL"?`))
	// Output: true
}

func ExampleData() {
	_, ns := newShop()
	web := ns.Deployment("web", kube.Container{
		Image:   "example.com/shop:1.8.2",
		EnvFrom: []kube.Data{ns.ExistingConfigMap("defaults"), ns.ExistingSecret("payments")},
	})
	fmt.Println(podOf(web).ToTerraform()["container"].([]any)[0].(map[string]any)["env_from"])
	// Output: [map[config_map_ref:map[name:defaults]] map[secret_ref:map[name:payments]]]
}

func ExampleConfigMap() {
	_, ns := newShop()
	files := fstest.MapFS{"conf/site.conf": {Data: []byte("listen 8080;")}} // Usually an embed.FS.
	site := ns.ConfigMapFromFS("site", files, "conf/*.conf")
	fmt.Println(*(*site.Resource().DataInput())["site.conf"])
	// Output: listen 8080;
}

func ExampleSecret() {
	stack, ns := newShop()
	// Raise the revision whenever the password changes.
	login := ns.WriteOnlySecret("db", 1, map[string]string{"password": stack.SensitiveVariable("db_password")})
	fmt.Println(login.Resource().DataInput() == nil, len(*login.Resource().DataWoInput()))
	// Output: true 1
}

func ExampleMounts() {
	_, ns := newShop()
	site := ns.ConfigMap("site", map[string]string{"site.conf": "listen 8080;"})
	web := ns.Deployment("web", kube.Container{Image: "example.com/nginx:1", Mounts: kube.Mounts{
		"/etc/nginx/site.conf": site.Key("site.conf"),
		"/etc/tls":             ns.ExistingSecret("tls"),
		"/tmp":                 kube.Scratch(),
	}})
	for _, volume := range podOf(web).Volume {
		fmt.Println(*volume.Name)
	}
	// Output:
	// configmap-site
	// secret-tls
	// scratch-tmp
}

func ExampleVolume() {
	_, ns := newShop()
	web := ns.Deployment("web", kube.Container{Image: "example.com/shop:1.8.2", Mounts: kube.Mounts{"/run/vault": kube.Token("vault")}})
	fmt.Println(podOf(web).Volume[0].Projected[0].Sources[0].ServiceAccountToken.ToTerraform())
	// Output: map[audience:vault expiration_seconds:3600 path:token]
}

func ExampleSharedClaim() {
	stack, ns := newShop()
	uploads := ns.SharedClaim("uploads", "10Gi")
	uploads.Edit(func(config *persistentvolumeclaimv1.PersistentVolumeClaimV1Config) {
		config.Spec.StorageClassName, config.Spec.AccessModes = new("nfs"), tf.List("ReadWriteMany")
	})
	ns.Deployment("web", kube.Container{Image: "example.com/shop:1.8.2", Mounts: kube.Mounts{"/uploads": uploads}})
	printResources(stack)
	// Output:
	// deployment_shop_web
	// namespace_shop
	// persistentvolumeclaim_shop_uploads
}

func ExampleDeployment() {
	stack, ns := newShop()
	web := ns.Deployment("web", kube.Container{Image: "example.com/shop:1.8.2"})
	web.Replicas(3)
	web.LimitDisruption(1)
	printResources(stack)
	// Output:
	// deployment_shop_web
	// namespace_shop
	// poddisruptionbudget_shop_web
}

func ExampleScale() {
	_, ns := newShop()
	web := ns.Deployment("web", kube.Container{Image: "example.com/shop:1.8.2", Requests: kube.Resources{Memory: "1Gi"}})
	autoscaler := web.Autoscale(kube.Scale{Min: 2, Max: 10, MemoryPercent: 75})
	fmt.Println(autoscaler.Resource().SpecInput().Metric[0].Resource.ToTerraform())
	// Output: map[name:memory target:map[average_utilization:75 type:Utilization]]
}

func ExampleStatefulSet() {
	_, ns := newShop()
	cache := ns.StatefulSet("redis", kube.Container{
		Image: "redis:7.4", User: 999, Group: 999,
		Ports:  kube.Ports{"redis": 6379},
		Mounts: kube.Mounts{"/data": kube.Claim("data", "5Gi")},
	})
	fmt.Println(cache.Host())
	// Output: redis-headless.shop.svc
}

func ExampleDaemonSet() {
	stack := kube.NewStack(cdktf.NewApp(nil), "prod")
	stack.Namespace("logging", kube.Privileged).DaemonSet("shipper", kube.Pod{
		Containers:  []kube.Container{{Image: "example.com/shipper:4", Mounts: kube.Mounts{"/logs": kube.HostPath("/var/log")}}},
		Tolerations: []kube.Toleration{{}}, // Every taint.
	})
	printResources(stack)
	// Output:
	// daemonset_logging_shipper
	// namespace_logging
}

func ExampleJob() {
	stack, ns := newShop()
	migrate := ns.Job("migrate", kube.Container{Image: "example.com/shop:1.8.2", Args: []string{"migrate"}})
	ns.Deployment("web", kube.Container{Image: "example.com/shop:1.8.2"}).After(migrate.Resource())
	fmt.Println(strings.Contains(*cdktf.Testing_Synth(stack, nil), `"kubernetes_job_v1.job_shop_migrate"`))
	// Output: true
}

func ExampleCronJob() {
	_, ns := newShop()
	report := ns.CronJob("report", "0 3 * * *", kube.Container{Image: "example.com/shop:1.8.2", Args: []string{"report"}})
	report.Edit(func(config *cronjobv1.CronJobV1Config) { config.Spec.Timezone = new("Europe/Paris") })
	fmt.Println(*report.Resource().SpecInput().Schedule, *report.Resource().SpecInput().Timezone)
	// Output: 0 3 * * * Europe/Paris
}

func ExampleWorkload() {
	stack, ns := newShop()
	web := ns.Deployment("web", kube.Container{Image: "example.com/shop:1.8.2"})
	report := ns.CronJob("report", "@daily", kube.Container{Image: "example.com/shop:1.8.2"})
	for _, workload := range []kube.Workload{web.Workload, report.Workload} {
		workload.Account().Annotate("iam.gke.io/gcp-service-account", "shop@example.iam.gserviceaccount.com")
	}
	printResources(stack)
	// Output:
	// cronjob_shop_report
	// deployment_shop_web
	// namespace_shop
	// serviceaccount_shop_report
	// serviceaccount_shop_web
}

func ExampleService() {
	_, ns := newShop()
	api := ns.Deployment("api", kube.Container{Image: "example.com/api:2", Ports: kube.Ports{"http": 8080}})
	fmt.Println(api.Expose(80, "http").Address())
	// Output: api.shop.svc:80
}

func ExampleIngress() {
	_, ns := newShop()
	web := ns.Deployment("web", kube.Container{Image: "example.com/shop:1.8.2", Ports: kube.Ports{"http": 8080}})
	ingress := ns.Ingress("web", kube.Routes{"shop.example.com/": web.Expose(80, "http")})
	ingress.Class("nginx")
	ingress.TLS(ns.ExistingSecret("shop-tls"))
	ingress.Annotate("cert-manager.io/cluster-issuer", "letsencrypt")
	fmt.Println(ingress.Resource().SpecInput().Tls[0].ToTerraform())
	// Output: map[hosts:[shop.example.com] secret_name:shop-tls]
}

func ExampleRoutes() {
	_, ns := newShop()
	web := ns.Deployment("web", kube.Container{Image: "example.com/shop:1.8.2", Ports: kube.Ports{"http": 8080, "api": 8081}})
	ingress := ns.Ingress("web", kube.Routes{
		"shop.example.com":     web.Expose(80, "http"),
		"shop.example.com/api": web.Expose(81, "api"),
	})
	for _, route := range ingress.Resource().SpecInput().Rule[0].Http.Path {
		fmt.Println(*route.Path, *route.Backend.Service.Port.Number)
	}
	// Output:
	// / 80
	// /api 81
}

func ExamplePeer() {
	stack, ns := newShop()
	ns.Isolate()
	web := ns.Deployment("web", kube.Container{Image: "example.com/shop:1.8.2", Ports: kube.Ports{"http": 8080}})
	db := ns.StatefulSet("db", kube.Container{Image: "example.com/db:17", Ports: kube.Ports{"sql": 5432}})
	web.AllowFrom("http", stack.ExistingNamespace("ingress-nginx", kube.AsIs))
	db.AllowFrom("sql", web)
	printResources(stack)
	// Output:
	// deployment_shop_web
	// namespace_shop
	// networkpolicy_shop_db-ingress
	// networkpolicy_shop_isolate
	// networkpolicy_shop_web-egress
	// networkpolicy_shop_web-ingress
	// service_shop_db-headless
	// statefulset_shop_db
}

func ExampleCIDR() {
	_, ns := newShop()
	web := ns.Deployment("web", kube.Container{Image: "example.com/shop:1.8.2"})
	for _, rule := range web.AllowTo(443, kube.CIDR("203.0.113.0/24")).Resource().SpecInput().Egress {
		fmt.Println(rule.ToTerraform())
	}
	// Output:
	// map[ports:[map[port:53 protocol:UDP] map[port:53 protocol:TCP]]]
	// map[ports:[map[port:443 protocol:TCP]] to:[map[ip_block:map[cidr:203.0.113.0/24]]]]
}

func ExampleTarget() {
	_, ns := newShop()
	worker := ns.Deployment("worker", kube.Container{Image: "example.com/shop:1.8.2"})
	worker.Grant(ns.ConfigMap("settings", nil), kube.Get, kube.Watch)
	for _, rule := range worker.Grant(ns.All("jobs.batch"), kube.Create).Role.Resource().RuleInput() {
		fmt.Println(rule.ToTerraform())
	}
	// Output:
	// map[api_groups:[] resource_names:[settings] resources:[configmaps] verbs:[get watch]]
	// map[api_groups:[batch] resources:[jobs] verbs:[create]]
}

func ExampleAccess() {
	stack, ns := newShop()
	access := ns.Deployment("worker", kube.Container{Image: "example.com/shop:1.8.2"}).Grant(stack.All("nodes"), kube.List)
	access.ClusterRole.Label("team", "checkout")
	fmt.Println(access.ClusterRoleBinding.Name())
	// Output: shop:worker
}

func ExampleRule() {
	stack, _ := newShop()
	rules := []kube.Rule{
		{Resources: []string{"pods"}, Verbs: []string{kube.Get, kube.List}},
		{NonResourceURLs: []string{"/metrics"}, Verbs: []string{kube.Get}},
	}
	for _, rule := range stack.ClusterRole("scraper", rules...).Resource().RuleInput() {
		fmt.Println(rule.ToTerraform())
	}
	// Output:
	// map[api_groups:[] resources:[pods] verbs:[get list]]
	// map[non_resource_urls:[/metrics] verbs:[get]]
}

func ExampleClusterRole() {
	stack, ns := newShop()
	monitoring := stack.AggregatedClusterRole("monitoring")
	pods := stack.ClusterRole("monitoring-pods", kube.Rule{Resources: []string{"pods"}, Verbs: []string{kube.List}})
	pods.AggregateTo(monitoring)
	ns.Deployment("scraper", kube.Container{Image: "example.com/scraper:3"}).BindClusterWide(monitoring)
	fmt.Println(pods.Resource().MetadataInput().ToTerraform()["labels"])
	// Output: map[rbac.authorization.k8s.io/aggregate-to-monitoring:true]
}

package kube_test

import (
	"cmp"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"testing/fstest"
	"time"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/testbed"
	"github.com/kubesynth/kubesynth/kube"
	"github.com/kubesynth/kubesynth/kubernetes/meta"
	"github.com/kubesynth/kubesynth/kubernetes/namespacev1"
	"github.com/kubesynth/kubesynth/kubernetes/provider"
	"github.com/kubesynth/kubesynth/tf"
	"github.com/kubesynth/kubesynth/tftest"
)

type object = map[string]any

const scraperRules = `[
	{"apiGroups": [""], "resources": ["nodes/metrics", "pods"], "verbs": ["get", "list", "watch"]},
	{"nonResourceURLs": ["/metrics"], "verbs": ["get"]}
]`

// declareMonitoring is a platform team's app: an agent on each node, and a server that reads the whole cluster.
func declareMonitoring(t *testing.T, stack *kube.Stack) {
	ns := stack.Namespace("monitoring", kube.Privileged)
	agent := ns.DaemonSet("node-exporter", kube.Pod{
		Containers: []kube.Container{{
			Image:   "quay.io/prometheus/node-exporter:v1.8.2",
			Args:    []string{"--path.rootfs=/host", "--web.listen-address=$(IP):9100"},
			User:    65534,
			Ports:   kube.Ports{"metrics": 9100},
			EnvKeys: kube.EnvKeys{"IP": kube.Field("status.podIP")},
			Mounts:  kube.Mounts{"/host": kube.HostPath("/")},
			Allow:   kube.Allow{Capabilities: []string{"SYS_TIME"}},
		}},
		NodeLabels:  map[string]string{"kubernetes.io/os": "linux"},
		Tolerations: []kube.Toleration{{}},
	})

	config := ns.ConfigMapFromFS("prometheus", fstest.MapFS{"prometheus.yml": {Data: []byte("replacement: ${1}:9100\n")}})
	server := ns.StatefulSet("prometheus", kube.Pod{
		Containers: []kube.Container{{
			Image: "quay.io/prometheus/prometheus:v3.1.0",
			User:  65534, Group: 65534,
			Ports:  kube.Ports{"web": 9090},
			Ready:  kube.HTTPGet("web", "/-/ready"),
			Mounts: kube.Mounts{"/etc/prometheus": config, "/prometheus": kube.Claim("data", "100Gi")},
		}},
		Spread:      []string{kube.Zones},
		GracePeriod: 10 * time.Minute,
	})
	server.Replicas(2)
	server.LimitDisruption(1)
	server.Expose(80, "web")
	agent.AllowFrom("metrics", server)

	var rules []kube.Rule
	require.NoError(t, json.Unmarshal([]byte(scraperRules), &rules))
	scraping := stack.AggregatedClusterRole("scraping")
	stack.ClusterRole("scraping-core", rules...).AggregateTo(scraping)
	server.BindClusterWide(scraping)
	server.Grant(stack.ExistingNamespace("kube-system", kube.AsIs).All("endpointslices.discovery.k8s.io"), kube.List, kube.Watch)
	stack.ExistingNamespace("kube-public", kube.Baseline)
}

// declarePayments is a locked-down service in a construct of a plain stack, beside a generated resource.
func declarePayments(scope constructs.Construct) {
	generated := namespacev1.NewNamespaceV1(scope, new("namespace"), &namespacev1.NamespaceV1Config{Metadata: &meta.ClusterMetadata{Name: new("payments")}})
	cluster := kube.In(scope, nil)
	cluster.SkipWaits()
	ns := cluster.ExistingNamespace(*generated.Metadata().Name(), kube.AsIs)
	ns.Isolate()
	keys := ns.WriteOnlySecret("keys", 3, map[string]string{"api-key": cluster.SensitiveVariable("api_key")})

	pod := func(main kube.Container) kube.Pod {
		main.Image, main.EnvKeys = "example.com/payments:7", kube.EnvKeys{"API_KEY": keys.Key("api-key")}
		proxy := kube.Container{Name: "sql", Image: "example.com/sql-proxy:2", Mounts: kube.Mounts{"/run/cloud": kube.Token("cloud")}}
		return kube.Pod{Containers: []kube.Container{main}, Sidecars: []kube.Container{proxy}, PullSecrets: []kube.Secret{ns.ExistingSecret("registry")}}
	}
	migrate := ns.Job("migrate", pod(kube.Container{Args: []string{"migrate"}}))
	api := ns.Deployment("api", pod(kube.Container{Ports: kube.Ports{"grpc": 9000}, Ready: kube.GRPC("grpc")}))
	api.After(migrate.Resource())
	api.Account().Annotate("example.com/cloud-role", "payments")
	for _, w := range []kube.Workload{api.Workload, migrate.Workload} {
		w.AllowTo(3307, kube.CIDR("10.20.0.0/16"))
	}

	gateway := ns.Deployment("gateway", kube.Container{
		Image: "example.com/gateway:1",
		Ports: kube.Ports{"http": 8080},
		Env:   kube.Env{"UPSTREAM": api.Expose(9000, "grpc").Address()},
	})
	api.AllowFrom("grpc", gateway)
	gateway.AllowFrom("http", cluster.ExistingNamespace("ingress-nginx", kube.AsIs))
	ingress := ns.Ingress("payments", kube.Routes{"pay.example.com/v1": gateway.Expose(80, "http")})
	ingress.TLS(ns.ExistingSecret("pay-tls"))
}

func plainStack(app cdktf.App) cdktf.TerraformStack {
	stack := cdktf.NewTerraformStack(app, new("main"))
	provider.NewKubernetesProvider(stack, new("kubernetes"), nil)
	return stack
}

func TestMonitoring(t *testing.T) {
	stack := tftest.Synth(t, func(app cdktf.App) { declareMonitoring(t, kube.NewStack(app, "main")) })
	stack.HasNoWarnings(t)
	objects := stack.Objects()
	objects.HasValue(t, `ConfigMap["monitoring/prometheus"].data["prometheus.yml"]`, "replacement: $${1}:9100\n")
	objects.Has(t, `RoleBinding["kube-system/monitoring:prometheus"]`, object{
		"subjects": []any{object{"kind": "ServiceAccount", "namespace": "monitoring", "name": "prometheus"}},
	})
	objects.Has(t, `Role["kube-system/monitoring:prometheus"]`, object{
		"rules": []any{object{"apiGroups": []any{"discovery.k8s.io"}, "resources": []any{"endpointslices"}, "verbs": []any{"list", "watch"}}},
	})
	objects.HasValue(t, `DaemonSet["monitoring/node-exporter"].spec.template.spec.automountServiceAccountToken`, false)
	objects.HasValue(t, `StatefulSet["monitoring/prometheus"].spec.template.spec.automountServiceAccountToken`, true)
	objects.HasValue(t, `StatefulSet["monitoring/prometheus"].spec.template.spec.securityContext.fsGroup`, 65534)
}

func TestPayments(t *testing.T) {
	stack := tftest.Synth(t, func(app cdktf.App) { declarePayments(constructs.NewConstruct(plainStack(app), new("anywhere"))) })
	stack.HasNoWarnings(t)
	stack.HasValue(t, "kubernetes_deployment_v1.deployment_payments_api.depends_on", []any{"kubernetes_job_v1.job_payments_migrate"})
	objects := stack.Objects()
	dns := object{"ports": []any{object{"port": 53, "protocol": "UDP"}, object{"port": 53, "protocol": "TCP"}}}
	objects.Has(t, `NetworkPolicy["payments/isolate"]`, object{"spec": object{"policyTypes": []any{"Ingress", "Egress"}, "egress": []any{dns}}})
	objects.Has(t, `NetworkPolicy["payments/gateway-egress"]`, object{"spec": object{"egress": []any{dns, object{
		"ports": []any{object{"port": 9000}},
		"to":    []any{object{"podSelector": object{"matchLabels": object{"kubesynth/deployment": "api"}}}},
	}}}})
	objects.Has(t, `ServiceAccount["payments/api"]`, object{"imagePullSecrets": []any{object{"name": "registry"}}})
	objects.HasValue(t, `Deployment["payments/api"].spec.template.spec.automountServiceAccountToken`, false)
}

// This is also the process that writes HCL, since Node.js reads the format when it starts.
func TestTheOtherAppsShareAStack(t *testing.T) {
	require.NoError(t, tf.Run(&cdktf.AppConfig{Outdir: new(cmp.Or(os.Getenv("KUBE_TEST_OUTDIR"), t.TempDir()))}, func(app cdktf.App) {
		stack := kube.NewStack(app, "main")
		tf.FailOnWarnings(stack)
		stack.SkipWaits()
		cdktf.NewLocalBackend(stack, &cdktf.LocalBackendConfig{Path: new("terraform.tfstate")})
		declareMonitoring(t, stack)
		declarePayments(stack)
	}))
}

func theOtherAppsApplyAsHCL(t *testing.T, cluster *testbed.Cluster) {
	outdir := t.TempDir()
	synth := exec.Command(os.Args[0], "-test.run=^TestTheOtherAppsShareAStack$")
	synth.Env = append(os.Environ(), "KUBE_TEST_OUTDIR="+outdir, "SYNTH_HCL_OUTPUT=true")
	testbed.Run(t, synth)
	dir := filepath.Join(outdir, "stacks", "main")
	require.FileExists(t, filepath.Join(dir, "cdk.tf"))

	w := testbed.OpenWorkspace(t, testbed.Terraform, dir)
	w.Connect(cluster)
	w.Env = append(w.Env, "TF_VAR_api_key=secret")
	w.Init()
	w.Apply()
	cluster.Kubectl(t, "rollout", "restart", "daemonsets", "--namespace=monitoring")
	assert.Empty(t, testbed.Changes(w.Plan()))
	assert.Equal(t, "yes\n", cluster.Kubectl(t, "auth", "can-i", "list", "pods", "--all-namespaces", "--as=system:serviceaccount:monitoring:prometheus"))
	assert.Equal(t, "baseline", cluster.Kubectl(t, "get", "namespace/kube-public", `--output=jsonpath={.metadata.labels.pod-security\.kubernetes\.io/enforce}`))
}

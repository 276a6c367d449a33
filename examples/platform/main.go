// Platform declares a production app on package kube and generated custom resources, with no Edit.
//
// The cluster must have CloudNativePG, the Prometheus operator, the Gateway edge/public and the PriorityClass "product".
//
//	TAG=1.4.0 KUBE_CONFIG_PATH=~/.kube/config kubesynth deploy
package main

import (
	"cmp"
	"os"
	"time"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	monitoringv1 "github.com/kubesynth/kubesynth/examples/platform/generated/monitoring.coreos.com/v1"
	postgresqlv1 "github.com/kubesynth/kubesynth/examples/platform/generated/postgresql.cnpg.io/v1"
	"github.com/kubesynth/kubesynth/kube"
	"github.com/kubesynth/kubesynth/tf"
)

//go:generate go run ../../cmd/kubesynth generate crd crds --out generated

func main() {
	tf.Main(func(app cdktf.App) { declare(kube.NewStack(app, "prod"), cmp.Or(os.Getenv("TAG"), "1.4.0")) })
}

func declare(stack *kube.Stack, tag string) {
	stack.Labels(kube.Labels{"team": "payments"}) // On every object.
	ns := stack.Namespace("ledger", kube.Restricted)
	ns.Quota(kube.Resources{CPU: "8", Memory: "16Gi"})
	ns.DefaultResources(kube.Resources{CPU: "50m", Memory: "64Mi"}, kube.Resources{Memory: "512Mi"})
	ns.Isolate()

	db := postgresqlv1.NewCluster(stack, new("db"), &postgresqlv1.ClusterConfig{
		Metadata: ns.Metadata("orders"),
		Spec:     &postgresqlv1.ClusterSpec{Instances: new(3), Storage: &postgresqlv1.ClusterSpecStorage{Size: new("100Gi")}},
	})
	dbPods := ns.Pods(kube.Labels{"cnpg.io/cluster": "orders"}) // An operator's pods, as a peer.
	dbPods.AllowFrom(5432, dbPods)                              // Replication.
	dbPods.AllowFrom(8000, dbPods, stack.ExistingNamespace("cnpg-system", kube.AsIs))
	dbPods.AllowTo(443, kube.CIDR("10.96.0.1/32")) // The Kubernetes API.

	api, apiPort := service(ns, "api", tag)
	api.After(db)
	api.AllowTo(5432, dbPods)
	api.Select(kube.Labels{"app": "api"}) // It ran before kubesynth did, so all that selects it keeps its selector.

	web, webPort := service(ns, "web", tag, apiPort)
	web.Service("web-external", kube.LoadBalancer).Expose(443, "http")
	gateway := stack.ExistingNamespace("edge", kube.AsIs).ExistingGateway("public")
	ns.HTTPRoute("web", gateway, kube.Routes{"ledger.example.com/": webPort, "ledger.example.com/api": apiPort})

	report := ns.CronJob("report", "0 3 * * *", kube.Container{
		Image:  registry + "report:" + tag,
		Mounts: kube.Mounts{"/out": ns.SharedClaim("reports", "20Gi", kube.Class("nfs"), kube.ManyNodes)},
	})
	report.Schedule(kube.Schedule{TimeZone: "Europe/Oslo", Overlap: kube.Forbid})
	report.Attempts(kube.Attempts{Retries: 2, Deadline: time.Hour})

	// Handles give custom resources what they need, so no label and no name is written twice.
	metrics := api.Expose(9090, "metrics")
	metrics.AllowFrom(stack.ExistingNamespace("monitoring", kube.AsIs))
	monitoringv1.NewServiceMonitor(stack, new("api"), &monitoringv1.ServiceMonitorConfig{
		Metadata: ns.Metadata("api"),
		Spec: &monitoringv1.ServiceMonitorSpec{
			Selector:  &monitoringv1.ServiceMonitorSpecSelector{MatchLabels: metrics.Labels()},
			Endpoints: []*monitoringv1.ServiceMonitorSpecEndpoints{{Port: metrics.PortName()}},
		},
	})
}

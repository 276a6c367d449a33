// This program declares a web shop with its database, as the stacks staging and prod.
package main

import (
	"time"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/kube"
	"github.com/kubesynth/kubesynth/kubernetes/deploymentv1"
	"github.com/kubesynth/kubesynth/tf"
)

type environment struct {
	name, host, storage string
	min, max            int
}

func main() { tf.Main(declare) }

func declare(app cdktf.App) {
	shop(app, environment{"staging", "staging.example.com", "1Gi", 2, 3})
	shop(app, environment{"prod", "shop.example.com", "50Gi", 3, 20})
}

func shop(app cdktf.App, env environment) {
	stack := kube.NewStack(app, env.name)
	ns := stack.Namespace("shop-"+env.name, kube.Restricted)
	settings := ns.ConfigMap("settings", map[string]string{"LOG_LEVEL": "info"})
	login := ns.Secret("db", map[string]string{"password": stack.SensitiveVariable("db_password")})

	db := ns.StatefulSet("postgres", kube.Container{
		Image:   "postgres:17.2",
		User:    999,
		Group:   999,
		Ports:   kube.Ports{"sql": 5432},
		Env:     kube.Env{"PGDATA": "/var/lib/postgresql/data/17"},
		EnvKeys: kube.EnvKeys{"POSTGRES_PASSWORD": login.Key("password")},
		Mounts: kube.Mounts{
			"/var/lib/postgresql/data": kube.Claim("data", env.storage),
			"/var/run/postgresql":      kube.Scratch(),
			"/tmp":                     kube.Scratch(),
		},
	})
	container := func(command string) kube.Container {
		return kube.Container{
			Image:    "example.com/shop:1.8.2",
			Args:     []string{command},
			Requests: kube.Resources{CPU: "100m", Memory: "128Mi"},
			Env:      kube.Env{"DB_HOST": db.Host()},
			EnvKeys:  kube.EnvKeys{"DB_PASSWORD": login.Key("password")},
			EnvFrom:  []kube.Data{settings}, // A change rolls the pods.
		}
	}

	server := container("web")
	server.Ports = kube.Ports{"http": 8080}
	server.Ready = kube.HTTPGet("http", "/healthz")
	web := ns.Deployment("web", server)
	web.Autoscale(kube.Scale{Min: env.min, Max: env.max, CPUPercent: 70})
	web.LimitDisruption(1)
	web.Rollout(kube.Rollout{MinReady: 5 * time.Second})
	ns.Ingress("web", kube.Routes{env.host + "/": web.Expose(80, "http")})

	worker := ns.Deployment("worker", container("work"))
	worker.Grant(settings, kube.Get, kube.Watch) // The account, the role and the binding.
	report := ns.CronJob("report", "0 3 * * *", container("report"))
	db.AllowFrom("sql", web, worker, report) // A NetworkPolicy.

	// Every field of the provider stays in reach.
	web.Edit(func(config *deploymentv1.DeploymentV1Config) { config.Spec.RevisionHistoryLimit = new(3.0) })
}

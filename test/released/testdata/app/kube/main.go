// This program uses package kube, stable addresses and YAML as the docs of 6874d0a show them.
package main

import (
	"log"
	"strings"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/kube"
	"github.com/kubesynth/kubesynth/kubernetes/servicev1"
	"github.com/kubesynth/kubesynth/manifest"
	"github.com/kubesynth/kubesynth/tf"
)

const definition = `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: databases.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Database, plural: databases}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec: {type: object, properties: {storage: {type: object, properties: {size: {type: string}}}}}
`

const objects = `
apiVersion: example.com/v1
kind: Database
metadata: {name: orders}
spec: {storage: {size: 1Gi}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: queue}
spec:
  serviceName: queue
  selector: {matchLabels: {app: queue}}
  template:
    metadata: {labels: {app: queue}}
    spec: {containers: [{name: queue, image: "queue:1"}]}
  volumeClaimTemplates:
  - metadata: {name: data}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1024Mi}}}
`

func main() { tf.Main(declare) }

func load(yaml, namespace string) *manifest.Set {
	set, err := manifest.Load(manifest.Options{Namespace: namespace}, manifest.Reader("objects.yaml", strings.NewReader(yaml)))
	if err != nil {
		log.Fatal(err)
	}
	return set
}

func declare(app cdktf.App) {
	definitions := kube.NewStack(app, "definitions")
	load(definition, "").AddTo(definitions)

	stack := kube.NewStack(app, "store")
	stack.AddDependency(definitions)
	stack.SkipWaits()
	stack.ExistingNamespace("kube-public", kube.Baseline)
	ns := stack.Namespace("store", kube.Baseline)
	load(objects, *ns.Resource().Metadata().Name()).AddTo(stack)

	settings := ns.ConfigMap("settings", map[string]string{"LOG_LEVEL": "info"})
	login := ns.Secret("login", map[string]string{"password": "first"})
	token := ns.WriteOnlySecret("token", 1, map[string]string{"token": "second"})
	db := ns.StatefulSet("db", kube.Container{
		Image:   "db:1",
		Ports:   kube.Ports{"sql": 5432},
		EnvKeys: kube.EnvKeys{"PASSWORD": login.Key("password")},
		Mounts:  kube.Mounts{"/data": kube.Claim("data", "1Gi")},
	})
	migration := ns.Job("migrate", kube.Container{Image: "store:1", EnvFrom: []kube.Data{settings, login}})
	web := ns.Deployment("web", kube.Pod{
		Containers: []kube.Container{{
			Name:    "web",
			Image:   "store:1",
			Ports:   kube.Ports{"https": 8443},
			Ready:   kube.HTTPGet("https", "/"),
			EnvFrom: []kube.Data{settings, token},
			Mounts:  kube.Mounts{"/files": ns.SharedClaim("files", "2Gi")},
		}},
		Sidecars: []kube.Container{{Name: "proxy", Image: "proxy:1"}},
	})
	web.After(migration.Resource())
	web.LimitDisruption(1)
	web.Grant(settings, kube.Get)
	service := web.Expose(443, "https")
	service.Edit(func(config *servicev1.ServiceV1Config) { config.Spec.Type = new("NodePort") })
	ns.Ingress("web", kube.Routes{"store.example.com/": service})
	db.AllowFrom("sql", web, migration, ns.CronJob("report", "0 3 1 1 *", kube.Container{Image: "store:1"}))
}

package kube_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubesynth/kubesynth/internal/testbed"
	"github.com/kubesynth/kubesynth/kube"
)

func anUpdateTouchesOnlyWhatItMust(t *testing.T, cluster *testbed.Cluster) {
	program := func(edited bool) func(*kube.Stack) {
		return func(stack *kube.Stack) {
			value, revision, password := "old", 1, "hunter2"
			if edited {
				value, revision, password = "new", 2, "hunter3"
			}
			ns := stack.Namespace("shop", kube.Restricted)
			settings := ns.ConfigMap("settings", map[string]string{"fixed": "same", "changed": value})
			login := ns.Secret("login", map[string]string{"fixed": "same", "changed": value})
			sealed := ns.WriteOnlySecret("sealed", revision, map[string]string{"password": password})
			reading := func(key kube.Key) kube.Container {
				return kube.Container{Image: "app:1", EnvKeys: kube.EnvKeys{"A": key}}
			}

			ns.Deployment("fixed", kube.Container{Image: "app:1", EnvKeys: kube.EnvKeys{"A": settings.Key("fixed"), "B": login.Key("fixed")}})
			ns.Deployment("key", reading(settings.Key("changed")))
			ns.Deployment("secret", reading(login.Key("changed")))
			ns.Deployment("sealed", reading(sealed.Key("password")))
			ns.DaemonSet("whole", kube.Container{Image: "app:1", Mounts: kube.Mounts{"/settings": settings}})
			ns.Job("rerun", reading(settings.Key("changed")))
			stateful := kube.Container{Image: "app:1", Mounts: kube.Mounts{"/data": kube.Claim("data", "1Gi")}}
			labellers := []func(key, value string){
				ns.Job("labelled", server()).Label, ns.CronJob("labelled", "@yearly", server()).Label, ns.StatefulSet("labelled", stateful).Label,
			}

			helper := []kube.Container{{Name: "helper", Image: "app:1"}}
			demoted := kube.Pod{Containers: []kube.Container{server()}, Sidecars: helper}
			promoted := kube.Pod{Containers: []kube.Container{server()}, Init: helper}
			if edited {
				demoted, promoted = promoted, demoted
				for _, label := range labellers {
					label("team", "a")
				}
			}
			ns.Deployment("demoted", demoted)
			routes := kube.Routes{"/": ns.Deployment("promoted", promoted).Expose(80, "http")}
			loses, gains := ns.Ingress("loses", routes), ns.Ingress("gains", routes)
			if edited {
				gains.Class("nginx")
			} else {
				loses.Class("nginx")
			}
		}
	}
	w := newWorkspace(t, cluster)
	deploy(t, w, program(false))
	cluster.Kubectl(t, "rollout", "restart", "deployments,daemonsets", "--namespace=shop")
	cluster.Kubectl(t, "scale", "deployments", "fixed", "key", "--replicas=3", "--namespace=shop")

	write(t, w, program(true))
	var changes []string
	for _, change := range w.Plan().ResourceChanges {
		if actions := change.Change.Actions; change.Type != "terraform_data" && actions.Replace() {
			changes = append(changes, "replace "+change.Name)
		} else if change.Type != "terraform_data" && !actions.NoOp() {
			changes = append(changes, change.Name)
		}
	}
	assert.ElementsMatch(t, []string{
		"configmap_shop_settings", "secret_shop_login", "secret_shop_sealed",
		"deployment_shop_key", "deployment_shop_secret", "deployment_shop_sealed", "daemonset_shop_whole", "replace job_shop_rerun",
		"job_shop_labelled", "cronjob_shop_labelled", "statefulset_shop_labelled", "service_shop_labelled-headless",
		"replace deployment_shop_demoted", "deployment_shop_promoted", "replace ingress_shop_loses", "ingress_shop_gains",
	}, changes)

	w.Apply()
	get := func(object, path string) string {
		return cluster.Kubectl(t, "get", object, "--namespace=shop", "--output=jsonpath={"+path+"}")
	}
	assert.Equal(t, "3", get("deployment/key", ".spec.replicas"))
	assert.Empty(t, get("deployment/demoted", ".spec.template.spec.initContainers[0].restartPolicy"))
	assert.Empty(t, get("ingress/loses", ".spec.ingressClassName"))
	assert.Equal(t, "aHVudGVyMw==", get("secret/sealed", ".data.password"))
	assert.NotContains(t, w.Run("state", "pull"), "hunter")
}

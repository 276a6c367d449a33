package main

import (
	"strings"
	"time"

	"github.com/kubesynth/kubesynth/kube"
)

const registry = "registry.example.com/"

// service is the company's own construct, which gives each of its services the same treatment.
func service(ns kube.Namespace, name, tag string, calls ...kube.Service) (kube.Deployment, kube.Service) {
	env := kube.Env{}
	for _, callee := range calls {
		env[strings.ToUpper(callee.Name())+"_ADDR"] = callee.Address() // So it starts after the callee.
	}
	d := ns.Deployment(name, kube.Pod{
		Priority:  ns.Cluster().ExistingPriorityClass("product"),
		KeepApart: kube.Hosts,
		Containers: []kube.Container{{
			Image:   registry + name + ":" + tag,
			Ports:   kube.Ports{"http": 8080, "metrics": 9090},
			Env:     env,
			Ready:   kube.HTTPGet("http", "/ready").Header("Cookie", "probe=1"),
			PreStop: kube.Exec("sleep", "5"),
		}},
	})
	d.Rollout(kube.Rollout{Surge: "25%", Unavailable: "0", MinReady: 5 * time.Second})
	for _, callee := range calls {
		callee.AllowFrom(d)
	}
	return d, d.Expose(80, "http")
}

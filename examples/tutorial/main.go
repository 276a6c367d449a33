// This program serves one web page.
package main

import (
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/kube"
	"github.com/kubesynth/kubesynth/tf"
)

func main() { tf.Main(declare) }

func declare(app cdktf.App) {
	stack := kube.NewStack(app, "main")
	ns := stack.Namespace("hello", kube.Restricted)
	page := ns.ConfigMap("page", map[string]string{"index.html": "Hello, world"})

	web := ns.Deployment("web", kube.Container{
		Image:  "nginxinc/nginx-unprivileged:1.27",
		Ports:  kube.Ports{"http": 8080},
		Ready:  kube.HTTPGet("http", "/"),
		Mounts: kube.Mounts{"/usr/share/nginx/html": page, "/tmp": kube.Scratch()},
	})
	web.Replicas(2)
	ns.Ingress("web", kube.Routes{"hello.example.com/": web.Expose(80, "http")})
}

// This program declares a namespace and a nightly CronJob, and synthesizes them into cdktf.out.
package main

import (
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/kube"
	"github.com/kubesynth/kubesynth/tf"
)

func main() {
	tf.Main(declare)
}

func declare(app cdktf.App) {
	// The stack uses the kubeconfig file that KUBE_CONFIG_PATH names.
	stack := kube.NewStack(app, "main")
	ns := stack.Namespace("hello", kube.Restricted)
	settings := ns.ConfigMap("settings", map[string]string{"GREETING": "Hello"})

	ns.CronJob("greeting", "0 3 * * *", kube.Container{
		Image:   "busybox:1.36",
		User:    1000, // The image's own user is root, which the namespace refuses.
		Command: []string{"sh", "-c", "echo ${GREETING} from ${HOSTNAME}"},
		EnvFrom: []kube.Data{settings},
	})
}

// This program declares a claim of the size in $SIZE, or none.
package main

import (
	"os"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/kube"
	"github.com/kubesynth/kubesynth/tf"
)

func main() {
	tf.Main(func(app cdktf.App) {
		ns := kube.NewStack(app, "main").Namespace("shop", kube.Restricted)
		if size := os.Getenv("SIZE"); size != "" {
			ns.SharedClaim("files", size)
		}
	})
}

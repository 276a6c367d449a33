// Cronjob declares a nightly backup of a cluster's objects to a restic repository.
//
// Running it synthesizes the stack. To deploy it, run this in its folder:
//
//	KUBE_CONFIG_PATH=~/.kube/config kubesynth deploy
//
// Then create the Secret that the job reads, which stays out of Terraform's state:
//
//	kubectl -n backup create secret generic restic --from-file=repository --from-file=password
package main

import (
	"fmt"
	"path/filepath"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/tf"
)

func main() {
	var file string
	tf.Main(func(app cdktf.App) {
		stack := newBackupStack(app, "backup")
		file = filepath.Join(*app.Outdir(), *app.Manifest().ForStack(stack).SynthesizedStackPath)
	})
	fmt.Println("Wrote", file)
}

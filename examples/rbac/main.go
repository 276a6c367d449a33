// Rbac makes a ClusterRole for each entry of a Terraform map, with one resource.
//
// The entries have the shape of Kubernetes manifests, and only Terraform sees them, so the
// resource's blocks are dynamic. To deploy the roles, run this in its folder:
//
//	KUBE_CONFIG_PATH=~/.kube/config kubesynth deploy
package main

import (
	"github.com/kubesynth/kubesynth/tf"
)

func main() {
	tf.Main(declareDefaultRoles)
}

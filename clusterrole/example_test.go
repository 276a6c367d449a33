package clusterrole_test

import (
	"fmt"

	"github.com/kubesynth/kubesynth/clusterrole"
	"github.com/kubesynth/kubesynth/kubernetes/meta"
	"github.com/kubesynth/kubesynth/kubernetes/rbac"
	"github.com/kubesynth/kubesynth/tf"
)

// Pass such a config to NewClusterRole, with a stack and an id.
func Example() {
	config := &clusterrole.ClusterRoleConfig{
		Metadata: &meta.ClusterMetadata{Name: new("pod-reader")},
		Rule:     []*rbac.ClusterRule{{ApiGroups: tf.List(""), Resources: tf.List("pods"), Verbs: tf.List("get", "list")}},
	}
	fmt.Print(config.ToHcl())
	// Output:
	// metadata {
	//   name = "pod-reader"
	// }
	//
	// rule {
	//   api_groups = [""]
	//   resources  = ["pods"]
	//   verbs      = ["get", "list"]
	// }
}

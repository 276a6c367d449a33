package kube_test

import (
	"testing"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/internal/testbed"
	"github.com/kubesynth/kubesynth/kube"
	"github.com/kubesynth/kubesynth/tftest"
)

// The cases share the server, each with namespaces of its own.
func TestOnARealServer(t *testing.T) {
	cluster := testbed.StartCluster(t)
	for name, test := range map[string]func(*testing.T, *testbed.Cluster){
		"random":  editedProgramsEndLikeNewOnes,
		"updates": anUpdateTouchesOnlyWhatItMust,
		"hcl":     theOtherAppsApplyAsHCL,
		"ports":   eachPortKeepsItsNodePort,
		"hclport": nodePortsApplyAsHCL,
		"revoked": whatIsRevokedGoes,
		"levels":  anExistingNamespaceKeepsALevel,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, cluster)
		})
	}
}

func newWorkspace(t *testing.T, cluster *testbed.Cluster) *testbed.Workspace {
	w := testbed.NewWorkspace(t, testbed.Terraform)
	w.Connect(cluster)
	return w
}

// write synthesizes a stack into a workspace.
func write(t *testing.T, w *testbed.Workspace, declare func(*kube.Stack)) {
	t.Helper()
	w.Write("cdk.tf.json", tftest.Synth(t, func(app cdktf.App) {
		stack := kube.NewStack(app, "main")
		stack.SkipWaits()
		declare(stack)
	}).WithGuards().JSON())
}

func deploy(t *testing.T, w *testbed.Workspace, declare func(*kube.Stack)) {
	t.Helper()
	write(t, w, declare)
	w.Init()
	w.Apply()
}

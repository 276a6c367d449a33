package kube_test

import (
	"testing"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/stretchr/testify/assert"

	"github.com/kubesynth/kubesynth/internal/testbed"
	"github.com/kubesynth/kubesynth/kube"
	"github.com/kubesynth/kubesynth/tftest"
)

// The cases share the server, each with namespaces of its own.
func TestOnARealServer(t *testing.T) {
	cluster := testbed.StartCluster(t)
	cluster.Kubectl(t, "apply", "-f", testbed.Root(t, "kube", "testdata", "httproutes.yaml"))
	cluster.AwaitDefinitions(t)
	for name, test := range map[string]func(*testing.T, *testbed.Cluster){
		"random":   editedProgramsEndLikeNewOnes,
		"deployed": deployedProgramsEndLikeNewOnes,
		"updates":  anUpdateTouchesOnlyWhatItMust,
		"hcl":      theOtherAppsApplyAsHCL,
		"ports":    eachPortKeepsItsNodePort,
		"hclport":  nodePortsApplyAsHCL,
		"revoked":  whatIsRevokedGoes,
		"levels":   anExistingNamespaceKeepsALevel,
		"dollars":  dollarsAreLeftToTheKubelet,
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

// docs/kube.md gives the kubelet's rules for these, which hold only if nothing before it adds or drops a sign.
func dollarsAreLeftToTheKubelet(t *testing.T, cluster *testbed.Cluster) {
	const text = "$$ $$$$ $(HOME) $$(HOME) $HOME ${HOME} $${HOME}"
	deploy(t, newWorkspace(t, cluster), func(stack *kube.Stack) {
		stack.Namespace("dollars", kube.Restricted).Deployment("web", kube.Container{
			Image: "example.com/web:1", Command: []string{text}, Args: []string{text}, Env: kube.Env{"TEXT": text},
		})
	})
	for _, field := range []string{"command[0]", "args[0]", "env[0].value"} {
		path := "--output=jsonpath={.spec.template.spec.containers[0]." + field + "}"
		assert.Equal(t, text, cluster.Kubectl(t, "get", "deployment", "web", "--namespace=dollars", path), field)
	}
}

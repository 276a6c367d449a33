package main

import (
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/stretchr/testify/assert"

	"github.com/kubesynth/kubesynth/internal/testbed"
	"github.com/kubesynth/kubesynth/kube"
	"github.com/kubesynth/kubesynth/tftest"
)

func TestBothStacksSynthesizeWithoutAWarning(t *testing.T) {
	app := tftest.SynthApp(t, declare)
	for name, replicas := range map[string]int{"staging": 3, "prod": 20} {
		stack := app.Stack(t, name)
		stack.HasNoWarnings(t)
		stack.HasValue(t, "kubernetes_horizontal_pod_autoscaler_v2.horizontalpodautoscaler_shop-"+name+"_web.spec.max_replicas", replicas)
	}
}

func TestTheShopOnARealServer(t *testing.T) {
	cluster := testbed.StartCluster(t)
	workspace := testbed.NewWorkspace(t, testbed.Terraform)
	workspace.Connect(cluster)
	workspace.Env = append(workspace.Env, "TF_VAR_db_password=hunter2")
	workspace.Write("cdk.tf.json", tftest.SynthApp(t, func(app cdktf.App) {
		declare(app)
		app.Node().FindChild(new("prod")).(*kube.Stack).SkipWaits() // The test bed has no nodes.
	}).Stack(t, "prod").JSON())
	workspace.Init()
	workspace.Apply()
	kubectl := func(command string) string {
		return cluster.Kubectl(t, append(strings.Fields(command), "--namespace=shop-prod")...)
	}

	// A pod exists only if the namespace admitted it. The autoscaler brings web to its minimum of 3.
	kubectl("create job once --from=cronjob/report")
	pods := func() string { return kubectl("get pods --output=jsonpath={..containers[*].name}") }
	const all = "report postgres web web web worker"
	for deadline := time.Now().Add(2 * time.Minute); pods() != all && time.Now().Before(deadline); {
		time.Sleep(time.Second)
	}
	assert.Equal(t, all, pods())

	kubectl("rollout restart deployment,statefulset")
	assert.Empty(t, testbed.Changes(workspace.Plan()))

	rights := func(account string) (lines []string) {
		for line := range strings.Lines(kubectl("auth can-i --list --as=system:serviceaccount:shop-prod:" + account)) {
			lines = append(lines, strings.Join(strings.Fields(line), " "))
		}
		return lines
	}
	assert.ElementsMatch(t, append(rights("default"), "configmaps [] [settings] [watch get]"), rights("worker"))
	assert.Equal(t, "worker", kubectl("get deployments,statefulsets --output=jsonpath={.items[?(@.spec.template.spec.automountServiceAccountToken==true)].metadata.name}"))
}

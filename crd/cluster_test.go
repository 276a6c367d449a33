package crd_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/crd"
	oddv1 "github.com/kubesynth/kubesynth/crd/internal/odd.example.com/v1"
	"github.com/kubesynth/kubesynth/internal/testbed"
	"github.com/kubesynth/kubesynth/tf"
	"github.com/kubesynth/kubesynth/tftest"
)

func declareAwkward(stack cdktf.TerraformStack) {
	first := oddv1.NewGadget(stack, new("first"), gadget("first", &oddv1.GadgetSpec{
		DashXmx: new("1"), ADotB: new("2"), A_b: new("3"), Pod_class: new("4"), PodClass: new("5"), CommaQuoteDollarOpenBraceXCloseBraceBackquote: new("6"),
		ValidateAttribute: new(false), Limit: new(1<<53 + 1), Port: 80, Match: new(oddv1.GadgetSpecMatch_EqualsTilde),
		Memory: &map[string]crd.Quantity{"heap": "1Gi", "stack": 512},
		Values: map[string]any{"any": []any{1, "two"}},
		Source: &oddv1.GadgetSpecSource{Host: new("a")},
	}))
	second := gadget("second-${count.index}", &oddv1.GadgetSpec{
		Port: "http", PodClass: first.Spec().ADotB(), Pod_class: first.Spec().CommaQuoteDollarOpenBraceXCloseBraceBackquote(), Size: tf.Expr[*int]("${count.index + 1}"),
		Values: map[string]any{"copy": first.Spec().Values().Get("any").Index(1)},
		Source: tf.Expr[*oddv1.GadgetSpecSource](first.Spec().Source()),
		Mirrors: []*oddv1.GadgetSpecMirrors{{Host: new("b")}, tf.Dynamic([]string{"c", "d"}, func(each tf.Iterator) *oddv1.GadgetSpecMirrors {
			return &oddv1.GadgetSpecMirrors{Host: each.AsString()}
		})},
	})
	second.Count, second.Wait = 1, &crd.Wait{Fields: &map[string]*string{"spec.limit": new("10")}}
	oddv1.NewGadget(stack, new("second"), second)
	oddv1.NewGadgetConfig(stack, new("free"), &oddv1.GadgetConfigConfig{
		Metadata: &crd.ClusterMetadata{Name: new("free")}, AdditionalProperties: map[string]any{"spec": map[string]any{"size": 1}},
	})
}

func TestAwkwardKindsApplyAndSettle(t *testing.T) {
	cluster := testbed.StartCluster(t)
	cluster.Kubectl(t, "apply", "--filename="+testbed.Root(t, "crd", "testdata"))
	cluster.AwaitDefinitions(t)
	workspace := testbed.NewWorkspace(t, testbed.Terraform)
	workspace.Connect(cluster)
	var hcl string
	workspace.Write("cdk.tf.json", tftest.Synth(t, func(app cdktf.App) {
		stack := newStack(app, "app")
		cdktf.NewLocalBackend(stack, &cdktf.LocalBackendConfig{Path: new("state")})
		declareAwkward(stack)
		hcl = (*stack.ToHclTerraform())["hcl"].(string)
	}).JSON())
	workspace.Init()
	workspace.Apply()

	specOf := func(object string) string { return cluster.Kubectl(t, "get", object, "--output=jsonpath={.spec}") }
	assert.JSONEq(t, `{"-Xmx": "1", "a.b": "2", "a_b": "3", "pod_class": "4", "podClass": "5", ",\"${x}`+"`"+`": "6", "validate": false,
		"limit": 9007199254740993, "port": 80, "match": "=~", "memory": {"heap": "1Gi", "stack": 512}, "values": {"any": [1, "two"]}, "source": {"host": "a"}}`,
		specOf("gadget/first"))
	assert.Contains(t, specOf("gadget/first"), "9007199254740993")
	assert.JSONEq(t, `{"port": "http", "podClass": "2", "pod_class": "6", "size": 1, "limit": 10, "values": {"copy": "two"}, "source": {"host": "a"},
		"mirrors": [{"host": "b"}, {"host": "c"}, {"host": "d"}]}`, specOf("gadget/second-0"))
	assert.JSONEq(t, `{"size": 1}`, specOf("gadgetconfig/free"))

	require.NoError(t, os.Remove(filepath.Join(workspace.Dir, "cdk.tf.json")))
	workspace.Write("cdk.tf", hcl)
	assert.Empty(t, testbed.Changes(workspace.Plan()), "a second plan, from HCL")
}

func TestOnlyCustomResourcesAndYAMLCompileCEL(t *testing.T) {
	compilesCEL := func(patterns ...string) bool {
		listed := testbed.Run(t, testbed.Command(t, testbed.Root(t), "go", append([]string{"list", "-deps"}, patterns...)...))
		return strings.Contains(listed, "/cel-go/") || strings.Contains(listed, "apiextensions-apiserver")
	}
	assert.False(t, compilesCEL("./kubernetes/...", "./cronjobv1", "./clusterrole", "./tf/...", "./tftest", "./policy", "./kube", "./generator"))
	assert.True(t, compilesCEL("./crd"))
}

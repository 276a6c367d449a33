package tf_test

import (
	"testing"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/testbed"
	"github.com/kubesynth/kubesynth/kubernetes/podv1"
	"github.com/kubesynth/kubesynth/kubernetes/rbac"
	admission "github.com/kubesynth/kubesynth/kubernetes/validatingadmissionpolicyv1"
	"github.com/kubesynth/kubesynth/podspec"
	"github.com/kubesynth/kubesynth/tf"
)

// planned returns what real Terraform plans for each resource of the stack, by address.
func (p *program) planned() map[string]any {
	p.synth()
	workspace := testbed.NewWorkspace(p.t, testbed.Terraform)
	workspace.Write("cdk.tf.json", p.file("main"))
	workspace.Init()
	values := map[string]any{}
	for _, change := range workspace.Plan().ResourceChanges {
		values[change.Address] = change.Change.After
	}
	return values
}

func pluck(blocks any, path string) (values []any) {
	list, _ := blocks.([]any)
	for _, block := range list {
		values = append(values, at(block, path))
	}
	return values
}

func TestDynamicBlocksInARealPlan(t *testing.T) {
	p := newProgram(t)
	sidecars := cdktf.NewTerraformVariable(p.stack, new("sidecars"), &cdktf.TerraformVariableConfig{Default: map[string]any{
		"logs":  map[string]any{"ports": []any{81, 82}, "limits": map[string]any{"cpu": "1"}},
		"proxy": map[string]any{"interactive": true},
	}})
	tiers := cdktf.TerraformIterator_FromList(tf.List("web"))
	config := podConfig(
		container("zeta"),
		tf.Dynamic(sidecars.Value(), func(sidecar tf.Iterator) *podspec.Container {
			return &podspec.Container{
				Name:  sidecar.Key.AsString(),
				Image: cdktf.Fn_Upper(sidecar.Key.AsString()),
				Stdin: tf.Bool(sidecar.Optional("interactive")),
				Env: []*podspec.Env{tf.Dynamic(sidecar.Optional("ports"), func(port tf.Iterator) *podspec.Env {
					return &podspec.Env{
						Name:  new("PORT_" + *port.Key.AsString()),
						Value: tf.Literal("${" + *tf.ValueOf(tiers.Value()).AsString() + "}/" + *sidecar.Key.AsString() + ":" + *port.AsString()),
					}
				})},
				Resources: tf.IfPresent(sidecar.Optional("limits"), func(limits *tf.Value) *podspec.Resources {
					return &podspec.Resources{Limits: limits.AsStringMap()}
				}),
			}
		}),
		container("alpha"),
	)
	config.ForEach = tiers
	podv1.NewPodV1(p.stack, new("pod"), config)

	containers := at(p.planned()[`kubernetes_pod_v1.pod["web"]`], "spec.0.container")
	require.Equal(t, []any{"zeta", "logs", "proxy", "alpha"}, pluck(containers, "name"))
	assert.Equal(t, "LOGS", at(containers, "1.image"))
	assert.Equal(t, []any{false, false, true, false}, pluck(containers, "stdin"))
	assert.Equal(t, []any{"PORT_0", "PORT_1"}, pluck(at(containers, "1.env"), "name"))
	assert.Equal(t, []any{"${web}/logs:81", "${web}/logs:82"}, pluck(at(containers, "1.env"), "value"))
	assert.Equal(t, "1", at(containers, "1.resources.0.limits.cpu"))
	assert.Empty(t, at(containers, "2.env"))
}

func TestBlocksFilledByExpressionsInARealPlan(t *testing.T) {
	p := newProgram(t)
	original := newRole(p.stack, "original", reading("pods"), reading("services"))
	newRole(p.stack, "extended", append(tf.Expr[[]*rbac.ClusterRule](original.Rule()), reading("nodes"))...)
	newRole(p.stack, "picked", tf.Expr[*rbac.ClusterRule](original.Rule().Get(new(1.0))))
	config := podConfig()
	config.Spec = tf.Expr[*podspec.PodSpec](map[string]any{
		"hostname":  original.Metadata().Name(),
		"container": []any{map[string]any{"name": "main", "image": "busybox", "resources": map[string]any{"limits": map[string]any{"cpu": "2"}}}},
	})
	podv1.NewPodV1(p.stack, new("pod"), config)

	plan := p.planned()
	assert.Equal(t, []any{"pods", "services", "nodes"}, pluck(at(plan["kubernetes_cluster_role.extended"], "rule"), "resources.0"))
	assert.Equal(t, []any{"services"}, pluck(at(plan["kubernetes_cluster_role.picked"], "rule"), "resources.0"))
	assert.Equal(t, "original", at(plan["kubernetes_pod_v1.pod"], "spec.0.hostname"))
	assert.Equal(t, "2", at(plan["kubernetes_pod_v1.pod"], "spec.0.container.0.resources.0.limits.cpu"))
}

func TestDynamicElementsOfAnAttributeInARealPlan(t *testing.T) {
	type variable = admission.ValidatingAdmissionPolicyV1SpecVariables
	p := newProgram(t)
	prefix := cdktf.NewTerraformVariable(p.stack, new("prefix"), &cdktf.TerraformVariableConfig{Default: "object."})
	spec := &admission.ValidatingAdmissionPolicyV1Spec{Variables: []*variable{
		{Name: new("first"), Expression: new(`"}"`)},
		tf.Dynamic([]string{"kind", "spec"}, func(each tf.Iterator) *variable {
			return &variable{Name: each.AsString(), Expression: new(*prefix.StringValue() + *each.AsString())}
		}),
	}}
	p.stack.AddOverride(new("resource.terraform_data.holder.input"), spec.ToTerraform()["variables"])

	assert.JSONEq(t, `[{"name": "first", "expression": "\"}\""}, {"name": "kind", "expression": "object.kind"}, {"name": "spec", "expression": "object.spec"}]`,
		encode(t, at(p.planned()["terraform_data.holder"], "input")))
}

func TestDynamicContentIsChecked(t *testing.T) {
	var leaked *string
	main := container("main")
	main.Env = []*podspec.Env{tf.Dynamic("${var.settings}", func(each tf.Iterator) *podspec.Env {
		leaked = each.AsString()
		return &podspec.Env{Value: leaked}
	})}
	main.WorkingDir = leaked
	assert.Equal(t, []string{"required Env[0].Name", "template-reference WorkingDir"}, validationFindings(t, main.Validate()))
}

func TestDynamicContentMustBeAPlainBlock(t *testing.T) {
	assert.PanicsWithError(t,
		"the content of a dynamic *podspec.Env is itself dynamic, null or an expression: return a plain block, and filter or flatten the collection",
		func() {
			tf.Dynamic("${var.settings}", func(each tf.Iterator) *podspec.Env { return tf.Expr[*podspec.Env](each) })
		})
}

func TestAnIteratorIsItsElement(t *testing.T) {
	mount := tf.Dynamic("${var.flags}", func(each tf.Iterator) *podspec.VolumeMount { return &podspec.VolumeMount{ReadOnly: tf.Bool(each)} })
	body := (&podspec.Container{VolumeMount: []*podspec.VolumeMount{mount}}).ToTerraform()
	assert.Equal(t, "${each_volume_mount.value}", at(body, "dynamic.volume_mount.content.read_only"))
}

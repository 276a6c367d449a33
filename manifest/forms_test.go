package manifest_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/kubernetes/configmapv1"
	"github.com/kubesynth/kubesynth/kubernetes/deploymentv1"
	"github.com/kubesynth/kubesynth/kubernetes/provider"
	"github.com/kubesynth/kubesynth/kubernetes/servicev1"
	"github.com/kubesynth/kubesynth/manifest"
	"github.com/kubesynth/kubesynth/podspec"
	"github.com/kubesynth/kubesynth/tf"
)

const (
	typedSettings   = "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}"
	untypedSettings = "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings, finalizers: [example.com/keep]}}"
)

func loadWith(forms *manifest.Forms, documents ...string) (*manifest.Set, error) {
	return manifest.Load(manifest.Options{Forms: forms}, manifest.Reader("app.yaml", strings.NewReader("---\n"+strings.Join(documents, "\n---\n"))))
}

func addDocuments(t *testing.T, scope constructs.Construct, documents ...string) (first cdktf.TerraformResource) {
	set, err := loadWith(nil, documents...)
	require.NoError(t, err)
	return set.AddTo(scope)[set.Objects[0]]
}

func stackWithProvider() cdktf.TerraformStack {
	stack := cdktf.NewTerraformStack(cdktf.NewApp(&cdktf.AppConfig{Outdir: new("unused")}), new("main"))
	provider.NewKubernetesProvider(stack, new("kubernetes"), nil)
	return stack
}

// forgotten returns the addresses in a stack's removed blocks, which JSON and HCL must agree on.
func forgotten(t *testing.T, stack cdktf.TerraformStack) (addresses []string) {
	var configuration struct{ Removed []struct{ From string } }
	require.NoError(t, json.Unmarshal([]byte(*cdktf.Testing_Synth(stack, nil)), &configuration))
	for _, block := range configuration.Removed {
		addresses = append(addresses, block.From)
	}

	source := []byte(cdktf.Testing_SynthHcl(stack, nil, nil).(string))
	file, problems := hclsyntax.ParseConfig(source, "cdk.tf", hcl.InitialPos)
	require.Empty(t, problems)
	var inHCL []string
	for _, block := range file.Body.(*hclsyntax.Body).Blocks {
		if block.Type == "removed" {
			inHCL = append(inHCL, string(block.Body.Attributes["from"].Expr.Range().SliceBytes(source)))
			assert.Contains(t, string(block.Range().SliceBytes(source)), "lifecycle {\n    destroy = ")
		}
	}
	assert.Equal(t, addresses, inHCL)
	return addresses
}

func TestTheOtherFormsAreForgotten(t *testing.T) {
	for document, want := range map[string][]string{
		typedSettings:   {"kubernetes_manifest.configmap_default_settings"},
		untypedSettings: {"kubernetes_config_map_v1.configmap_default_settings"},
		"{apiVersion: v1, kind: ServiceAccount, metadata: {name: default, finalizers: [a.com/b]}}": {
			"kubernetes_default_service_account_v1.serviceaccount_default_default",
		},
		"{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: a}, spec: {maxReplicas: 2, scaleTargetRef: {kind: A, name: a, apiVersion: a.com/v1}}}": {
			"kubernetes_manifest.horizontalpodautoscaler_default_a", "kubernetes_horizontal_pod_autoscaler_v1.horizontalpodautoscaler_default_a",
		},
		"{apiVersion: example.com/v1, kind: Service, metadata: {name: a}}": nil,
	} {
		stack := stackWithProvider()
		addDocuments(t, stack, document)
		assert.Equal(t, want, forgotten(t, stack), document)
	}

	stack := stackWithProvider()
	set, err := loadWith(&manifest.Forms{NoRemovedBlocks: true}, typedSettings)
	require.NoError(t, err)
	set.AddTo(stack)
	assert.Empty(t, forgotten(t, stack))
}

func TestRemovedBlocksFollowTheStackAsItIsWritten(t *testing.T) {
	stack := stackWithProvider()
	named := func(name string) string { return strings.Replace(typedSettings, "settings", name, 1) }
	nested := addDocuments(t, constructs.NewConstruct(stack, new("nested")), named("nested"))
	addDocuments(t, stack, named("renamed")).OverrideLogicalId(new("chosen"))
	stack.Node().TryRemoveChild(addDocuments(t, stack, named("dropped")).Node().Id())
	addDocuments(t, stack, untypedSettings)
	configmapv1.NewConfigMapV1(stack, new("other"), &configmapv1.ConfigMapV1Config{Metadata: &configmapv1.ConfigMapV1Metadata{Name: new("other")}}).
		OverrideLogicalId(new("configmap_default_settings"))

	assert.Equal(t, []string{
		"kubernetes_manifest." + *nested.FriendlyUniqueId(), "kubernetes_manifest.chosen", "kubernetes_manifest.configmap_default_renamed",
	}, forgotten(t, stack))
}

func TestTheProgramsOwnRemovedBlocksStay(t *testing.T) {
	const ours = "kubernetes_manifest.configmap_default_settings"
	block := func(from string) map[string]any {
		return map[string]any{"from": from, "lifecycle": map[string]any{"destroy": false}}
	}
	for _, c := range []struct {
		override any
		want     []string
	}{
		{[]any{block("a.b")}, []string{ours, "a.b"}},
		{block("a.b"), []string{ours, "a.b"}},
		{[]any{block("a.b"), block(ours)}, []string{"a.b", ours}},
	} {
		stack := stackWithProvider()
		addDocuments(t, stack, typedSettings)
		stack.AddOverride(new("removed"), c.override)
		assert.Equal(t, c.want, forgotten(t, stack))
	}

	stack := stackWithProvider()
	stack.AddOverride(new("removed"), []any{block("a.b")})
	stack.AddOverride(new("moved"), []any{map[string]any{"from": "a.c", "to": "a.d"}})
	stack.AddOverride(new("import"), []any{map[string]any{"id": "e", "to": "a.e"}})
	assert.Equal(t, []string{"a.b"}, forgotten(t, stack))
	assert.Contains(t, cdktf.Testing_SynthHcl(stack, nil, nil), "import {\n  to = a.e\n  id = \"e\"\n}\n\nmoved {\n  from = a.c\n  to   = a.d\n}\n")
}

func TestFormsPinAndAdoptSingleObjects(t *testing.T) {
	const job = "{apiVersion: batch/v1, kind: Job, metadata: {name: once, namespace: shop}, spec: {template: {spec: {containers: [{name: a, image: a}]}}}}"
	const space = "{apiVersion: v1, kind: Namespace, metadata: {name: other}}"
	for _, c := range []struct {
		forms manifest.Forms
		want  string
	}{
		{manifest.Forms{Typed: []string{"ConfigMap", "Job"}}, "config_map_v1, job_v1, namespace_v1"},
		{manifest.Forms{Untyped: []string{"configmap/settings", "Namespace/other"}}, "manifest, job_v1, manifest"},
		{manifest.Forms{Adopt: []string{"ConfigMap/default/settings"}}, "config_map_v1 default/settings, job_v1, namespace_v1"},
		{manifest.Forms{Adopt: []string{"Job"}}, "config_map_v1, manifest apiVersion=batch/v1,kind=Job,namespace=shop,name=once, namespace_v1"},
	} {
		set, err := loadWith(&c.forms, typedSettings, job, space)
		require.NoError(t, err)
		var got []string
		for _, o := range set.Objects {
			got = append(got, strings.TrimSpace(strings.TrimPrefix(o.Type, "kubernetes_")+" "+o.ImportID))
		}
		assert.Equal(t, c.want, strings.Join(got, ", "))
	}

	for want, forms := range map[string]manifest.Forms{
		`the adopt option names "ConfigMap/setings", which is not in the input; did you mean ConfigMap/settings?`: {Adopt: []string{"ConfigMap/setings"}},
		`the untyped option names "", which is not in the input; write KIND/NAMESPACE/NAME`:                       {Untyped: []string{""}},
		"ConfigMap default/settings: both the typed and the untyped option name it":                               {Typed: []string{"ConfigMap"}, Untyped: []string{"ConfigMap/settings"}},
		"metadata.finalizers: needs kubernetes_manifest, which the typed option forbids":                          {Typed: []string{"ConfigMap"}},
	} {
		_, err := loadWith(&forms, untypedSettings)
		assert.ErrorContains(t, err, want)
	}
}

func TestDefaultsFollowTheProgramsChanges(t *testing.T) {
	set, err := loadWith(nil,
		"{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {template: {spec: {containers: [{name: a, image: a}, {name: b, image: b}]}}}}",
		"{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 80}]}}")
	require.NoError(t, err)
	web, err := manifest.Lookup[deploymentv1.DeploymentV1Config](set, "Deployment", "web")
	require.NoError(t, err)
	service, err := manifest.Lookup[servicev1.ServiceV1Config](set, "Service", "web")
	require.NoError(t, err)
	containers := web.Spec.Template.Spec.Container
	containers[0].Image, containers[1].Image = new("a:1"), new("b:${var.tag}")
	containers[1].Resources = tf.Null[*podspec.Resources]()
	service.Spec.Port[0].Port = new(81.0)

	stack := stackWithProvider()
	set.AddTo(stack)
	var written struct{ Resource map[string]map[string]any }
	require.NoError(t, json.Unmarshal([]byte(*cdktf.Testing_Synth(stack, nil)), &written))
	text, err := json.Marshal(written)
	require.NoError(t, err)
	assert.Contains(t, string(text), `{"image":"a:1","image_pull_policy":"IfNotPresent","name":"a","resources":{"limits":{},"requests":{}},`)
	assert.Contains(t, string(text), `{"image":"b:${var.tag}","name":"b","termination_message_policy":"File"}`)
	assert.Contains(t, string(text), `{"port":81,"target_port":"81"}`)
	assert.Nil(t, containers[0].ImagePullPolicy, "the set keeps what was loaded")
}

func TestAnUntypedObjectKeepsTheFieldsOfALaterKubernetes(t *testing.T) {
	const text = `{apiVersion: v1, kind: List, items: [{apiVersion: v1, kind: Pod, metadata: {name: a},
		spec: {workloadRef: {name: w}, containers: [{name: c, image: "i:1", resources: {later: 2}}]}}]}`
	_, err := loadText(manifest.Options{}, text)
	require.ErrorContains(t, err, "spec.workloadRef: PodSpec has no such field in Kubernetes 1.34")

	set, err := loadText(manifest.Options{Forms: &manifest.Forms{Untyped: []string{"Pod/a"}}}, text)
	require.NoError(t, err)
	assert.Equal(t, map[string]any{
		"workloadRef": map[string]any{"name": "w"},
		"containers":  []any{map[string]any{"name": "c", "image": "i:1", "resources": map[string]any{"later": 2.0}}},
	}, set.Objects[0].Config.ToTerraform()["manifest"].(map[string]any)["spec"])
}

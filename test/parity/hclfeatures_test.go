package parity

import (
	"strings"
	"testing"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/clusterrole"
	"github.com/kubesynth/kubesynth/internal/testbed"
	"github.com/kubesynth/kubesynth/kubernetes/configmapv1"
	"github.com/kubesynth/kubesynth/kubernetes/datakubernetesnamespacev1"
	"github.com/kubesynth/kubesynth/kubernetes/manifest"
	"github.com/kubesynth/kubesynth/kubernetes/meta"
	"github.com/kubesynth/kubesynth/kubernetes/provider"
	"github.com/kubesynth/kubesynth/kubernetes/rbac"
	"github.com/kubesynth/kubesynth/tf"
)

func configMap(stack cdktf.TerraformStack, name string, config configmapv1.ConfigMapV1Config) *configmapv1.ConfigMapV1 {
	if config.Metadata == nil {
		config.Metadata = &meta.Metadata{Name: &name}
	}
	return configmapv1.NewConfigMapV1(stack, &name, &config)
}

const provisionedText = "a \"b\" \\n\nc"

func declareMetaArguments(stack cdktf.TerraformStack) {
	provider.NewKubernetesProvider(stack, new("default"), nil)
	aliased := provider.NewKubernetesProvider(stack, new("aliased"), &provider.KubernetesProviderConfig{
		Alias: new("aliased"), IgnoreAnnotations: tf.List(`^example\.com/.*`),
	})

	count := cdktf.TerraformCount_Of(new(2.0))
	counted := configMap(stack, "counted", configmapv1.ConfigMapV1Config{
		Count: count, Metadata: &meta.Metadata{Name: new("counted" + *cdktf.Token_AsString(count.Index(), nil))},
	})
	each := cdktf.TerraformIterator_FromList(tf.List("a", "b"))
	configMap(stack, "repeated", configmapv1.ConfigMapV1Config{
		ForEach: each, Provider: aliased, DependsOn: &[]cdktf.ITerraformDependable{counted},
		Metadata: &meta.Metadata{Name: new("repeated-" + *cdktf.Token_AsString(each.Key(), nil))},
	})
	namespace := datakubernetesnamespacev1.NewDataKubernetesNamespaceV1(stack, new("default-namespace"), &datakubernetesnamespacev1.DataKubernetesNamespaceV1Config{
		Provider: aliased, Metadata: &datakubernetesnamespacev1.DataKubernetesNamespaceV1Metadata{Name: new("default")},
	})

	configMap(stack, "guarded", configmapv1.ConfigMapV1Config{
		Lifecycle: &cdktf.TerraformResourceLifecycle{
			CreateBeforeDestroy: new(true),
			ReplaceTriggeredBy:  &[]any{counted},
			Precondition: &[]*cdktf.Precondition{
				{Condition: cdktf.Token_AsString(cdktf.Op_Eq(namespace.Metadata().Name(), "default"), nil), ErrorMessage: new(`Not "default".`)},
				{Condition: new(`${"a" != ` + *namespace.Id() + "}"), ErrorMessage: new("Two\nlines.")},
			},
			Postcondition: &[]*cdktf.Postcondition{{Condition: new(`${self.metadata[0].name == "guarded"}`), ErrorMessage: new("Renamed.")}},
		},
	})
	configMap(stack, "provisioned", configmapv1.ConfigMapV1Config{
		Connection: &cdktf.SSHProvisionerConnection{Type: new("ssh"), Host: new("127.0.0.1")}, // local-exec never opens it.
		Provisioners: &[]any{
			&cdktf.LocalExecProvisioner{
				Type: new("local-exec"), Command: new(`printf %s "$TEXT" > provisioned`), Environment: tf.Map(map[string]string{"TEXT": provisionedText}),
			},
			&cdktf.LocalExecProvisioner{Type: new("local-exec"), Command: new("exit 1"), When: new("destroy")},
		},
	})

	configMap(stack, "moved", configmapv1.ConfigMapV1Config{
		Metadata: &meta.Metadata{Name: new("old")}, Data: tf.Map(map[string]string{"a": "ignored"}),
		Lifecycle: &cdktf.TerraformResourceLifecycle{IgnoreChanges: tf.List(`data["a"]`, "metadata[0].labels")},
	}).MoveFromId(new(`kubernetes_config_map_v1.old["key"]`))
	configMap(stack, "imported", configmapv1.ConfigMapV1Config{
		Provider: aliased, Data: tf.Map(map[string]string{"a": "ignored"}), Lifecycle: &cdktf.TerraformResourceLifecycle{IgnoreChanges: "all"},
	}).ImportFrom(new("default/imported"), aliased)
}

func declareOverridesAndNulls(stack cdktf.TerraformStack) {
	overridden := configMap(stack, "overridden", configmapv1.ConfigMapV1Config{Immutable: new(true), Data: tf.Map(map[string]string{"kept": "a"})})
	overridden.AddOverride(new("data.value"), "b")
	overridden.AddOverride(new("metadata.labels"), object{"dynamic": "c"})
	overridden.AddOverride(new("immutable"), nil)
	overridden.AddOverride(new("lifecycle.ignore_changes"), []any{"binary_data"})

	configMap(stack, "nulls", configmapv1.ConfigMapV1Config{
		Immutable: tf.Null[*bool](), BinaryData: tf.Null[*map[string]*string](),
		Data: &map[string]*string{"kept": new("a"), "dropped": tf.Null[*string]()},
	})
}

func verb(verb *string) *rbac.ClusterRule {
	return &rbac.ClusterRule{Verbs: &[]*string{verb}, NonResourceUrls: tf.List("/metrics")}
}

func declareDynamicBlocks(stack cdktf.TerraformStack) {
	each := cdktf.TerraformIterator_FromList(tf.List("own"))
	mixed := clusterrole.NewClusterRole(stack, new("mixed"), &clusterrole.ClusterRoleConfig{
		Metadata: &meta.ClusterMetadata{Name: new("mixed")},
		Rule: []*rbac.ClusterRule{
			verb(new("first")),
			tf.Dynamic([]string{"second", "third"}, func(each tf.Iterator) *rbac.ClusterRule { return verb(each.AsString()) }),
			verb(new("fourth")),
			tf.Dynamic([]string{}, func(each tf.Iterator) *rbac.ClusterRule { return verb(each.AsString()) }),
			tf.Dynamic(object{"fifth": 0}, func(each tf.Iterator) *rbac.ClusterRule { return verb(each.Key.AsString()) }),
		},
	})
	clusterrole.NewClusterRole(stack, new("filled"), &clusterrole.ClusterRoleConfig{
		Metadata:        tf.Expr[*meta.ClusterMetadata](object{"name": "filled", "labels": object{"a": "b"}}),
		AggregationRule: tf.Null[*clusterrole.ClusterRoleAggregationRule](),
		Rule:            append(tf.Expr[[]*rbac.ClusterRule](mixed.Rule()), verb(new("last"))),
	})
	clusterrole.NewClusterRole(stack, new("nested"), &clusterrole.ClusterRoleConfig{
		ForEach:  each,
		Metadata: &meta.ClusterMetadata{Name: new("nested")},
		AggregationRule: &clusterrole.ClusterRoleAggregationRule{ClusterRoleSelectors: []*meta.LabelSelector{
			tf.Dynamic(object{"outer": []string{"inner"}}, func(outer tf.Iterator) *meta.LabelSelector {
				return &meta.LabelSelector{MatchExpressions: []*meta.LabelSelectorRequirement{
					tf.Dynamic(outer.Value, func(inner tf.Iterator) *meta.LabelSelectorRequirement {
						key := *cdktf.Token_AsString(each.Key(), nil) + "." + *outer.Key.AsString() + "." + *inner.AsString()
						return &meta.LabelSelectorRequirement{Key: &key, Operator: new("Exists")}
					}),
					{Key: new("static"), Operator: new("Exists")},
				}}
			}),
		}},
	})
	overridden := clusterrole.NewClusterRole(stack, new("by-override"), &clusterrole.ClusterRoleConfig{Metadata: &meta.ClusterMetadata{Name: new("by-override")}})
	overridden.AddOverride(new("dynamic.rule"), object{
		"for_each": []any{"get"}, "content": object{"verbs": []any{"${rule.value}"}, "non_resource_urls": []any{"/metrics"}},
	})
}

// manifestSpec has nested objects, the keys that cdktf's renderer misreads, and strings that look like other types.
var manifestSpec = object{
	"ports":    []any{object{"name": "web", "port": 80.0, "targetPort": "http"}, object{"name": "admin", "port": 81.0, "targetPort": 8081.0}},
	"selector": object{"value": "12", "dynamic": "true", "app.kubernetes.io/name": "a"},

	"publishNotReadyAddresses": true,
}

func declareManifest(stack cdktf.TerraformStack) {
	manifest.NewManifest(stack, new("service"), &manifest.ManifestConfig{
		Manifest: &object{
			"apiVersion": "v1", "kind": "Service", "spec": manifestSpec,
			"metadata": object{"name": "web", "namespace": "default", "annotations": object{"list": "[1]", "object": "{\"a\": 1}\n"}},
		},
		FieldManager: &manifest.ManifestFieldManager{ForceConflicts: new(false)},
	})
}

// declareNewType is the recipe in docs/migration.md for moving to a _v1 type.
func declareNewType(stack cdktf.TerraformStack) {
	configMap(stack, "settings", configmapv1.ConfigMapV1Config{}).ImportFrom(new("default/settings"), nil)
	stack.AddOverride(new("removed"), []map[string]any{
		{"from": "kubernetes_config_map.settings", "lifecycle": map[string]any{"destroy": false}},
	})
}

// earlier is the configuration from which resources move.
const earlier = `resource "kubernetes_config_map_v1" "old" {
  for_each = toset(["key"])
  data     = { a = "old" }
  metadata { name = "old" }
}

resource "kubernetes_config_map" "settings" {
  metadata { name = "settings" }
}
`

func TestTerraformFeaturesInHCL(t *testing.T) {
	result := synthesize(t, func(stack cdktf.TerraformStack) {
		declareMetaArguments(stack)
		declareOverridesAndNulls(stack)
		declareDynamicBlocks(stack)
		declareManifest(stack)
		declareNewType(stack)
	})
	source := result.hcl()
	t.Parallel()

	assertFormatted(t, source)

	cluster := testbed.StartCluster(t)
	cluster.Kubectl(t, "create", "configmap", "imported", "--from-literal=a=imported")
	workspace := testbed.NewWorkspace(t, testbed.Terraform)
	workspace.Connect(cluster)
	use(t, workspace, "cdk.tf", earlier+"terraform {\n  backend \"local\" { path = \"main.tfstate\" }\n}\n")
	workspace.Init()
	workspace.Apply()

	use(t, workspace, "cdk.tf.json", result.json)
	fromJSON := workspace.Plan()
	use(t, workspace, "cdk.tf", source)
	plan := workspace.Plan()
	assertSamePlan(t, fromJSON, plan)

	assertMetaArguments(t, plan)
	assertValues(t, planned(plan))
	assert.Contains(t, testbed.Changes(plan), "forget kubernetes_config_map.settings")

	uid := func() string {
		return cluster.Kubectl(t, "get", "configmap", "settings", "-o", "jsonpath={.metadata.uid}")
	}
	before := uid()
	workspace.Apply()
	assert.Equal(t, before, uid())
	assert.Equal(t, provisionedText, readFile(t, workspace.Dir, "provisioned"))
}

func TestAReferenceToAnotherStackInHCL(t *testing.T) {
	result := synthesize(t, func(stack cdktf.TerraformStack) {
		other := configMap(newStack(cdktf.App_Of(stack), "other"), "there", configmapv1.ConfigMapV1Config{})
		configMap(stack, "here", configmapv1.ConfigMapV1Config{Data: other.Data()})
	})
	reference := dig(parseJSON(t, result.json), "resource", "kubernetes_config_map_v1", "here", "data").(string)
	assert.Contains(t, reference, "data.terraform_remote_state.")
	assert.Contains(t, result.hcl(), "data = "+strings.Trim(reference, "${}")+"\n")
}

func assertSamePlan(t *testing.T, fromJSON, fromHCL *tfjson.Plan) {
	t.Helper()
	essence := func(plan *tfjson.Plan) any {
		require.NotEmpty(t, plan.ResourceChanges)
		configured := object{}
		for _, resource := range plan.Config.RootModule.Resources {
			configured[resource.Address] = []any{resource.ProviderConfigKey, resource.DependsOn, resource.Provisioners}
		}
		for name, output := range plan.Config.RootModule.Outputs {
			configured["output."+name] = []any{output.Description, output.Sensitive, output.DependsOn}
		}
		for name, call := range plan.Config.RootModule.ModuleCalls {
			configured["module."+name] = call.DependsOn
		}
		return parseJSON(t, toJSON(t, []any{
			plan.ResourceChanges, plan.OutputChanges, plan.Checks, plan.Variables, plan.Config.RootModule.Variables, plan.Config.ProviderConfigs, configured,
		}))
	}
	assertSame(t, essence(fromJSON), essence(fromHCL), "the plans (- JSON, + HCL)")
}

func assertMetaArguments(t *testing.T, plan *tfjson.Plan) {
	t.Helper()
	const prefix = "kubernetes_config_map_v1."
	changes := map[string]*tfjson.ResourceChange{}
	for _, change := range plan.ResourceChanges {
		changes[change.Address] = change
	}
	assert.Subset(t, testbed.Changes(plan), []string{"create " + prefix + "counted[1]", "create " + prefix + `repeated["b"]`})
	assert.Equal(t, prefix+`old["key"]`, changes[prefix+"moved"].PreviousAddress)
	assert.True(t, changes[prefix+"moved"].Change.Actions.NoOp(), "ignore_changes with paths")
	assert.Equal(t, "default/imported", changes[prefix+"imported"].Change.Importing.ID)
	assert.True(t, changes[prefix+"imported"].Change.Actions.NoOp(), "ignore_changes = all")

	require.Len(t, plan.Checks, 1)
	assert.Equal(t, tfjson.CheckStatusPass, plan.Checks[0].Status)
	for _, resource := range plan.Config.RootModule.Resources {
		if resource.Name == "repeated" {
			assert.Equal(t, "kubernetes.aliased", resource.ProviderConfigKey)
			assert.Equal(t, []string{prefix + "counted"}, resource.DependsOn)
		}
	}
}

func assertValues(t *testing.T, values object) {
	t.Helper()
	members := func(blocks any, path ...any) (found []any) {
		for _, block := range blocks.([]any) {
			found = append(found, dig(block, path...))
		}
		return found
	}
	verbs := func(role string) []any {
		return members(dig(values, "kubernetes_cluster_role."+role, "rule"), "verbs", 0)
	}

	overridden := values["kubernetes_config_map_v1.overridden"]
	assert.Equal(t, object{"kept": "a", "value": "b"}, dig(overridden, "data"))
	assert.Equal(t, object{"dynamic": "c"}, dig(overridden, "metadata", 0, "labels"))
	assert.Nil(t, dig(overridden, "immutable"))
	assert.Equal(t, object{"kept": "a"}, dig(values, "kubernetes_config_map_v1.nulls", "data"))

	assert.Equal(t, []any{"first", "second", "third", "fourth", "fifth"}, verbs("mixed"))
	assert.Equal(t, append(verbs("mixed"), "last"), verbs("filled"))
	assert.Equal(t, object{"a": "b"}, dig(values, "kubernetes_cluster_role.filled", "metadata", 0, "labels"))
	assert.Equal(t, []any{"get"}, verbs("by-override"))
	selector := dig(values, `kubernetes_cluster_role.nested["own"]`, "aggregation_rule", 0, "cluster_role_selectors", 0)
	assert.Equal(t, []any{"own.outer.inner", "static"}, members(dig(selector, "match_expressions"), "key"))

	assert.Equal(t, manifestSpec, dig(values, "kubernetes_manifest.service", "manifest", "spec"))
	assert.Equal(t, object{"list": "[1]", "object": "{\"a\": 1}\n"}, dig(values, "kubernetes_manifest.service", "manifest", "metadata", "annotations"))
}

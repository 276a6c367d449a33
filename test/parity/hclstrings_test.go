package parity

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/clusterrole"
	"github.com/kubesynth/kubesynth/internal/testbed"
	"github.com/kubesynth/kubesynth/kubernetes/configmapv1"
	"github.com/kubesynth/kubesynth/kubernetes/meta"
	"github.com/kubesynth/kubesynth/kubernetes/provider"
	"github.com/kubesynth/kubesynth/tf"
)

// use makes one file the workspace's configuration, in place of that of the other syntax.
func use(t *testing.T, workspace *testbed.Workspace, name, content string) {
	t.Helper()
	for _, old := range []string{"cdk.tf", "cdk.tf.json"} {
		require.NoError(t, os.RemoveAll(filepath.Join(workspace.Dir, old)))
	}
	workspace.Write(name, content)
}

// planned returns the values that a plan gives to each resource, by address.
func planned(plan *tfjson.Plan) object {
	values := object{}
	for _, resource := range plan.ResourceChanges {
		values[resource.Address] = resource.Change.After
	}
	return values
}

// In a case, these stand for references to a string and to a number.
const stringMark, numberMark = "<string>", "<number>"

// plainStrings need no tf.Literal. The official HCL corrupts or breaks most of them.
var plainStrings = []string{
	"a\nb", "a\nb\n", "a\r\nb", "a\rb", "cat <<EOF\nx\nEOF\necho done", "cat <<EOT\nx\nEOT\n", "  indented\n\n\tlines\n", "price in $\nor %\n",
	`C:\temp\new`, `^\d+$`, `end\`, `say "hi" to <string>`, "one\n<string>\nport <number>\n", `"quoted"`, `a:b`, `\u00e9 é`,
	"12", "007", "true", "null", "[1]", "{}", "value", "dynamic", "for", "//",
}

var literalStrings = []string{
	"echo ${HOME}", "%{if}", "$${a}", "$$${a}", "%%{a}", "${", "%{", "${~ a ~}", "a\r${b}", "a\r<string>", "\ufeffa", "\ufeff<string>",
	"$<string>", "$$<string>", "%<string>", "<string>$", "<string>{", "${<string>}", "%{<string>}", "${<string>", "${a<string>}<string>",
	"${a:-<string>} %{ <string>", `"${<string>}"\`, "$<number>", "${<number>}", "${ <number> <string>", "set -e\necho ${A} <string>\n",
}

func TestStringsPlanToTheirOwnBytes(t *testing.T) {
	m := newMaker(4, 1)
	cases := slices.Concat(plainStrings, literalStrings)
	for range 150 {
		cases = append(cases, m.awkwardText(stringMark)+".") // The provider plans an empty string as null.
	}

	result := synthesize(t, func(stack cdktf.TerraformStack) {
		provider.NewKubernetesProvider(stack, new("kubernetes"), nil)
		text := cdktf.NewTerraformVariable(stack, new("text"), &cdktf.TerraformVariableConfig{Default: "TEXT"})
		number := cdktf.NewTerraformVariable(stack, new("number"), &cdktf.TerraformVariableConfig{Default: 42})
		withTokens := strings.NewReplacer(stringMark, *text.StringValue(), numberMark, fmt.Sprint(*number.NumberValue()))

		var templates []string
		selector, values, keys := &meta.LabelSelector{}, map[string]*string{}, map[string]*string{}
		overridden := configmapv1.NewConfigMapV1(stack, new("overrides"), &configmapv1.ConfigMapV1Config{Metadata: &meta.Metadata{}})
		for i, given := range cases {
			template, name := withTokens.Replace(given), fmt.Sprint("c", i)
			if i >= len(plainStrings) {
				template = *tf.Literal(template)
			}
			templates = append(templates, template)
			selector.MatchExpressions = append(selector.MatchExpressions, &meta.LabelSelectorRequirement{Key: &template})
			values[name], keys[template] = &template, new("key")
			overridden.AddOverride(new("data."+name), template)
		}
		clusterrole.NewClusterRole(stack, new("role"), &clusterrole.ClusterRoleConfig{
			Metadata:        &meta.ClusterMetadata{},
			AggregationRule: &clusterrole.ClusterRoleAggregationRule{ClusterRoleSelectors: []*meta.LabelSelector{selector}},
			Rule:            []*clusterrole.ClusterRoleRule{{Verbs: tf.List(templates...), Resources: tf.ValueOf(templates).AsList()}},
		})
		configmapv1.NewConfigMapV1(stack, new("values"), &configmapv1.ConfigMapV1Config{Metadata: &meta.Metadata{}, Data: &values})
		configmapv1.NewConfigMapV1(stack, new("keys"), &configmapv1.ConfigMapV1Config{Metadata: &meta.Metadata{}, Data: &keys})
	})
	files := map[string]string{"cdk.tf.json": result.json, "cdk.tf": result.hcl()}
	t.Parallel()

	for name, content := range files {
		t.Run(name, func(t *testing.T) {
			workspace := testbed.NewWorkspace(t, testbed.Terraform)
			workspace.Write(name, content)
			workspace.Init()
			values := planned(workspace.Plan())
			role := values["kubernetes_cluster_role.role"]
			for i, given := range cases {
				want := strings.NewReplacer(stringMark, "TEXT", numberMark, "42").Replace(given)
				assert.Equal(t, want, dig(role, "aggregation_rule", 0, "cluster_role_selectors", 0, "match_expressions", i, "key"), "as an attribute")
				assert.Equal(t, want, dig(role, "rule", 0, "verbs", i), "as a list item")
				assert.Equal(t, want, dig(role, "rule", 0, "resources", i), "inside an expression")
				assert.Equal(t, want, dig(values, "kubernetes_config_map_v1.values", "data", fmt.Sprint("c", i)), "as a map value")
				assert.Equal(t, want, dig(values, "kubernetes_config_map_v1.overrides", "data", fmt.Sprint("c", i)), "as an override")
				assert.Equal(t, "key", dig(values, "kubernetes_config_map_v1.keys", "data", want), "%q as a map key", want)
			}
		})
	}
}

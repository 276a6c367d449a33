package parity

import (
	"path/filepath"
	"testing"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/testbed"
	"github.com/kubesynth/kubesynth/kubernetes/provider"
	"github.com/kubesynth/kubesynth/tf"
)

func output(value any) func(cdktf.TerraformStack) {
	return func(stack cdktf.TerraformStack) {
		cdktf.NewTerraformOutput(stack, new("it"), &cdktf.TerraformOutputConfig{Value: value})
	}
}

func variable(config cdktf.TerraformVariableConfig) func(cdktf.TerraformStack) {
	return func(stack cdktf.TerraformStack) { cdktf.NewTerraformVariable(stack, new("it"), &config) }
}

// cdktfFaults are the rows of the table in docs/hcl.md. Each has text that is in the stack's JSON,
// and text that the HCL has or lacks.
var cdktfFaults = []struct {
	row              string
	declare          func(cdktf.TerraformStack)
	json, has, lacks string
}{
	{row: "A backslash in an untyped value", declare: output(`C:\temp`), json: `"C:\\temp"`, has: `value = "C:\temp"`},
	{row: "A newline in an untyped value", declare: output("a\nb"), json: `"a\nb"`, has: "value = \"a\nb\""},
	{row: "A quote beside a reference", declare: output(`"a" ${path.root}`), json: `"\"a\" ${path.root}"`, has: `value = ""a" ${path.root}"`},
	{row: "An untyped string that looks like a number, a list or an object", declare: output([]any{"12", "[1]"}), json: `"12"`, has: "12,\n[1],"},
	{
		row: "A newline in a typed string", declare: variable(cdktf.TerraformVariableConfig{Description: new("a\nb")}),
		json: `"a\nb"`, has: "<<EOF\na\nb\nEOF",
	},
	{
		row: "A variable's default of `false`, `0` or `\"\"`", declare: variable(cdktf.TerraformVariableConfig{Default: false}),
		json: `"default": false`, lacks: "default",
	},
	{
		row:     "A local of `false`, `0` or `\"\"`",
		declare: func(stack cdktf.TerraformStack) { cdktf.NewTerraformLocal(stack, new("zero"), 0) },
		json:    `"zero": 0`, lacks: "zero",
	},
	{
		row: "An output's precondition",
		declare: func(stack cdktf.TerraformStack) {
			cdktf.NewTerraformOutput(stack, new("it"), &cdktf.TerraformOutputConfig{Value: "a"}).
				AddOverride(new("precondition"), object{"condition": "${true}", "error_message": "Never."})
		},
		json: `"precondition": {`, has: "precondition = {",
	},
	{
		row:     "An override on the stack",
		declare: func(stack cdktf.TerraformStack) { stack.AddOverride(new("output.added.value"), "a") },
		json:    `"added"`, lacks: "added",
	},
	{
		row: "A setting of the `terraform` block",
		declare: func(stack cdktf.TerraformStack) {
			stack.AddOverride(new("terraform.required_version"), ">= 1.5")
		},
		json: `"required_version": ">= 1.5"`, has: `0 = "required_version"`,
	},
}

func TestFaultsOfCdktfsOwnElements(t *testing.T) {
	var rows []string
	for _, fault := range cdktfFaults {
		rows = append(rows, fault.row)
		t.Run(fault.row, func(t *testing.T) {
			result := synthesize(t, fault.declare)
			assert.Contains(t, result.json, fault.json)
			if fault.has != "" {
				assert.Contains(t, result.hcl(), fault.has)
			} else {
				assert.NotContains(t, result.hcl(), fault.lacks)
			}
		})
	}
	assert.ElementsMatch(t, rows, tableRows(t, "hcl.md", "cdktf's own elements"))
}

func TestCdktfChangesTheKeysInAVariablesDefault(t *testing.T) {
	result := synthesize(t, variable(cdktf.TerraformVariableConfig{Default: object{"apiGroups": "a"}}))
	assert.Contains(t, result.json, "api_groups")
	assert.Contains(t, result.hcl(), "api_groups")
}

func TestCdktfsHclOutputSettingWritesJSON(t *testing.T) {
	testbed.Tool(t, "node")
	outdir := t.TempDir()
	require.NoError(t, tf.Run(&cdktf.AppConfig{Outdir: &outdir, HclOutput: new(true)}, func(app cdktf.App) {
		provider.NewKubernetesProvider(newStack(app, "main"), new("kubernetes"), nil)
	}))
	assert.NotNil(t, dig(parseJSON(t, readFile(t, filepath.Join(outdir, "stacks", "main"), "cdk.tf")), "provider"))
}

func TestValueOfCarriesDataPastCdktfsRenderer(t *testing.T) {
	result := synthesize(t, output(tf.ValueOf([]any{"12", "C:\\temp\n\"a\"", false})))
	value, diagnostics := bodyOfHCL(t, result.hcl()).Blocks[1].Body.Attributes["value"].Expr.Value(nil)
	require.Empty(t, diagnostics)
	assert.Equal(t, `cty.TupleVal([]cty.Value{cty.StringVal("12"), cty.StringVal("C:\\temp\n\"a\""), cty.False})`, value.GoString())
}

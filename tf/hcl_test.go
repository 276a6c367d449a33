package tf_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/aws/jsii-runtime-go"
	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/tf"
)

// declareCdktfsElements declares no construct of ours, and one of each thing that cdktf's own HCL garbles or drops.
func declareCdktfsElements(stack cdktf.TerraformStack) {
	cdktf.NewTerraformVariable(stack, new("debug"), &cdktf.TerraformVariableConfig{Default: false, Description: new("a\n${b}")})
	cdktf.NewTerraformLocal(stack, new("zero"), 0)
	cdktf.NewTerraformOutput(stack, new("texts"), &cdktf.TerraformOutputConfig{Value: []any{`C:\temp`, "a\nb", `"a" ${path.root}`, "12", "[1]"}}).
		AddOverride(new("precondition"), map[string]any{"condition": "${var.debug}", "error_message": "Never."})
	stack.AddOverride(new("terraform.required_version"), ">= 1.5")
	stack.AddOverride(new("output.added.value"), "a")
}

const cdktfsElements = `variable "debug" {
  default     = false
  description = "a\n$${b}"
}

locals {
  zero = 0
}

output "added" {
  value = "a"
}

output "texts" {
  value = ["C:\\temp", "a\nb", "\"a\" ${path.root}", "12", "[1]"]

  precondition {
    condition     = var.debug
    error_message = "Never."
  }
}
`

func newHCLProgram(t *testing.T) *program {
	p := &program{t: t, app: cdktf.NewApp(&cdktf.AppConfig{Outdir: new(t.TempDir()), HclOutput: new(true)})}
	p.stack = p.addStack("main")
	return p
}

func stackFile(t *testing.T, outdir, name string) string {
	content, err := os.ReadFile(filepath.Join(outdir, "stacks", "main", name))
	require.NoError(t, err)
	return string(content)
}

func TestEveryWayToHCLGivesTheWholeStack(t *testing.T) {
	for name, write := range map[string]func(p *program) string{
		"tf.Synth": func(p *program) string {
			require.NoError(p.t, tf.Synth(p.app))
			return stackFile(p.t, *p.app.Outdir(), "cdk.tf")
		},
		"app.Synth": func(p *program) string {
			p.app.Synth()
			return stackFile(p.t, *p.app.Outdir(), "cdk.tf")
		},
		"ToHclTerraform":   func(p *program) string { return (*p.stack.ToHclTerraform())["hcl"].(string) },
		"Testing_SynthHcl": func(p *program) string { return cdktf.Testing_SynthHcl(p.stack, new(true), nil).(string) },
	} {
		t.Run(name, func(t *testing.T) {
			p := newHCLProgram(t)
			declareCdktfsElements(p.stack)
			parts := regexp.MustCompile(`(?s)provider "kubernetes" \{.*?\}\n\n`).Split(write(p), 2)
			require.Len(t, parts, 2)
			settings, rest := parts[0], parts[1]
			assert.Contains(t, settings, `required_version = ">= 1.5"`)
			// Only an app's synth adds the guards.
			const guard = "resource \"terraform_data\" \"kubesynth_data\" {\n  for_each = {}\n\n  lifecycle {\n    prevent_destroy = true\n  }\n}\n\n"
			assert.Equal(t, strings.HasSuffix(name, ".Synth"), strings.Contains(rest, guard))
			assert.Equal(t, cdktfsElements, strings.Replace(rest, guard, "", 1))
		})
	}
}

func TestRunWritesTheHCLOfAStackWithNoneOfOurConstructs(t *testing.T) {
	jsii.Close() // So that no earlier test's construct has introduced Go to Node.js.
	outdir := t.TempDir()
	require.NoError(t, tf.Run(&cdktf.AppConfig{Outdir: &outdir, HclOutput: new(true)}, func(app cdktf.App) {
		declareCdktfsElements(cdktf.NewTerraformStack(app, new("main")))
	}))
	assert.Contains(t, stackFile(t, outdir, "cdk.tf"), cdktfsElements)

	metadata := parse(t, stackFile(t, outdir, "metadata.json"))
	assert.Equal(t, "texts", at(metadata, "//.outputs.main.texts"), "the CLI finds outputs by this")
	assert.NotNil(t, at(metadata, "terraform.backend.local.path"))
}

// instance is another library's resource, which does not tell its blocks from its attributes.
type instance struct{ cdktf.TerraformResource }

func (*instance) SynthesizeAttributes() *map[string]any {
	return &map[string]any{"ami": "a", "ebs_block_device": map[string]any{"device_name": "b"}}
}

func TestHCLThatIsRefusedLeavesTheEarlierFile(t *testing.T) {
	p := newHCLProgram(t)
	require.NoError(t, tf.Synth(p.app))
	earlier := stackFile(t, *p.app.Outdir(), "cdk.tf")

	cdktf.NewTerraformResource_Override(&instance{}, p.stack, new("web"), &cdktf.TerraformResourceConfig{TerraformResourceType: new("aws_instance")})
	err := tf.Synth(p.app)
	require.ErrorContains(t, err, "the stack main cannot be written as HCL")
	require.ErrorContains(t, err, "resource.aws_instance.web.ebs_block_device may be a block or an attribute")
	assert.Equal(t, earlier, stackFile(t, *p.app.Outdir(), "cdk.tf"))
}

func TestAnHCLSynthChecksTheFinishedStack(t *testing.T) {
	p := newHCLProgram(t)
	cdktf.NewTerraformLocal(p.stack, new("it"), "${var.undeclared}")
	require.ErrorContains(t, tf.Synth(p.app), "[template-reference]")
}

func TestAProviderFunctionIsRefusedWhereTheCLIWouldBreakIt(t *testing.T) {
	const call = `provider::kubernetes::manifest_decode("")`
	p := newHCLProgram(t)
	local := cdktf.NewTerraformLocal(p.stack, new("it"), "${"+call+"}")
	require.NoError(t, tf.Synth(p.app))

	t.Setenv("CDKTF_CONTINUE_SYNTH_ON_ERROR_ANNOTATIONS", "true")
	require.ErrorContains(t, tf.Synth(p.app), "calls a provider function")
	local.SetExpression(call)
	require.NoError(t, tf.Synth(p.app), "text that only looks like a call")
}

// extendedStack changes its JSON, as a program's own class of stack may.
type extendedStack struct{ cdktf.TerraformStack }

func (s *extendedStack) ToTerraform() any {
	whole := s.TerraformStack.ToTerraform().(map[string]any)
	whole["locals"] = map[string]any{"added": "by the stack"}
	return whole
}

func TestHCLFollowsAStacksOwnToTerraform(t *testing.T) {
	outdir := t.TempDir()
	require.NoError(t, tf.Run(&cdktf.AppConfig{Outdir: &outdir, HclOutput: new(true)}, func(app cdktf.App) {
		cdktf.NewTerraformStack_Override(&extendedStack{}, app, new("main"))
	}))
	assert.Contains(t, stackFile(t, outdir, "cdk.tf"), `added = "by the stack"`)
}

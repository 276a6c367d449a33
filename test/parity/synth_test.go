package parity

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/testbed"
	"github.com/kubesynth/kubesynth/tf"
)

// jsii is not safe for concurrent use, so a test synthesizes before it calls t.Parallel.

// synthesized is one stack in both syntaxes.
type synthesized struct {
	stack cdktf.TerraformStack
	json  string
}

// newStack keeps its state in the folder in which Terraform runs.
func newStack(app cdktf.App, id string) cdktf.TerraformStack {
	stack := cdktf.NewTerraformStack(app, &id)
	cdktf.NewLocalBackend(stack, &cdktf.LocalBackendConfig{Path: new(id + ".tfstate")})
	return stack
}

// synthesize skips validation, since the rules refuse arbitrary values.
func synthesize(t *testing.T, declare func(stack cdktf.TerraformStack)) synthesized {
	t.Helper()
	testbed.Tool(t, "node")
	outdir := t.TempDir()
	var stack cdktf.TerraformStack
	require.NoError(t, tf.Run(&cdktf.AppConfig{Outdir: &outdir, SkipValidation: new(true), StackTraces: new(false)}, func(app cdktf.App) {
		stack = newStack(app, "main")
		declare(stack)
	}))
	// ToHclTerraform, with which the JSON is compared, has no guards.
	return synthesized{stack, testbed.WithoutGuards(t, readFile(t, outdir, "stacks", "main", "cdk.tf.json"))}
}

// hcl returns what an HCL synth of the same stack writes to cdk.tf.
func (s synthesized) hcl() string { return (*s.stack.ToHclTerraform())["hcl"].(string) }

func readFile(t *testing.T, path ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	require.NoError(t, err)
	return string(text)
}

package tftest

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/kubesynth/kubesynth/internal/terraform/cli"
)

// Validates asserts that the real `terraform validate` accepts the stack.
//
// It runs the program that TERRAFORM_BINARY_NAME names, or else terraform or tofu from PATH,
// with your CLI configuration, mirrors and plugin cache. With no such program, it fails.
func (s *Stack) Validates(t testing.TB) bool {
	t.Helper()
	err := cli.Validate(t.Context(), s.workingCopy(t))
	return err == nil || fail(t, "%s", s.maskFor(nil).Replace(err.Error()))
}

// Plan is what Terraform would create from a stack. Its [Blocks] are the planned resources and
// outputs, with expressions evaluated, defaults filled in, and count, for_each, dynamic blocks and
// modules expanded. A value that is known only after apply is not set.
type Plan struct {
	Blocks

	// JSON is the whole plan, as `terraform show -json` prints it.
	JSON *tfjson.Plan
}

// Plan runs the real `terraform plan` with values for the stack's variables, or stops the test.
// It finds Terraform as [Stack.Validates] does.
//
// The plan starts from an empty state and never opens the stack's own backend. Providers
// are configured as the stack says, so data sources and remote states are really read.
func (s *Stack) Plan(t testing.TB, variables map[string]any) *Plan {
	t.Helper()
	dir := s.workingCopy(t)
	mask := s.maskFor(variables)
	plan, err := cli.Plan(t.Context(), dir, variables)
	if err != nil {
		t.Fatalf("%s", mask.Replace(err.Error()))
	}
	blocks := plannedResources(plan.PlannedValues.RootModule)
	for name, output := range plan.PlannedValues.Outputs {
		body := map[string]any{"sensitive": output.Sensitive}
		// Only the change keeps the known parts of a partly unknown value.
		if change := cmp.Or(plan.OutputChanges[name], &tfjson.Change{After: output.Value}); change.AfterUnknown != true {
			body["value"] = change.After
		}
		blocks = append(blocks, block{"output." + name, body})
	}
	sortBlocks(blocks)
	return &Plan{Blocks: Blocks{holder: "plan", blocks: blocks, configs: s.configs, mask: mask}, JSON: plan}
}

func plannedResources(module *tfjson.StateModule) (blocks []block) {
	if module == nil {
		return nil
	}
	for _, resource := range module.Resources {
		blocks = append(blocks, block{resource.Address, resource.AttributeValues})
	}
	for _, child := range module.ChildModules {
		blocks = append(blocks, plannedResources(child)...)
	}
	return blocks
}

// workingCopy copies the stack with its assets and without its backend, so that
// each run has a folder of its own and none can touch real state.
func (s *Stack) workingCopy(t testing.TB) string {
	t.Helper()
	dir := t.TempDir()
	document := s.copyOfDocument()
	delete(object(document, "terraform"), "backend")
	delete(object(document, "terraform"), "cloud")
	for _, module := range object(document, "module") {
		if source, _ := object(module)["source"].(string); strings.HasPrefix(source, "../") {
			object(module)["source"] = sourceFrom(dir, filepath.Join(s.home, source))
		}
	}
	err := os.CopyFS(dir, os.DirFS(s.dir))
	if err == nil {
		err = os.WriteFile(filepath.Join(dir, "cdk.tf.json"), []byte(render(document, "  ")), 0o600)
	}
	if err != nil {
		t.Fatalf("cannot copy the stack: %v", err)
	}
	return dir
}

// sourceFrom keeps a module local, so that it can still reach the modules beside it.
func sourceFrom(dir, module string) string {
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		if relative, err := filepath.Rel(resolved, module); err == nil {
			return filepath.ToSlash(relative)
		}
	}
	return module
}

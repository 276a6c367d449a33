package tftest

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/internal/core/inspect"
	"github.com/kubesynth/kubesynth/internal/terraform/project"
)

// Stack is a synthesized stack. It never changes, so parallel subtests can share it.
type Stack struct {
	Blocks

	// document is the stack's Terraform JSON, less cdktf's comments. guarded is the same, and always has the guards.
	document, guarded map[string]any

	warnings []string
	objects  Blocks
	// dir holds what cdktf wrote, and home is where the CLI would have written it.
	dir, home string
}

// readStack calls jsii.
func readStack(app cdktf.App, outdir string, settings *projectContext, manifest project.Stack, guards inspect.Guards) (*Stack, error) {
	s := &Stack{
		warnings: manifest.Warnings(),
		dir:      filepath.Join(outdir, manifest.WorkingDirectory),
		home:     filepath.Join(settings.outdir, manifest.WorkingDirectory),
	}
	if err := readJSON(filepath.Join(outdir, manifest.SynthesizedStackPath), &s.document); err != nil {
		return nil, err
	}

	var scope constructs.IConstruct = app
	for id := range strings.SplitSeq(manifest.ConstructPath, "/") {
		scope = scope.Node().FindChild(&id)
	}
	delete(s.document, "//")
	for _, block := range blocksOf(s.document) {
		if !strings.HasPrefix(block.address, "locals.") { // a local's body is the user's own data
			delete(object(block.body), "//")
		}
	}
	s.guarded = s.copyOfDocument()
	removeGuards(s.document, guards)
	s.Blocks = Blocks{holder: "stack", blocks: blocksOf(s.document), scope: scope}
	return s, nil
}

// blocksOf lists the top-level blocks in Terraform's JSON syntax, sorted by address.
func blocksOf(document map[string]any) (blocks []block) {
	var add func(address string, body any, labels int)
	add = func(address string, body any, labels int) {
		repeated, isRepeated := body.([]any)
		switch {
		case labels > 0:
			for label, inner := range object(body) {
				add(strings.TrimPrefix(address+"."+label, "resource."), inner, labels-1)
			}
		case isRepeated && !strings.HasPrefix(address, "locals."):
			for i, one := range repeated {
				blocks = append(blocks, block{repeatedAddress(address, i, one), one})
			}
		default:
			blocks = append(blocks, block{address, body})
		}
	}
	labels := map[string]int{"resource": 2, "data": 2, "ephemeral": 2, "module": 1, "provider": 1, "variable": 1, "output": 1, "check": 1, "locals": 1}
	for keyword, body := range document {
		add(keyword, body, labels[keyword])
	}
	sortBlocks(blocks)
	return blocks
}

// repeatedAddress tells apart the blocks that share their labels: providers, imports and moves.
func repeatedAddress(address string, index int, body any) string {
	if !strings.HasPrefix(address, "provider.") {
		return fmt.Sprintf("%s[%d]", address, index)
	}
	if alias, ok := object(body)["alias"].(string); ok {
		return address + "." + alias
	}
	return address
}

// JSON returns the stack's Terraform JSON, indented and with sorted keys. It is the same on every
// machine: it lacks cdktf's "//" comments, and the folder in the paths of cdktf's default state files.
func (s *Stack) JSON() string {
	document := s.copyOfDocument()
	stripStateFolder(object(document, "terraform", "backend", "local"))
	for _, remoteState := range object(document, "data", "terraform_remote_state") {
		stripStateFolder(object(remoteState, "config"))
	}
	return render(document, "  ") + "\n"
}

func stripStateFolder(backend map[string]any) {
	path, _ := backend["path"].(string)
	if isDefault, _ := filepath.Match("terraform.*.tfstate", filepath.Base(path)); isDefault && filepath.IsAbs(path) {
		backend["path"] = filepath.Base(path)
	}
}

func (s *Stack) copyOfDocument() (document map[string]any) {
	_ = json.Unmarshal([]byte(render(s.document, "")), &document) // it was JSON to begin with
	return document
}

// HasWarning asserts that one of the stack's warnings contains a text, such as a rule's name.
func (s *Stack) HasWarning(t testing.TB, text string) bool {
	t.Helper()
	if slices.ContainsFunc(s.warnings, func(warning string) bool { return strings.Contains(warning, text) }) {
		return true
	}
	return fail(t, "no warning contains %q. The stack has %d%s", text, len(s.warnings), s.warningLines())
}

// HasNoWarnings asserts that no rule, aspect or construct warned.
func (s *Stack) HasNoWarnings(t testing.TB) bool {
	t.Helper()
	return len(s.warnings) == 0 || fail(t, "the stack should have no warnings, but has %d%s", len(s.warnings), s.warningLines())
}

func (s *Stack) warningLines() string {
	if len(s.warnings) == 0 {
		return ""
	}
	return ":\n  " + strings.Join(s.warnings, "\n  ")
}

// Package source reads from a root module's files what its plan leaves out: dynamic blocks, and
// the expressions that configure a provider. A file that cannot be read counts as empty, since
// Terraform is the one to report it.
package source

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"
	"github.com/zclconf/go-cty/cty"

	"github.com/kubesynth/kubesynth/internal/base/files"
)

const maxFileMiB = 256

// Module is the configuration in one folder.
type Module struct {
	Dir string

	blocks    hcl.Blocks
	resources map[string]*hcl.Block
	// called has the modules that init has installed, by the names of their calls, as in "a.b".
	called map[string]*Module
}

var topLevel = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{
	{Type: "resource", LabelNames: []string{"type", "name"}},
	{Type: "provider", LabelNames: []string{"name"}},
	{Type: "variable", LabelNames: []string{"name"}},
	{Type: "locals"},
}}

// Open reads the first of some folders that has a configuration. If none has, the module is empty, and in the last.
func Open(dirs ...string) (m *Module) {
	for _, dir := range dirs {
		m = &Module{Dir: dir, resources: map[string]*hcl.Block{}}
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if extension := filepath.Ext(strings.TrimSuffix(entry.Name(), ".json")); extension == ".tf" || extension == ".tofu" {
				content, _, _ := parse(filepath.Join(dir, entry.Name())).PartialContent(topLevel)
				m.blocks = append(m.blocks, content.Blocks...)
			}
		}
		if m.blocks != nil {
			break
		}
	}
	for _, block := range m.blocks.OfType("resource") {
		m.resources[strings.Join(block.Labels, ".")] = block
	}
	return m
}

func parse(path string) hcl.Body {
	text, err := files.Read(path, maxFileMiB)
	if err != nil {
		return hcl.EmptyBody()
	}
	if filepath.Ext(path) == ".json" {
		file, _ := hcljson.Parse(text, path)
		return file.Body
	}
	file, _ := hclsyntax.ParseConfig(text, path, hcl.InitialPos)
	return file.Body
}

// DynamicBlocks returns the names of the dynamic blocks at any depth of a resource, whose address has no instance keys.
func (m *Module) DynamicBlocks(address string) (names []string, found bool) {
	block := m.resource(address)
	if block == nil {
		return nil, false
	}
	visit(block.Body, nil, func(path []string, _ cty.Value) {
		for i := range path[1:] {
			if path[i] == "dynamic" && !slices.Contains(names, path[i+1]) {
				names = append(names, path[i+1])
			}
		}
	})
	return names, true
}

// IgnoreChanges returns the entries of a resource's ignore_changes, without their indexes and keys.
func (m *Module) IgnoreChanges(address string) (paths []string) {
	block := m.resource(address)
	if block == nil || argument(block.Body, "lifecycle.ignore_changes") == nil {
		return nil
	}
	written := argument(block.Body, "lifecycle.ignore_changes")
	entries, problems := hcl.ExprList(written)
	if problems.HasErrors() {
		entries = []hcl.Expression{written}
	}
	for _, entry := range entries {
		steps, _ := hcl.RelTraversalForExpr(entry)
		var names []string
		for _, step := range steps {
			if attribute, isName := step.(hcl.TraverseAttr); isName {
				names = append(names, attribute.Name)
			}
		}
		paths = append(paths, strings.Join(names, "."))
	}
	return paths
}

func (m *Module) resource(address string) *hcl.Block {
	var calls []string
	steps := strings.Split(address, ".")
	for ; len(steps) > 2 && steps[0] == "module"; steps = steps[2:] {
		calls = append(calls, steps[1])
	}
	return m.module(strings.Join(calls, ".")).resources[strings.Join(steps, ".")]
}

func (m *Module) module(key string) *Module {
	if key == "" {
		return m
	}
	if m.called == nil {
		m.called = map[string]*Module{}
		var installed struct{ Modules []struct{ Key, Dir string } }
		text, _ := os.ReadFile(filepath.Join(m.Dir, ".terraform", "modules", "modules.json"))
		_ = json.Unmarshal(text, &installed)
		byDir := map[string]*Module{".": m}
		for _, each := range installed.Modules {
			if byDir[each.Dir] == nil {
				byDir[each.Dir] = Open(filepath.Join(m.Dir, filepath.FromSlash(each.Dir)))
			}
			m.called[each.Key] = byDir[each.Dir]
		}
	}
	if called := m.called[key]; called != nil {
		return called
	}
	return &Module{}
}

// visit calls leaf for each scalar in a body of either syntax, with the names, labels and keys that lead to it.
// What is not a literal is unknown.
func visit(body hcl.Body, path []string, leaf func(path []string, value cty.Value)) {
	attributes, _ := body.JustAttributes()
	for name, attribute := range attributes {
		value, _ := attribute.Expr.Value(nil)
		visitValue(value, append(path, name), leaf)
	}
	if native, isNative := body.(*hclsyntax.Body); isNative {
		for _, block := range native.Blocks {
			visit(block.Body, slices.Concat(path, []string{block.Type}, block.Labels), leaf)
		}
	}
}

func visitValue(value cty.Value, path []string, leaf func([]string, cty.Value)) {
	if !value.IsKnown() || value.IsNull() || !value.CanIterateElements() {
		leaf(path, value)
		return
	}
	for key, element := range value.Elements() {
		if key.Type() == cty.String && key.IsKnown() {
			visitValue(element, append(path, key.AsString()), leaf)
		} else {
			visitValue(element, path, leaf)
		}
	}
}

// Declares reports whether the module has a variable.
func (m *Module) Declares(variable string) bool {
	return slices.ContainsFunc(m.blocks.OfType("variable"), func(block *hcl.Block) bool { return block.Labels[0] == variable })
}

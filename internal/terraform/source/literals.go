package source

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// Literals returns the strings in the module's variables, locals, providers and resources that a
// filter keeps. It gets a block's type and labels, and the keys that lead to a string.
func (m *Module) Literals(keep func(path []string) bool) (texts []string) {
	for _, block := range m.blocks {
		texts = append(texts, literals(block.Body, append([]string{block.Type}, block.Labels...), keep)...)
	}
	return texts
}

// VariableValues returns the strings in some files of variables, and in those that Terraform loads by itself.
func (m *Module) VariableValues(varFiles []string) (texts []string) {
	own, _ := filepath.Glob(filepath.Join(m.Dir, "*.tfvars*"))
	for _, file := range slices.Concat(own, varFiles) {
		texts = append(texts, literals(parse(file), nil, all)...)
	}
	return texts
}

// StringsIn returns the strings in a list or a map, as the command line gives one to a variable.
func StringsIn(value string) []string {
	file, _ := hclsyntax.ParseConfig([]byte("value = "+value), "", hcl.InitialPos)
	return literals(file.Body, nil, all)
}

func all([]string) bool { return true }

func literals(body hcl.Body, path []string, keep func([]string) bool) (texts []string) {
	visit(body, path, func(path []string, value cty.Value) {
		if value.IsKnown() && !value.IsNull() && value.Type() == cty.String && keep(path) {
			texts = append(texts, strings.ReplaceAll(value.AsString(), "$${", "${"))
		}
	})
	return texts
}

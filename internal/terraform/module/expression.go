package module

import (
	"encoding/json"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	hcltext "github.com/kubesynth/kubesynth/internal/core/hcl"
	"github.com/kubesynth/kubesynth/internal/tokens"
)

// expression returns an expression of the current file with its source in native syntax.
func (d *decoder) expression(expr hcl.Expression) expression {
	source := string(expr.Range().SliceBytes(d.file.text))
	if _, native := expr.(hclsyntax.Expression); native {
		return expression{expr, source}
	}
	var value any
	decoder := json.NewDecoder(strings.NewReader(source))
	decoder.UseNumber()
	if err := decoder.Decode(&value); err != nil {
		d.fail(expr.Range(), "Invalid JSON", "%v.", err)
	}
	return d.parse(hcltext.Inline(value), expr.Range())
}

func (d *decoder) parse(source string, at hcl.Range) expression {
	text := []byte(source + "\n")
	if d.ok(checkNesting(text, at.Filename)) {
		if expr, diags := hclsyntax.ParseExpression(text, at.Filename, at.Start); d.ok(diags) {
			return expression{expr, source}
		}
	}
	return expression{hcl.StaticExpr(cty.DynamicVal, at), source}
}

// references lists the names that an expression reads under root, which is "var" or "local".
func (e expression) references(root string) []string {
	var names []string
	for _, traversal := range e.Variables() {
		if len(traversal) < 2 || traversal.RootName() != root {
			continue
		}
		switch step := traversal[1].(type) {
		case hcl.TraverseAttr:
			names = append(names, step.Name)
		case hcl.TraverseIndex:
			if step.Key.Type() == cty.String {
				names = append(names, step.Key.AsString())
			}
		}
	}
	return names
}

// ValueSource spells a constant in native syntax, on one line.
func ValueSource(value cty.Value) string { return hcltext.Inline(jsonSyntax(value)) }

func jsonSyntax(value cty.Value) any {
	switch t := value.Type(); {
	case value.IsNull():
		return nil
	case t == cty.String:
		return tokens.Literal(value.AsString())
	case t == cty.Number:
		return json.Number(value.AsBigFloat().Text('f', -1))
	case t == cty.Bool:
		return value.True()
	case t.IsMapType() || t.IsObjectType():
		entries := map[string]any{}
		for key, entry := range value.AsValueMap() {
			entries[tokens.Literal(key)] = jsonSyntax(entry)
		}
		return entries
	}
	elements := []any{}
	for _, element := range value.AsValueSlice() {
		elements = append(elements, jsonSyntax(element))
	}
	return elements
}

// Package variables checks a generated module's inputs against the module's own variable
// blocks. It stands apart from impl so that only bindings of modules compile Terraform's functions.
// Programs have no need to import it.
package variables

import (
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/kubesynth/kubesynth/internal/core/check"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/terraform/module"
)

// Declarations is a generated type that holds a module's variable blocks.
type Declarations interface{ HCL() string }

// Rules is the type of the blank field in a module's config.
type Rules[D Declarations] struct{}

// RulesFor implements the rule set of that config.
func (Rules[D]) RulesFor(string) []*check.Rule {
	var declarations D
	declared, err := module.Parse(declarations.HCL())
	return []*check.Rule{{
		Name: check.ModuleValidation.Name,
		Check: func(config *tree.Node, report *check.Reporter) {
			if err != nil {
				report.Report(config, "the binding's variables cannot be read: "+oneLine(err.Error()), "Generate it again with this version of kubesynth.")
				return
			}
			for _, failure := range declared.Check(members(config)) {
				report.Report(config.At(failure.Path), "is refused by the module: "+oneLine(failure.Message), "")
			}
		},
	}}
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// members returns an object's fields that are set. A required one that is missing is the
// "required" rule's to report, and counts as unknown here.
func members(object *tree.Node) map[string]cty.Value {
	values := map[string]cty.Value{}
	for _, field := range object.Schema().Fields {
		switch member := object.Get(field.Name); {
		case member.IsNull() && (field.Nullable || !field.Required), !member.IsAbsent():
			values[field.Name] = valueOf(member)
		case field.Required:
			values[field.Name] = cty.DynamicVal
		}
	}
	return values
}

// valueOf returns what Terraform reads from a node's JSON.
func valueOf(n *tree.Node) cty.Value {
	if text, ok := n.Text(); ok {
		return cty.StringVal(text)
	}
	if number, ok := n.Number(); ok {
		// Terraform reads the decimal digits, which differ from the nearest float64.
		return cty.MustParseNumberVal(strconv.FormatFloat(number, 'g', -1, 64))
	}
	if truth, ok := n.Bool(); ok {
		return cty.BoolVal(truth)
	}
	switch _, exact := n.Len(); {
	case n.IsAbsent():
		return cty.NullVal(cty.DynamicPseudoType)
	case n.Schema() != nil:
		return objectValue(n)
	case exact && n.IsList():
		var elements []cty.Value
		for _, element := range n.Items() {
			elements = append(elements, valueOf(element))
		}
		return cty.TupleVal(elements)
	case exact && n.IsMap():
		return mapValue(n)
	}
	return cty.DynamicVal
}

func objectValue(n *tree.Node) cty.Value {
	values := members(n)
	if !n.Schema().Tuple {
		return cty.ObjectVal(values)
	}
	var elements []cty.Value
	for _, field := range n.Schema().Fields {
		element, set := values[field.Name]
		if !set {
			element = cty.NullVal(cty.DynamicPseudoType)
		}
		elements = append(elements, element)
	}
	return cty.TupleVal(elements)
}

func mapValue(n *tree.Node) cty.Value {
	entries := map[string]cty.Value{}
	for _, entry := range n.Items() {
		key, known := entry.Key()
		if !known {
			return cty.DynamicVal
		}
		entries[key] = valueOf(entry)
	}
	return cty.ObjectVal(entries)
}

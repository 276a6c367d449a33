package module

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/terraform/module/functions"
)

const sensitive = "sensitive" // a cty mark

// Check judges inputs, by variable name, as Terraform will. An input may be
// unknown in whole or in part. Whatever depends on an unknown value, on a
// resource, or on a function that [functions] lacks is left for Terraform to judge.
// A finding's Path is the name of the variable that Terraform will refuse.
func (m *Module) Check(inputs map[string]cty.Value) []diag.Finding {
	var failures []diag.Finding
	s := &scope{module: m, variables: map[string]cty.Value{}, locals: map[string]cty.Value{}}
	for _, v := range m.Variables {
		value, err := v.effectiveValue(inputs)
		if err != nil {
			failures = append(failures, diag.Finding{Path: v.Name, Message: err.Error()})
			value = cty.DynamicVal
		}
		if v.Sensitive {
			value = value.Mark(sensitive)
		}
		s.variables[v.Name] = value
	}
	for _, v := range m.Variables {
		for _, rule := range v.validations {
			if message, failed := s.judge(rule); failed {
				failures = append(failures, diag.Finding{Path: v.Name, Message: message})
			}
		}
	}
	return failures
}

// NeedsCheck reports whether [Module.Check] can find anything that Go's types let through: a
// failed validation, or a collection of "any" whose elements have no type in common.
func (m *Module) NeedsCheck() bool {
	return slices.ContainsFunc(m.Variables, func(v *Variable) bool {
		return v.validations != nil || v.Type != cty.DynamicPseudoType && v.Type.HasDynamicTypes()
	})
}

// effectiveValue is what var.NAME holds inside the module.
func (v *Variable) effectiveValue(inputs map[string]cty.Value) (cty.Value, error) {
	value, given := inputs[v.Name]
	if !given || value.IsNull() && !v.Nullable {
		switch {
		case !v.Required:
			value = v.Default
		case given && !v.Sensitive:
			return cty.NilVal, fmt.Errorf("the module does not accept null here")
		default:
			// A missing input is another check's to report, and a sensitive default may have been left out.
			return cty.DynamicVal, nil
		}
	}
	converted, err := v.convert(value)
	switch {
	case err == nil:
		return converted, nil
	case !value.IsWhollyKnown():
		return cty.DynamicVal, nil
	case v.Sensitive:
		return cty.NilVal, fmt.Errorf("the value does not fit the variable's type")
	}
	return cty.NilVal, fmt.Errorf("the value does not fit the variable's type: %w", err)
}

func (v *Variable) convert(value cty.Value) (cty.Value, error) {
	if v.Defaults != nil && !value.IsNull() {
		value = v.Defaults.Apply(value)
	}
	return convert.Convert(value, v.Type)
}

// scope evaluates expressions as the module would, with all that it cannot know unknown.
type scope struct {
	module    *Module
	variables map[string]cty.Value
	locals    map[string]cty.Value // those evaluated so far
}

func (s *scope) judge(rule validation) (message string, failed bool) {
	result, diags, complete := s.evaluate(rule.condition)
	if diags.HasErrors() {
		// Terraform stops on this too, unless a value that is unknown now steers around it.
		if !complete {
			return "", false
		}
		return fmt.Sprintf("%s (The module's condition fails on this value: %s.)", s.message(rule), strings.ToLower(diags[0].Summary)), true
	}
	result, _ = result.UnmarkDeep()
	passed, err := convert.Convert(result, cty.Bool)
	if err != nil || !passed.RawEquals(cty.False) {
		return "", false
	}
	return s.message(rule), true
}

func (s *scope) message(rule validation) string {
	result, diags, _ := s.evaluate(rule.message)
	text, err := convert.Convert(result, cty.String)
	// The unevaluated text still says what is wrong, and holds no secret.
	if diags.HasErrors() || err != nil || text.IsMarked() || !text.IsKnown() || text.IsNull() {
		return strings.TrimSuffix(strings.TrimPrefix(rule.message.source, `"`), `"`)
	}
	return strings.TrimSpace(text.AsString())
}

// evaluate also reports whether everything that expr reads and calls was known.
func (s *scope) evaluate(expr expression) (value cty.Value, diags hcl.Diagnostics, complete bool) {
	context := &hcl.EvalContext{Variables: map[string]cty.Value{}, Functions: map[string]function.Function{}}
	for _, traversal := range expr.Variables() {
		context.Variables[traversal.RootName()] = cty.DynamicVal
	}
	for root, lookup := range map[string]func(string) cty.Value{"var": s.variable, "local": s.local} {
		values := map[string]cty.Value{}
		for _, name := range expr.references(root) {
			values[name] = lookup(name)
		}
		if len(values) > 0 {
			context.Variables[root] = cty.ObjectVal(values)
		}
	}
	complete = cty.ObjectVal(context.Variables).IsWhollyKnown()
	if native, ok := expr.Expression.(hclsyntax.Expression); ok {
		_ = hclsyntax.VisitAll(native, func(node hclsyntax.Node) hcl.Diagnostics {
			if call, ok := node.(*hclsyntax.FunctionCallExpr); ok {
				implementation, known := functions.Lookup(call.Name)
				context.Functions[call.Name] = implementation
				complete = complete && known
			}
			return nil
		})
	}
	value, diags = expr.Value(context)
	return value, diags, complete
}

func (s *scope) variable(name string) cty.Value {
	if value, declared := s.variables[name]; declared {
		return value
	}
	return cty.DynamicVal
}

func (s *scope) local(name string) cty.Value {
	if _, seen := s.locals[name]; !seen {
		// Stored first, so that a cycle ends here.
		s.locals[name] = cty.DynamicVal
		if expr, declared := s.module.locals[name]; declared {
			if value, diags, _ := s.evaluate(expr); !diags.HasErrors() {
				s.locals[name] = value
			}
		}
	}
	return s.locals[name]
}

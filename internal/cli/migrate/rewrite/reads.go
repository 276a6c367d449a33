package rewrite

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"

	"github.com/kubesynth/kubesynth/internal/cli/migrate/gotype"
)

// isBoolInput reports whether a *bool comes from an Input method alone. The official one
// returned a plain bool however the field was written, which a field of a config did not.
func (m *mender) isBoolInput(expr ast.Expr) bool {
	if sources := m.Sources[m.VariableOf(expr)]; len(sources) == 1 {
		expr = sources[0]
	}
	return gotype.IsBoolPointer(m.TypeOf(expr)) && m.IsInputCall(expr)
}

// assertion removes a type assertion on a value that has its type now.
func (m *mender) assertion(assertion *ast.TypeAssertExpr) *refusal {
	have := m.TypeOf(assertion.X)
	if !gotype.IsBoolPointer(have) && !gotype.IsBlockList(have) {
		return nil
	}
	refused := m.refuse(assertion, fmt.Sprintf("%s is a %s now, so its type cannot be tested", types.ExprString(assertion.X), gotype.Describe(have)),
		"Use it as it is: nil means unset, and tf.Known reads a bool that is no expression.")
	if assertion.Type == nil {
		return refused
	}
	asserted := m.assertedType(assertion)
	star, _ := m.Parents[assertion].(*ast.StarExpr)
	switch tested := m.isTested(assertion); {
	case tested && m.isBoolInput(assertion.X) && gotype.IsBasic(asserted, types.IsBoolean):
		m.replace(assertion.Pos(), assertion.Pos(), m.name(assertion, gotype.TFPath, "Known")+"(")
		m.replace(assertion.X.End(), assertion.End(), ")")
		return nil
	case tested:
		return refused
	// Without a test, the official program would have panicked on any other type.
	case types.Identical(asserted, have):
	case gotype.IsBoolPointer(have) && gotype.IsBasic(asserted, types.IsBoolean):
		m.replace(assertion.Pos(), assertion.Pos(), "*")
	case star != nil && types.Identical(asserted, types.NewPointer(have)) && !m.IsAssigned(star):
		m.replace(star.Pos(), assertion.Pos(), "")
	default:
		return refused
	}
	m.replace(assertion.X.End(), assertion.End(), "")
	return nil
}

// assertedType checks the type itself, since the type checker gives up at the invalid assertion.
func (m *mender) assertedType(assertion *ast.TypeAssertExpr) types.Type {
	info := &types.Info{Types: map[ast.Expr]types.TypeAndValue{}}
	if types.CheckExpr(m.Fset, m.Checked[m.FileOf(assertion.Pos()).Package], assertion.Pos(), assertion.Type, info) != nil {
		return types.Typ[types.Invalid]
	}
	return info.TypeOf(assertion.Type)
}

// isTested is true of the form value, ok := x.(T).
func (m *mender) isTested(assertion *ast.TypeAssertExpr) bool {
	switch parent := m.Parents[assertion].(type) {
	case *ast.AssignStmt:
		return len(parent.Lhs) > len(parent.Rhs)
	case *ast.ValueSpec:
		return len(parent.Names) > len(parent.Values)
	}
	return false
}

// comparison rewrites input == true, which is false for an unset field and for an expression.
func (m *mender) comparison(comparison *ast.BinaryExpr) *refusal {
	input, other := comparison.X, comparison.Y
	if comparison.Op != token.EQL && comparison.Op != token.NEQ || !m.isBoolInput(input) {
		return nil
	}
	if name, isName := other.(*ast.Ident); !gotype.IsBasic(m.TypeOf(other), types.IsBoolean) && (!isName || name.Name != "true" && name.Name != "false") {
		return nil
	}
	prefix := m.stockHelper(comparison, isSetTo) + "("
	if comparison.Op == token.NEQ {
		prefix = "!" + prefix
	}
	m.surround(comparison, prefix, ")")
	m.replace(input.End(), other.Pos(), ", ")
	return nil
}

package rewrite

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"

	"github.com/kubesynth/kubesynth/internal/cli/migrate/gotype"
	"github.com/kubesynth/kubesynth/internal/cli/migrate/load"
)

// mender builds one change.
type mender struct {
	*load.Round
	// helpers are those of all rounds.
	helpers map[helperKey]*helper
	change  *change
}

// refusal says why a place cannot be rewritten safely.
type refusal = load.Remark

func (m *mender) refuse(node ast.Node, message, fix string) *refusal {
	return new(m.RemarkAt(node.Pos(), message, fix))
}

// mend returns a change for each place that our types refuse and that has a safe rewrite, and a refusal for the others.
func mend(r *load.Round, helpers map[helperKey]*helper) (changes []*change, refusals []load.Remark) {
	attempt := func(rewrite func(*mender) *refusal) {
		m := &mender{r, helpers, &change{}}
		if refused := rewrite(m); refused != nil {
			refusals = append(refusals, *refused)
		} else if len(m.change.edits) > 0 {
			changes = append(changes, m.change)
		}
	}
	for _, f := range r.All {
		if r.IsRefused(f.Value, f.Want) {
			attempt(func(m *mender) *refusal { return m.convert(f.Value, f.Want) })
		}
	}
	for _, file := range r.Files() {
		for node := range ast.Preorder(file.Syntax) {
			switch node := node.(type) {
			case *ast.TypeAssertExpr:
				attempt(func(m *mender) *refusal { return m.assertion(node) })
			case *ast.BinaryExpr:
				attempt(func(m *mender) *refusal { return m.comparison(node) })
			}
		}
	}
	return changes, refusals
}

func (m *mender) replace(start, end token.Pos, text string) {
	m.change.replace(m.FileOf(start), start, end, text)
}

func (m *mender) surround(node ast.Node, before, after string) {
	m.change.wrap(m.FileOf(node.Pos()), node, before, after)
}

// call passes an expression to a function of one of our dependencies.
func (m *mender) call(path, function string, argument ast.Expr) {
	m.surround(argument, m.name(argument, path, function)+"(", ")")
}

func (m *mender) postfix(expr ast.Expr, text string) {
	switch expr.(type) {
	case *ast.StarExpr, *ast.UnaryExpr, *ast.BinaryExpr:
		m.surround(expr, "(", ")"+text)
	default:
		m.surround(expr, "", text)
	}
}

func (m *mender) mismatch(expr ast.Expr, want types.Type) *refusal {
	if have := m.TypeOf(expr); isLoose(have) && gotype.IsBlock(gotype.Innermost(want)) {
		return m.refuse(expr, fmt.Sprintf("%s has the type %s, and is also used in ways that %s would not allow", types.ExprString(expr), gotype.Describe(have), gotype.Describe(want)),
			fmt.Sprintf("Declare it as %s, and build it from struct literals.", gotype.Describe(want)))
	}
	fix := fmt.Sprintf("Give the value the type %s where it is made.", gotype.Describe(want))
	if gotype.IsBoolPointer(want) {
		fix = "Use jsii.Bool for a value, or cdktf.Token_AsAny for an expression."
	}
	return m.refuse(expr, fmt.Sprintf("%s has the type %s, and there is no safe way to make a %s of it",
		types.ExprString(expr), gotype.Describe(m.TypeOf(expr)), gotype.Describe(want)), fix)
}

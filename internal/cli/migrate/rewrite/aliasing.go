package rewrite

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"

	"github.com/kubesynth/kubesynth/internal/cli/migrate/flow"
	"github.com/kubesynth/kubesynth/internal/cli/migrate/gotype"
)

// checkSettled refuses to read a list where the program took a pointer to it, if the official
// constructor could have seen a later write through that pointer.
func (m *mender) checkSettled(pointer ast.Expr) *refusal {
	if m.isConsumedAtOnce(pointer) || !m.ComesFrom(pointer, m.mayChangeLater) {
		return nil
	}
	list := pointer
	if address, ok := pointer.(*ast.UnaryExpr); ok {
		list = address.X
	}
	return m.refuse(pointer, fmt.Sprintf("%s may change after this point, and the field no longer points to it", types.ExprString(list)),
		"Set the field after the list's last change.")
}

// checkCopied refuses to copy a slice, a map or what a pointer points to, if a part of it is written later.
func (m *mender) checkCopied(expr ast.Expr) *refusal {
	variable, typ := m.VariableOf(expr), m.TypeOf(expr)
	if m.isConsumedAtOnce(expr) || gotype.ElementOf(typ) == nil && !gotype.IsPointer(typ) {
		return nil
	}
	for _, mention := range m.Mentions[variable] {
		if part := m.partOf(mention); part != mention && m.IsAssigned(part) && !m.alwaysPrecedes(mention, expr, variable) {
			return m.refuse(expr, fmt.Sprintf("%s may change after this point, and the field now gets a copy", types.ExprString(expr)),
				"Set the field after the last change.")
		}
	}
	return nil
}

// partOf returns the whole of an expression such as list[0].Name, given its start.
func (m *mender) partOf(expr ast.Expr) ast.Expr {
	switch parent := m.Parents[expr].(type) {
	case *ast.IndexExpr, *ast.SelectorExpr:
		if parent.Pos() == expr.Pos() {
			return m.partOf(parent.(ast.Expr))
		}
	}
	return expr
}

func (m *mender) mayChangeLater(pointer ast.Expr) bool {
	if typ := m.TypeOf(pointer); !gotype.IsPointer(typ) || gotype.ElementOf(gotype.Pointee(typ)) == nil || !isLoose(typ) && !gotype.HoldsBlock(typ) && !isOwnStruct(gotype.ElementOf(gotype.Pointee(typ))) {
		return false
	}
	list := pointer
	if address, ok := pointer.(*ast.UnaryExpr); ok && address.Op == token.AND {
		list = ast.Unparen(address.X)
	}
	if _, isCall := list.(*ast.CallExpr); isCall {
		return false
	}
	variable := m.VariableOf(list)
	for _, mention := range m.Mentions[variable] {
		if writes, kept := m.mayWrite(mention); mention != list && writes && (kept || !m.alwaysPrecedes(mention, pointer, variable)) {
			return true
		}
	}
	return false
}

// isConsumedAtOnce reports whether a value is part of an argument of a constructor or a setter.
func (m *mender) isConsumedAtOnce(node ast.Node) bool {
	for {
		switch node = m.Parents[node]; node := node.(type) {
		case *ast.KeyValueExpr, *ast.CompositeLit, *ast.UnaryExpr, *ast.ParenExpr:
		case *ast.CallExpr:
			return gotype.IsOurs(m.CalleeOf(node))
		default:
			return false
		}
	}
}

// mayWrite reports whether a mention assigns to a list or hands on a pointer to it, and whether that pointer is kept.
func (m *mender) mayWrite(mention ast.Expr) (writes, kept bool) {
	switch parent := m.Parents[mention].(type) {
	case *ast.StarExpr:
		return m.IsAssigned(parent), false
	case *ast.UnaryExpr:
		mention = parent
	}
	if !gotype.IsPointer(m.TypeOf(mention)) {
		return m.IsAssigned(mention), false
	}
	f := m.FlowOf[mention]
	return f != nil && !gotype.IsBlockList(f.Want), f != nil && f.Callee == nil
}

func (m *mender) alwaysPrecedes(write, use ast.Node, variable *types.Var) bool {
	function := m.EnclosingFunction(use)
	if write.Pos() > use.Pos() || m.EnclosingFunction(write) != function {
		return false
	}
	for outer := use; outer != function; outer = m.Parents[outer] {
		switch outer.(type) {
		case *ast.ForStmt, *ast.RangeStmt:
			if flow.Contains(outer, write.Pos()) && !flow.Contains(outer, variable.Pos()) {
				return false
			}
		}
	}
	return true
}

package migrate

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
)

// checkSettled refuses to read a list where the program took a pointer to it, if the official
// constructor could have seen a later write through that pointer.
func (m *mender) checkSettled(pointer ast.Expr) *refusal {
	if m.isConsumedAtOnce(pointer) || !m.comesFrom(pointer, m.mayChangeLater) {
		return nil
	}
	list := pointer
	if address, ok := pointer.(*ast.UnaryExpr); ok {
		list = address.X
	}
	return refuse(pointer, fmt.Sprintf("%s may change after this point, and the field no longer points to it", types.ExprString(list)),
		"Set the field after the list's last change.")
}

// checkCopied refuses to copy a slice, a map or what a pointer points to, if a part of it is written later.
func (m *mender) checkCopied(expr ast.Expr) *refusal {
	variable, typ := m.variableOf(expr), m.typeOf(expr)
	if m.isConsumedAtOnce(expr) || elementOf(typ) == nil && !isPointer(typ) {
		return nil
	}
	for _, mention := range m.mentions[variable] {
		if part := m.partOf(mention); part != mention && m.isAssigned(part) && !m.alwaysPrecedes(mention, expr, variable) {
			return refuse(expr, fmt.Sprintf("%s may change after this point, and the field now gets a copy", types.ExprString(expr)),
				"Set the field after the last change.")
		}
	}
	return nil
}

// partOf returns the whole of an expression such as list[0].Name, given its start.
func (f *flows) partOf(expr ast.Expr) ast.Expr {
	switch parent := f.parents[expr].(type) {
	case *ast.IndexExpr, *ast.SelectorExpr:
		if parent.Pos() == expr.Pos() {
			return f.partOf(parent.(ast.Expr))
		}
	}
	return expr
}

func (m *mender) mayChangeLater(pointer ast.Expr) bool {
	if typ := m.typeOf(pointer); !isPointer(typ) || elementOf(pointee(typ)) == nil || !isLoose(typ) && !holdsBlock(typ) && !isOwnStruct(elementOf(pointee(typ))) {
		return false
	}
	list := pointer
	if address, ok := pointer.(*ast.UnaryExpr); ok && address.Op == token.AND {
		list = ast.Unparen(address.X)
	}
	if _, isCall := list.(*ast.CallExpr); isCall {
		return false
	}
	variable := m.variableOf(list)
	for _, mention := range m.mentions[variable] {
		if writes, kept := m.mayWrite(mention); mention != list && writes && (kept || !m.alwaysPrecedes(mention, pointer, variable)) {
			return true
		}
	}
	return false
}

// isConsumedAtOnce reports whether a value is part of an argument of a constructor or a setter.
func (m *mender) isConsumedAtOnce(node ast.Node) bool {
	for {
		switch node = m.parents[node]; node := node.(type) {
		case *ast.KeyValueExpr, *ast.CompositeLit, *ast.UnaryExpr, *ast.ParenExpr:
		case *ast.CallExpr:
			return isOurs(m.calleeOf(node))
		default:
			return false
		}
	}
}

// mayWrite reports whether a mention assigns to a list or hands on a pointer to it, and whether that pointer is kept.
func (m *mender) mayWrite(mention ast.Expr) (writes, kept bool) {
	switch parent := m.parents[mention].(type) {
	case *ast.StarExpr:
		return m.isAssigned(parent), false
	case *ast.UnaryExpr:
		mention = parent
	}
	if !isPointer(m.typeOf(mention)) {
		return m.isAssigned(mention), false
	}
	f := m.flowOf[mention]
	return f != nil && !isBlockList(f.want), f != nil && f.callee == nil
}

func (f *flows) isAssigned(expr ast.Expr) bool {
	assignment, ok := f.parents[expr].(*ast.AssignStmt)
	return ok && expr.End() <= assignment.TokPos
}

func (m *mender) alwaysPrecedes(write, use ast.Node, variable *types.Var) bool {
	function := m.enclosingFunction(use)
	if write.Pos() > use.Pos() || m.enclosingFunction(write) != function {
		return false
	}
	for outer := use; outer != function; outer = m.parents[outer] {
		switch outer.(type) {
		case *ast.ForStmt, *ast.RangeStmt:
			if contains(outer, write.Pos()) && !contains(outer, variable.Pos()) {
				return false
			}
		}
	}
	return true
}

func contains(node ast.Node, pos token.Pos) bool { return node.Pos() <= pos && pos < node.End() }

package flow

import (
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/kubesynth/kubesynth/internal/base/graph"
	"github.com/kubesynth/kubesynth/internal/cli/migrate/gotype"
)

// TypeOf never returns nil, so that code with errors needs no special case.
func (f *Index) TypeOf(expr ast.Expr) types.Type {
	if typ := f.Info.TypeOf(expr); typ != nil {
		return typ
	}
	return types.Typ[types.Invalid]
}

// VariableOf returns the variable or field that an expression names, or a call's only result.
func (f *Index) VariableOf(expr ast.Expr) *types.Var {
	switch expr := expr.(type) {
	case *ast.Ident:
		variable, _ := f.Info.ObjectOf(expr).(*types.Var)
		return variable
	case *ast.SelectorExpr:
		return f.VariableOf(expr.Sel)
	case *ast.CallExpr:
		if signature := f.signatureOf(expr); signature != nil && signature.Results().Len() == 1 {
			return signature.Results().At(0)
		}
	}
	return nil
}

func (f *Index) signatureOf(call *ast.CallExpr) *types.Signature {
	if !f.Info.Types[call.Fun].IsValue() {
		return nil
	}
	signature, _ := f.TypeOf(call.Fun).Underlying().(*types.Signature)
	return signature
}

// signatureOfFunction returns an empty signature for anything but a function with a body.
func (f *Index) signatureOfFunction(function ast.Node) *types.Signature {
	var typ types.Type
	switch function := function.(type) {
	case *ast.FuncDecl:
		typ = f.TypeOf(function.Name)
	case *ast.FuncLit:
		typ = f.TypeOf(function)
	}
	if signature, ok := typ.(*types.Signature); ok {
		return signature
	}
	return types.NewSignatureType(nil, nil, nil, nil, nil, false)
}

// CalleeOf returns the function or method that an expression calls, or nil.
func (f *Index) CalleeOf(expr ast.Expr) types.Object {
	if call, ok := ast.Unparen(expr).(*ast.CallExpr); ok {
		return typeutil.Callee(f.Info, call)
	}
	return nil
}

// IsBuiltin is true of a call of that built-in function, with arguments.
func (f *Index) IsBuiltin(node ast.Node, name string) bool {
	call, ok := node.(*ast.CallExpr)
	return ok && len(call.Args) > 0 && f.CalleeOf(call) == types.Universe.Lookup(name)
}

// MethodCall returns the receiver and the name of the method that an expression calls.
func (f *Index) MethodCall(expr ast.Expr) (receiver ast.Expr, name string) {
	if call, ok := ast.Unparen(expr).(*ast.CallExpr); ok {
		if selector, ok := call.Fun.(*ast.SelectorExpr); ok && f.Info.Selections[selector] != nil {
			return selector.X, selector.Sel.Name
		}
	}
	return nil, ""
}

// EnclosingFunction returns the nearest function declaration or literal around a node, or nil.
func (f *Index) EnclosingFunction(node ast.Node) ast.Node {
	for ; node != nil; node = f.Parents[node] {
		switch node.(type) {
		case *ast.FuncDecl, *ast.FuncLit:
			return node
		}
	}
	return nil
}

// ComesFrom reports whether a value, or a part of it, can come from an expression that matches.
func (f *Index) ComesFrom(expr ast.Expr, matches func(ast.Expr) bool) bool {
	return graph.Reaches([]ast.Expr{expr}, f.origins, matches)
}

func (f *Index) origins(expr ast.Expr) []ast.Expr {
	switch expr := expr.(type) {
	case *ast.ParenExpr:
		return []ast.Expr{expr.X}
	case *ast.UnaryExpr:
		return []ast.Expr{expr.X}
	case *ast.StarExpr:
		return []ast.Expr{expr.X}
	case *ast.IndexExpr:
		return []ast.Expr{expr.X}
	case *ast.TypeAssertExpr:
		return []ast.Expr{expr.X}
	case *ast.KeyValueExpr:
		return []ast.Expr{expr.Value}
	case *ast.CompositeLit:
		if _, isStruct := gotype.Pointee(f.TypeOf(expr)).Underlying().(*types.Struct); isStruct {
			return nil
		}
		return expr.Elts
	case *ast.CallExpr:
		if f.IsBuiltin(expr, "append") {
			return expr.Args
		}
		if receiver, _ := f.MethodCall(expr); receiver != nil && gotype.IsHandle(gotype.Pointee(f.TypeOf(expr))) && gotype.IsOurs(f.CalleeOf(expr)) {
			return []ast.Expr{receiver}
		}
	}
	return f.Sources[f.VariableOf(expr)]
}

// IsInputCall is true of a call such as WaitForRolloutInput.
func (f *Index) IsInputCall(expr ast.Expr) bool {
	_, name := f.MethodCall(expr)
	return strings.HasSuffix(name, "Input") && gotype.IsOurs(f.CalleeOf(expr))
}

// IsNilComparison is true if either side is nil.
func (f *Index) IsNilComparison(comparison *ast.BinaryExpr) bool {
	return f.Info.Types[comparison.X].IsNil() || f.Info.Types[comparison.Y].IsNil()
}

// IsAssigned is true of an expression on the left of an assignment.
func (f *Index) IsAssigned(expr ast.Expr) bool {
	assignment, ok := f.Parents[expr].(*ast.AssignStmt)
	return ok && expr.End() <= assignment.TokPos
}

// Contains reports whether a position lies inside a node.
func Contains(node ast.Node, pos token.Pos) bool { return node.Pos() <= pos && pos < node.End() }

// IsRefused reports whether a value does not fit a place whose type one of our fields could have.
func (f *Index) IsRefused(value ast.Expr, want types.Type) bool {
	have := f.TypeOf(value)
	if !gotype.IsValid(have) || !gotype.IsValid(want) || types.AssignableTo(have, want) {
		return false
	}
	inner := gotype.Innermost(want)
	return (gotype.IsPointer(want) || gotype.IsBlockList(want)) &&
		(gotype.GeneratedStruct(inner) != nil || gotype.IsAny(inner) || gotype.IsBasic(inner, types.IsBoolean|types.IsString|types.IsFloat))
}

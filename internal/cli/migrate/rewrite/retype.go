package rewrite

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/kubesynth/kubesynth/internal/base/graph"
	"github.com/kubesynth/kubesynth/internal/cli/migrate/flow"
	"github.com/kubesynth/kubesynth/internal/cli/migrate/gotype"
)

// isLoose is true of the types in which programs kept blocks only because the official field took anything.
func isLoose(typ types.Type) bool {
	held := gotype.Pointee(typ)
	switch {
	case gotype.IsPointer(typ) && gotype.IsBlockList(held):
		return true
	case gotype.IsSlice(held):
		return gotype.IsAny(gotype.ElementOf(held)) || gotype.IsMap(gotype.Pointee(gotype.ElementOf(held)))
	default:
		return gotype.IsMap(held) || gotype.IsAny(typ) || types.IsInterface(typ) && gotype.IsResolvable(typ)
	}
}

// retype changes the declaration of a variable, a field, a parameter or a result to the wanted
// type, if its value goes nowhere but to places of that type. The next round converts what is put in.
func (m *mender) retype(expr ast.Expr, want types.Type) bool {
	before := *m.change
	done := m.retypeVariable(m.VariableOf(expr), want)
	if !done {
		*m.change = before
	}
	return done
}

func (m *mender) retypeVariable(variable *types.Var, want types.Type) bool {
	if variable == nil || !isLoose(variable.Type()) || gotype.IsBoolPointer(want) && !gotype.IsAny(variable.Type()) {
		return false
	}
	if slices.Contains(m.change.retyped, variable) {
		return true
	}
	m.change.retyped = append(m.change.retyped, variable)
	switch declared := m.Declarations[variable]; {
	case declared.Type != nil && !m.implementsInterface(declared.Type):
		m.respell(declared.Type, want)
	case declared.Value == nil || gotype.IsBoolPointer(want) || m.convert(declared.Value, want) != nil:
		return false
	}
	for _, mention := range m.Mentions[variable] {
		if !m.allowsRetyping(mention, variable, want) {
			return false
		}
	}
	return true
}

// respell keeps the program's own name for the block where it can.
func (m *mender) respell(typ ast.Expr, want types.Type) {
	if pointer, ok := typ.(*ast.StarExpr); ok && types.Identical(m.TypeOf(pointer.X), want) {
		m.replace(pointer.Pos(), pointer.X.Pos(), "")
	} else {
		m.replace(typ.Pos(), typ.End(), m.spell(typ, want))
	}
}

// implementsInterface reports whether a type is part of a method's signature that an interface may fix.
func (m *mender) implementsInterface(typ ast.Expr) bool {
	method, ok := m.EnclosingFunction(typ).(*ast.FuncDecl)
	return ok && method.Recv != nil && flow.Contains(method.Type, typ.Pos()) && m.InterfaceMethods[method.Name.Name]
}

func (m *mender) allowsRetyping(mention ast.Expr, variable *types.Var, want types.Type) bool {
	switch parent := m.Parents[mention].(type) {
	case *ast.ParenExpr:
		return m.allowsRetyping(parent, variable, want)
	case *ast.UnaryExpr:
		return parent.Op == token.AND && m.FlowOf[parent] != nil && types.Identical(m.FlowOf[parent].Want, want)
	case *ast.BinaryExpr:
		// An interface or a pointer that holds a nil list is not nil itself, but the list will be.
		return m.IsNilComparison(parent) && (gotype.IsSlice(variable.Type()) || m.isNilOnlyWhenUnset(variable))
	case *ast.AssignStmt:
		if m.IsAssigned(mention) {
			return len(parent.Lhs) == len(parent.Rhs)
		}
	case *ast.CallExpr:
		if m.IsBuiltin(parent, "len") {
			return gotype.IsBlockList(want)
		}
		if m.IsBuiltin(parent, "append") && parent.Args[0] == mention {
			return m.allowsRetyping(parent, variable, want)
		}
		if m.IsBuiltin(parent, "append") && parent.Ellipsis.IsValid() {
			first := parent.Args[0]
			return types.Identical(m.TypeOf(first), want) || m.retypeVariable(m.VariableOf(first), want)
		}
	}
	f := m.FlowOf[mention]
	return f != nil && (types.Identical(f.Want, want) || m.retypeVariable(f.Into, want))
}

func (m *mender) isNilOnlyWhenUnset(variable *types.Var) bool {
	for source := range graph.Reachable(m.Sources[variable], func(expr ast.Expr) []ast.Expr {
		if types.Identical(m.TypeOf(expr), variable.Type()) {
			return m.Sources[m.VariableOf(expr)]
		}
		return nil
	}) {
		typ := m.TypeOf(source)
		passedOn := types.Identical(typ, variable.Type()) && m.VariableOf(source) != nil
		if (gotype.IsPointer(typ) || gotype.IsSlice(typ)) && !passedOn && literalOf(source) == nil && !gotype.IsFrom(m.CalleeOf(source), gotype.JSIIPath) {
			return false
		}
	}
	return true
}

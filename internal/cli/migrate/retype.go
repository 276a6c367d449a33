package migrate

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// isLoose is true of the types in which programs kept blocks only because the official field took anything.
func isLoose(typ types.Type) bool {
	held := pointee(typ)
	switch {
	case isPointer(typ) && isBlockList(held):
		return true
	case isSlice(held):
		return isAny(elementOf(held)) || isMap(pointee(elementOf(held)))
	default:
		return isMap(held) || isAny(typ) || types.IsInterface(typ) && isResolvable(typ)
	}
}

// retype changes the declaration of a variable, a field, a parameter or a result to the wanted
// type, if its value goes nowhere but to places of that type. The next round converts what is put in.
func (m *mender) retype(expr ast.Expr, want types.Type) bool {
	return m.try(func() bool { return m.retypeVariable(m.variableOf(expr), want) })
}

func (m *mender) retypeVariable(variable *types.Var, want types.Type) bool {
	if variable == nil || !isLoose(variable.Type()) || isBoolPointer(want) && !isAny(variable.Type()) {
		return false
	}
	if slices.Contains(m.change.retyped, variable) {
		return true
	}
	m.change.retyped = append(m.change.retyped, variable)
	switch declared := m.declarations[variable]; {
	case declared.typ != nil && !m.implementsInterface(declared.typ):
		m.respell(declared.typ, want)
	case declared.value == nil || isBoolPointer(want) || m.convert(declared.value, want) != nil:
		return false
	}
	for _, mention := range m.mentions[variable] {
		if !m.allowsRetyping(mention, variable, want) {
			return false
		}
	}
	return true
}

// respell keeps the program's own name for the block where it can.
func (m *mender) respell(typ ast.Expr, want types.Type) {
	if pointer, ok := typ.(*ast.StarExpr); ok && types.Identical(m.typeOf(pointer.X), want) {
		m.replace(pointer.Pos(), pointer.X.Pos(), "")
	} else {
		m.replace(typ.Pos(), typ.End(), m.spell(typ, want))
	}
}

// implementsInterface reports whether a type is part of a method's signature that an interface may fix.
func (m *mender) implementsInterface(typ ast.Expr) bool {
	method, ok := m.enclosingFunction(typ).(*ast.FuncDecl)
	return ok && method.Recv != nil && contains(method.Type, typ.Pos()) && m.interfaceMethods[method.Name.Name]
}

func (m *mender) allowsRetyping(mention ast.Expr, variable *types.Var, want types.Type) bool {
	switch parent := m.parents[mention].(type) {
	case *ast.ParenExpr:
		return m.allowsRetyping(parent, variable, want)
	case *ast.UnaryExpr:
		return parent.Op == token.AND && m.flowOf[parent] != nil && types.Identical(m.flowOf[parent].want, want)
	case *ast.BinaryExpr:
		// An interface or a pointer that holds a nil list is not nil itself, but the list will be.
		return m.isNilComparison(parent) && (isSlice(variable.Type()) || m.isNilOnlyWhenUnset(variable))
	case *ast.AssignStmt:
		if m.isAssigned(mention) {
			return len(parent.Lhs) == len(parent.Rhs)
		}
	case *ast.CallExpr:
		if m.isBuiltin(parent, "len") {
			return isBlockList(want)
		}
		if m.isBuiltin(parent, "append") && parent.Args[0] == mention {
			return m.allowsRetyping(parent, variable, want)
		}
		if m.isBuiltin(parent, "append") && parent.Ellipsis.IsValid() {
			first := parent.Args[0]
			return types.Identical(m.typeOf(first), want) || m.retypeVariable(m.variableOf(first), want)
		}
	}
	f := m.flowOf[mention]
	return f != nil && (types.Identical(f.want, want) || m.retypeVariable(f.into, want))
}

func (f *flows) isNilComparison(comparison *ast.BinaryExpr) bool {
	return f.info.Types[comparison.X].IsNil() || f.info.Types[comparison.Y].IsNil()
}

func (m *mender) isNilOnlyWhenUnset(variable *types.Var) bool {
	for source := range reachable(m.sources[variable], func(expr ast.Expr) []ast.Expr {
		if types.Identical(m.typeOf(expr), variable.Type()) {
			return m.sources[m.variableOf(expr)]
		}
		return nil
	}) {
		typ := m.typeOf(source)
		passedOn := types.Identical(typ, variable.Type()) && m.variableOf(source) != nil
		if (isPointer(typ) || isSlice(typ)) && !passedOn && literalOf(source) == nil && !isFrom(m.calleeOf(source), jsiiPath) {
			return false
		}
	}
	return true
}

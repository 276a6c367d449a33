package migrate

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
)

// pointHandles makes a pointer of each mention of a type that was an interface and is now a struct.
// A pointer to the interface becomes a pointer to that pointer, which keeps what writes through it mean.
func (r *round) pointHandles() []*change {
	c := &change{}
	for _, file := range r.files() {
		for node := range ast.Preorder(file.syntax) {
			name, ok := node.(*ast.Ident)
			if !ok {
				continue
			}
			if object, ok := r.info.Uses[name].(*types.TypeName); ok && isHandle(object.Type()) && file.migrated[object.Pkg().Path()] {
				r.pointHandle(c, file, name)
			}
		}
	}
	return []*change{c}
}

func (r *round) pointHandle(c *change, file *source, name *ast.Ident) {
	var typ ast.Expr = name
	if qualified, ok := r.parents[name].(*ast.SelectorExpr); ok && qualified.Sel == name {
		typ = qualified
	}
	before, after := "*", ""
	switch parent := r.parents[typ].(type) {
	case *ast.SelectorExpr:
		before, after = "(*", ")"
	case *ast.CallExpr:
		if parent.Fun == typ {
			before, after = "(*", ")"
		}
	case *ast.TypeSpec:
		if !parent.Assign.IsValid() {
			r.problems = append(r.problems, file.remark(typ.Pos(), fmt.Sprintf("%s is a struct now, so %s would have none of its methods", name.Name, parent.Name.Name),
				fmt.Sprintf("Make it an alias: type %s = %s.", parent.Name.Name, file.textOf(typ))))
		}
	case *ast.Field:
		if _, inInterface := r.parents[r.parents[parent]].(*ast.InterfaceType); inInterface {
			r.problems = append(r.problems, file.remark(typ.Pos(), fmt.Sprintf("%s is a struct now, which an interface cannot embed", name.Name),
				"Embed cdktf.TerraformResource, and list the other methods that are used."))
		}
	}
	c.wrap(file, typ, before, after)
}

// unwrap passes the embedded construct where the struct around it used to satisfy the interface.
func (m *mender) unwrap(expr ast.Expr, want types.Type) *refusal {
	have, handle := m.typeOf(expr), types.Unalias(pointee(want)).(*types.Named).Obj()
	embedded := embeddedHandle(have, want)
	if embedded == nil {
		return m.mismatch(expr, want)
	}
	if wrapper, ok := types.Unalias(pointee(have)).(*types.Named); ok {
		for method := range wrapper.Methods() {
			if types.NewMethodSet(want).Lookup(nil, method.Name()) != nil {
				return refuse(expr, fmt.Sprintf("%s overrides %s, which a *%s would not call", wrapper.Obj().Name(), method.Name(), handle.Name()),
					"Take the wrapper's own type here, or an interface with the methods that are used.")
			}
		}
	}
	if address, ok := expr.(*ast.UnaryExpr); ok && address.Op == token.AND {
		m.surround(expr, "(", ")."+embedded.Name())
	} else {
		m.postfix(expr, "."+embedded.Name())
	}
	return nil
}

// embeddedHandle returns the field by which a struct embeds a pointer to a handle, or nil.
func embeddedHandle(wrapper, handlePointer types.Type) *types.Var {
	handle, ok := types.Unalias(pointee(handlePointer)).(*types.Named)
	if !ok || !isHandle(handle) {
		return nil
	}
	object, _, _ := types.LookupFieldOrMethod(wrapper, true, nil, handle.Obj().Name())
	if field, ok := object.(*types.Var); ok && field.Embedded() && types.Identical(field.Type(), handlePointer) {
		return field
	}
	return nil
}

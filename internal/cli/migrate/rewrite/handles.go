package rewrite

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"

	"github.com/kubesynth/kubesynth/internal/cli/migrate/gotype"
	"github.com/kubesynth/kubesynth/internal/cli/migrate/load"
)

// pointHandles makes a pointer of each mention of a type that was an interface and is now a struct.
// A pointer to the interface becomes a pointer to that pointer, which keeps what writes through it mean.
func pointHandles(r *load.Round, migrated map[fileImport]bool) []*change {
	c := &change{}
	for _, file := range r.Files() {
		for node := range ast.Preorder(file.Syntax) {
			name, _ := node.(*ast.Ident)
			if object, ok := r.Info.Uses[name].(*types.TypeName); ok && gotype.IsHandle(object.Type()) && migrated[fileImport{file, object.Pkg().Path()}] {
				pointHandle(r, c, file, name)
			}
		}
	}
	return []*change{c}
}

func pointHandle(r *load.Round, c *change, file *load.Source, name *ast.Ident) {
	var typ ast.Expr = name
	if qualified, ok := r.Parents[name].(*ast.SelectorExpr); ok && qualified.Sel == name {
		typ = qualified
	}
	before, after := "*", ""
	switch parent := r.Parents[typ].(type) {
	case *ast.SelectorExpr:
		before, after = "(*", ")"
	case *ast.CallExpr:
		if parent.Fun == typ {
			before, after = "(*", ")"
		}
	case *ast.TypeSpec:
		if !parent.Assign.IsValid() {
			r.Problem(typ.Pos(), fmt.Sprintf("%s is a struct now, so %s would have none of its methods", name.Name, parent.Name.Name),
				fmt.Sprintf("Make it an alias: type %s = %s.", parent.Name.Name, file.TextOf(typ)))
		}
	case *ast.Field:
		if _, inInterface := r.Parents[r.Parents[parent]].(*ast.InterfaceType); inInterface {
			r.Problem(typ.Pos(), fmt.Sprintf("%s is a struct now, which an interface cannot embed", name.Name),
				"Embed cdktf.TerraformResource, and list the other methods that are used.")
		}
	}
	c.wrap(file, typ, before, after)
}

// unwrap passes the embedded construct where the struct around it used to satisfy the interface.
func (m *mender) unwrap(expr ast.Expr, want types.Type) *refusal {
	have, handle := m.TypeOf(expr), types.Unalias(gotype.Pointee(want)).(*types.Named).Obj()
	embedded := gotype.EmbeddedHandle(have, want)
	if embedded == nil {
		return m.mismatch(expr, want)
	}
	if wrapper, ok := types.Unalias(gotype.Pointee(have)).(*types.Named); ok {
		for method := range wrapper.Methods() {
			if types.NewMethodSet(want).Lookup(nil, method.Name()) != nil {
				return m.refuse(expr, fmt.Sprintf("%s overrides %s, which a *%s would not call", wrapper.Obj().Name(), method.Name(), handle.Name()),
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

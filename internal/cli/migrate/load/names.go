package load

import (
	"go/ast"
	"go/token"
	"strconv"
)

// FreeName returns a name like the wanted one that hides nothing and that nothing hides in the file.
func (s *Source) FreeName(wanted string) string {
	taken := s.Names()
	name := wanted
	for i := 2; taken[name] || token.IsKeyword(name); i++ {
		name = wanted + strconv.Itoa(i)
	}
	return name
}

// Names returns every unqualified name in the file, and those that its package declares.
func (s *Source) Names() map[string]bool {
	if s.taken != nil {
		return s.taken
	}
	s.taken = map[string]bool{}
	for _, sibling := range s.Package.Files {
		for name := range sibling.Syntax.Scope.Objects {
			s.taken[name] = true
		}
	}
	var visit func(ast.Node) bool
	visit = func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.SelectorExpr:
			ast.Inspect(node.X, visit)
			return false
		case *ast.Ident:
			s.taken[node.Name] = true
		}
		return true
	}
	for _, decl := range s.Syntax.Decls {
		ast.Inspect(decl, visit)
	}
	return s.taken
}

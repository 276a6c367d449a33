package migrate

import (
	"go/ast"
	"go/token"
	"go/types"
	"strconv"
)

// freeName returns a name like the wanted one that hides nothing and that nothing hides in the file.
func (s *source) freeName(wanted string) string {
	taken := s.names()
	name := wanted
	for i := 2; taken[name] || token.IsKeyword(name); i++ {
		name = wanted + strconv.Itoa(i)
	}
	return name
}

// names returns every unqualified name in the file, and those that its package declares.
func (s *source) names() map[string]bool {
	if s.taken != nil {
		return s.taken
	}
	s.taken = map[string]bool{}
	for _, sibling := range s.pkg.files {
		for name := range sibling.syntax.Scope.Objects {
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
	for _, decl := range s.syntax.Decls {
		ast.Inspect(decl, visit)
	}
	return s.taken
}

// qualifier returns the prefix, dot included, that names a package at a place, and imports it if needed.
func (r *round) qualifier(c *change, file *source, at token.Pos, importPath, packageName string) string {
	if importPath == file.pkg.path {
		return ""
	}
	for _, spec := range file.syntax.Imports {
		switch name := localName(spec, packageName); {
		case importedPath(spec) != importPath || name == "_":
		case name == ".":
			return ""
		case !r.hidden(file, name, at):
			return name + "."
		}
	}
	name := file.freeName(packageName)
	c.imports = append(c.imports, newImport{file, name, importPath})
	return name + "."
}

func (r *round) hidden(file *source, name string, at token.Pos) bool {
	scope := r.info.Scopes[file.syntax]
	if scope == nil || scope.Innermost(at) == nil {
		return false
	}
	_, object := scope.Innermost(at).LookupParent(name, at)
	_, isImport := object.(*types.PkgName)
	return object != nil && !isImport
}

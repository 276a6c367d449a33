package rewrite

import (
	"go/token"
	"go/types"

	"github.com/kubesynth/kubesynth/internal/cli/migrate/load"
)

// qualifier returns the prefix, dot included, that names a package at a place, and imports it if needed.
func (m *mender) qualifier(c *change, file *load.Source, at token.Pos, importPath, packageName string) string {
	if importPath == file.Package.Path {
		return ""
	}
	for _, spec := range file.Syntax.Imports {
		switch name := localName(spec, packageName); {
		case load.ImportedPath(spec) != importPath || name == "_":
		case name == ".":
			return ""
		case !m.hidden(file, name, at):
			return name + "."
		}
	}
	name := file.FreeName(packageName)
	c.imports = append(c.imports, newImport{file, name, importPath})
	return name + "."
}

func (m *mender) hidden(file *load.Source, name string, at token.Pos) bool {
	scope := m.Info.Scopes[file.Syntax]
	if scope == nil || scope.Innermost(at) == nil {
		return false
	}
	_, object := scope.Innermost(at).LookupParent(name, at)
	_, isImport := object.(*types.PkgName)
	return object != nil && !isImport
}

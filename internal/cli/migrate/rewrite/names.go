package rewrite

import (
	"go/ast"
	"go/token"
	"go/types"
	"strconv"
	"strings"

	"github.com/kubesynth/kubesynth/internal/cli/migrate/load"
)

func (m *mender) name(at ast.Node, path, name string) string {
	return m.qualifier(m.change, m.FileOf(at.Pos()), at.Pos(), path, defaultName(path)) + name
}

// spell writes a type as the file can name it at a place.
func (m *mender) spell(at ast.Node, typ types.Type) string {
	return m.spellIn(m.change, m.FileOf(at.Pos()), at.Pos(), typ)
}

func (m *mender) spellIn(c *change, file *load.Source, at token.Pos, typ types.Type) string {
	return types.TypeString(typ, func(pkg *types.Package) string {
		return strings.TrimSuffix(m.qualifier(c, file, at, pkg.Path(), pkg.Name()), ".")
	})
}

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
	name := freeName(packageName, file)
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

// freeName returns a name like the wanted one that hides nothing and that nothing hides in the file.
func freeName(wanted string, file *load.Source) string {
	return numbered(wanted, func(name string) bool { return file.Names()[name] || token.IsKeyword(name) })
}

func numbered(wanted string, taken func(name string) bool) string {
	name := wanted
	for i := 2; taken(name); i++ {
		name = wanted + strconv.Itoa(i)
	}
	return name
}

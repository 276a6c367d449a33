package rewrite

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/token"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/kubesynth/kubesynth/internal/cli/migrate/gotype"
	"github.com/kubesynth/kubesynth/internal/cli/migrate/load"
)

const guide = "docs/migration.md in kubesynth"

// fileImport is an import path in one file.
type fileImport struct {
	file *load.Source
	path string
}

// rewriteImports points each official import at our package of the same name, and returns those as migrated.
func rewriteImports(p *load.Program, available map[string]string) (changes []*change, migrated map[fileImport]bool) {
	migrated = map[fileImport]bool{}
	noted := map[string]bool{}
	for _, file := range p.Files() {
		c := &change{}
		use := func(name string, at token.Pos) {
			migrated[fileImport{file, available[name]}] = true
			if isDeprecated(name, available) && !noted[name] {
				noted[name] = true
				p.Notes = append(p.Notes, p.RemarkAt(at, fmt.Sprintf("provider 3 deprecates the type of package %s in favour of %[1]sv1", name),
					"Its type and address are unchanged. To move it without destroying anything, see "+guide+"."))
			}
		}
		for _, spec := range file.Syntax.Imports {
			switch name, official := p.OfficialPackage(load.ImportedPath(spec)); {
			case !official:
			case name == "":
				splitImport(p, c, file, spec, available, use)
			case available[name] == "":
				refuseMissing(p, spec.Pos(), name)
			default:
				c.replace(file, spec.Path.Pos(), spec.Path.End(), strconv.Quote(available[name]))
				use(name, spec.Pos())
			}
		}
		changes = append(changes, c)
	}
	return changes, migrated
}

// isDeprecated relies on the provider deprecating exactly the types that have a _v1 twin.
func isDeprecated(name string, available map[string]string) bool { return available[name+"v1"] != "" }

func refuseMissing(p *load.Program, at token.Pos, name string) {
	p.StillOfficial = true
	message, fix := fmt.Sprintf("kubesynth has nothing that matches %s", name), "Use a resource of provider 3 in its place, or kubernetes_manifest."
	if strings.Contains(strings.ToLower(name), "podsecuritypolicy") {
		message = "provider 3 removes pod security policies, which Kubernetes has not served since 1.25"
		fix = "Delete the resource and deploy that with the official bindings first. Pod Security labels on the namespace replace it."
	}
	p.Problem(at, message, fix)
}

// splitImport moves each name of the early versions' single package to the package that has it now.
func splitImport(p *load.Program, c *change, file *load.Source, spec *ast.ImportSpec, available map[string]string, use func(string, token.Pos)) {
	local := "kubernetes"
	if spec.Name != nil {
		local = spec.Name.Name
	}
	if local == "." {
		p.StillOfficial = true
		p.Problem(spec.Pos(), "a dot import of the single package cannot be split", "Import it under a name.")
		return
	}
	var needed []newImport
	complete := true
	for _, selector := range selectorsOn(file, local) {
		name := packageHolding(selector.Sel.Name, available)
		if name == "" {
			complete = false
			refuseMissing(p, selector.Pos(), selector.Sel.Name)
			continue
		}
		qualifier := freeName(name, file)
		if imported := (newImport{file, qualifier, available[name]}); !slices.Contains(needed, imported) {
			needed = append(needed, imported)
		}
		c.replace(file, selector.X.Pos(), selector.X.End(), qualifier)
		use(name, selector.Pos())
	}
	switch {
	case !complete:
	case len(needed) == 0:
		c.replace(file, spec.Path.Pos(), spec.Path.End(), strconv.Quote(available["provider"]))
	default:
		c.replace(file, spec.Pos(), spec.End(), importSpec(needed[0].name, needed[0].path))
		needed = needed[1:]
	}
	c.imports = append(c.imports, needed...)
}

func importSpec(name, importPath string) string {
	if name == defaultName(importPath) {
		return strconv.Quote(importPath)
	}
	return name + " " + strconv.Quote(importPath)
}

// packageHolding relies on every name starting with that of its resource, so the longest match wins.
func packageHolding(symbol string, available map[string]string) string {
	name := strings.ToLower(strings.TrimPrefix(symbol, "New"))
	if strings.HasPrefix(name, "kubernetesprovider") {
		return "provider"
	}
	if strings.HasPrefix(name, "podsecuritypolicy") {
		return ""
	}
	for name != "" && available[name] == "" {
		name = name[:len(name)-1]
	}
	return name
}

// selectorsOn returns the uses of an import. It needs no types, which code with errors may lack.
func selectorsOn(s *load.Source, name string) []*ast.SelectorExpr {
	var found []*ast.SelectorExpr
	for node := range ast.Preorder(s.Syntax) {
		if selector, ok := node.(*ast.SelectorExpr); ok {
			if qualifier, ok := selector.X.(*ast.Ident); ok && qualifier.Name == name && qualifier.Obj == nil {
				found = append(found, selector)
			}
		}
	}
	return found
}

// dropUnusedImports removes the imports whose last use a rewrite took away.
func dropUnusedImports(r *load.Round) []*change {
	var changes []*change
	for _, file := range r.Files() {
		for _, spec := range file.Syntax.Imports {
			imported := r.Dependencies[load.ImportedPath(spec)]
			if imported == nil || !file.IsEdited() {
				continue
			}
			if name := localName(spec, imported.Name()); name != "_" && name != "." && len(selectorsOn(file, name)) == 0 {
				changes = append(changes, &change{edits: []fileEdit{{file, dropImport(file, spec)}}})
			}
		}
	}
	return changes
}

func dropImport(s *load.Source, spec *ast.ImportSpec) load.Edit {
	var node ast.Node = spec
	for _, decl := range s.Syntax.Decls {
		if general, ok := decl.(*ast.GenDecl); ok && len(general.Specs) == 1 && general.Specs[0] == spec {
			node = general
		}
	}
	start, end := s.Offset(node.Pos()), s.Offset(node.End())
	if before := bytes.TrimRight(s.Text[:start], " \t"); bytes.HasSuffix(before, []byte("\n")) && bytes.HasPrefix(s.Text[end:], []byte("\n")) {
		start = len(before) - 1
	}
	return load.Edit{Start: start, End: end}
}

func localName(spec *ast.ImportSpec, packageName string) string {
	if spec.Name != nil {
		return spec.Name.Name
	}
	return packageName
}

func defaultName(importPath string) string {
	if importPath == gotype.JSIIPath {
		return "jsii"
	}
	return path.Base(importPath)
}

package migrate

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/token"
	"path"
	"slices"
	"strconv"
	"strings"
)

const guide = "docs/migration.md in kubesynth"

// rewriteImports points each official import at our package of the same name.
func (p *program) rewriteImports(available map[string]string) []*change {
	var changes []*change
	noted := map[string]bool{}
	for _, file := range p.files() {
		c := &change{}
		use := func(name string, at token.Pos) {
			file.migrated[available[name]] = true
			if isDeprecated(name, available) && !noted[name] {
				noted[name] = true
				p.notes = append(p.notes, file.remark(at, fmt.Sprintf("provider 3 deprecates the type of package %s in favour of %[1]sv1", name),
					"Its type and address are unchanged. To move it without destroying anything, see "+guide+"."))
			}
		}
		for _, spec := range file.syntax.Imports {
			switch name, official := p.bindings.packageOf(importedPath(spec)); {
			case !official:
			case name == "":
				p.splitImport(c, file, spec, available, use)
			case available[name] == "":
				p.refuseMissing(file, spec.Pos(), name)
			default:
				c.replace(file, spec.Path.Pos(), spec.Path.End(), strconv.Quote(available[name]))
				use(name, spec.Pos())
			}
		}
		changes = append(changes, c)
	}
	return changes
}

// isDeprecated relies on the provider deprecating exactly the types that have a _v1 twin.
func isDeprecated(name string, available map[string]string) bool { return available[name+"v1"] != "" }

func (p *program) refuseMissing(file *source, at token.Pos, name string) {
	p.stillOfficial = true
	message, fix := fmt.Sprintf("kubesynth has nothing that matches %s", name), "Use a resource of provider 3 in its place, or kubernetes_manifest."
	if strings.Contains(strings.ToLower(name), "podsecuritypolicy") {
		message = "provider 3 removes pod security policies, which Kubernetes has not served since 1.25"
		fix = "Delete the resource and deploy that with the official bindings first. Pod Security labels on the namespace replace it."
	}
	p.problems = append(p.problems, file.remark(at, message, fix))
}

// splitImport moves each name of the early versions' single package to the package that has it now.
func (p *program) splitImport(c *change, file *source, spec *ast.ImportSpec, available map[string]string, use func(string, token.Pos)) {
	local := "kubernetes"
	if spec.Name != nil {
		local = spec.Name.Name
	}
	if local == "." {
		p.stillOfficial = true
		p.problems = append(p.problems, file.remark(spec.Pos(), "a dot import of the single package cannot be split", "Import it under a name."))
		return
	}
	var needed []newImport
	complete := true
	for _, selector := range file.selectorsOn(local) {
		name := packageHolding(selector.Sel.Name, available)
		if name == "" {
			complete = false
			p.refuseMissing(file, selector.Pos(), selector.Sel.Name)
			continue
		}
		qualifier := file.freeName(name)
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
func (s *source) selectorsOn(name string) []*ast.SelectorExpr {
	var found []*ast.SelectorExpr
	for node := range ast.Preorder(s.syntax) {
		if selector, ok := node.(*ast.SelectorExpr); ok {
			if qualifier, ok := selector.X.(*ast.Ident); ok && qualifier.Name == name && qualifier.Obj == nil {
				found = append(found, selector)
			}
		}
	}
	return found
}

// dropUnusedImports removes the imports whose last use a rewrite took away.
func (r *round) dropUnusedImports() []*change {
	var changes []*change
	for _, file := range r.files() {
		for _, spec := range file.syntax.Imports {
			imported := r.dependencies[importedPath(spec)]
			if imported == nil || len(file.history) == 0 {
				continue
			}
			if name := localName(spec, imported.Name()); name != "_" && name != "." && len(file.selectorsOn(name)) == 0 {
				changes = append(changes, &change{edits: []fileEdit{{file, file.dropImport(spec)}}})
			}
		}
	}
	return changes
}

func (s *source) dropImport(spec *ast.ImportSpec) edit {
	var node ast.Node = spec
	for _, decl := range s.syntax.Decls {
		if general, ok := decl.(*ast.GenDecl); ok && len(general.Specs) == 1 && general.Specs[0] == spec {
			node = general
		}
	}
	start, end := s.offset(node.Pos()), s.offset(node.End())
	if before := bytes.TrimRight(s.text[:start], " \t"); bytes.HasSuffix(before, []byte("\n")) && bytes.HasPrefix(s.text[end:], []byte("\n")) {
		start = len(before) - 1
	}
	return edit{start: start, end: end}
}

func localName(spec *ast.ImportSpec, packageName string) string {
	if spec.Name != nil {
		return spec.Name.Name
	}
	return packageName
}

func defaultName(importPath string) string {
	if importPath == jsiiPath {
		return "jsii"
	}
	return path.Base(importPath)
}

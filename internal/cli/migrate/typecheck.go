package migrate

import (
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/packages"
)

// externalImports returns the packages that the program imports and that are not under rewrite.
func (p *program) externalImports() []string {
	var paths []string
	for _, file := range p.files() {
		for _, spec := range file.syntax.Imports {
			if path := importedPath(spec); path != "C" && p.unit(path) == nil && !p.bindings.isOfficial(path) {
				paths = append(paths, path)
			}
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// loadDependencies compiles all that the program imports or a rewrite may add, and reads its types.
func (p *program) loadDependencies(ctx context.Context) error {
	loaded, err := packages.Load(&packages.Config{
		Context: ctx, Dir: p.module.root, Env: p.module.env, BuildFlags: p.module.goFlags(), Fset: p.fset,
		// A rewrite may import a shared package that the program did not, such as podspec.
		Mode: packages.NeedName | packages.NeedTypes | packages.NeedImports | packages.NeedDeps,
	}, append(p.externalImports(), tfPath, jsiiPath)...)
	if err != nil {
		return fmt.Errorf("loading the program's dependencies: %w", err)
	}
	p.dependencies = map[string]*types.Package{}
	for pkg := range packages.Postorder(loaded) {
		if len(pkg.Errors) > 0 {
			return fmt.Errorf("the program needs %s, which does not load: %s", pkg.PkgPath, pkg.Errors[0].Msg)
		}
		p.dependencies[pkg.PkgPath] = pkg.Types
	}
	return nil
}

// round is one type check of the program, with the indexes that rewrites and checks share.
type round struct {
	*program
	*flows
	typeErrors []types.Error
	checked    map[*unit]*types.Package
	depth      int // of imports under check
	refusals   []remark
}

func (p *program) check() *round {
	r := &round{program: p, checked: map[*unit]*types.Package{}}
	r.flows = newFlows(&types.Info{
		Types:      map[ast.Expr]types.TypeAndValue{},
		Defs:       map[*ast.Ident]types.Object{},
		Uses:       map[*ast.Ident]types.Object{},
		Selections: map[*ast.SelectorExpr]*types.Selection{},
		Scopes:     map[ast.Node]*types.Scope{},
	})
	for _, pkg := range p.packages {
		r.checkPackage(pkg)
	}
	for _, file := range p.files() {
		r.index(file.syntax)
	}
	return r
}

func (r *round) checkPackage(pkg *unit) *types.Package {
	checked, started := r.checked[pkg]
	if checked != nil {
		return checked
	}
	info, onError := r.info, func(err error) {
		if typeError, ok := errors.AsType[types.Error](err); ok {
			r.typeErrors = append(r.typeErrors, typeError)
		}
	}
	// Tests may import packages whose tests import this one. The package without them ends that cycle.
	if started {
		info, onError = nil, func(error) {}
	}
	var files []*ast.File
	for _, file := range pkg.files {
		if !started || !file.isTest() {
			files = append(files, file.syntax)
		}
	}
	if !started {
		r.checked[pkg] = nil
	}
	r.depth++
	checked, _ = (&types.Config{Importer: r, Error: onError, FakeImportC: true}).Check(pkg.path, r.fset, files, info)
	r.depth--
	if !started {
		r.checked[pkg] = checked
	}
	return checked
}

// Import implements types.Importer.
func (r *round) Import(path string) (*types.Package, error) {
	if pkg := r.unit(path); pkg != nil {
		if r.depth > 2*len(r.packages) {
			return nil, errors.New("import cycle")
		}
		return r.checkPackage(pkg), nil
	}
	if pkg := r.dependencies[path]; pkg != nil {
		return pkg, nil
	}
	return nil, errors.New("kubesynth has no such package")
}

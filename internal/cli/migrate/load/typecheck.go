package load

import (
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/packages"

	"github.com/kubesynth/kubesynth/internal/cli/migrate/flow"
	"github.com/kubesynth/kubesynth/internal/cli/migrate/gotype"
)

// externalImports returns the packages that the program imports and that are not under rewrite.
func (p *Program) externalImports() []string {
	var paths []string
	for _, file := range p.Files() {
		for _, spec := range file.Syntax.Imports {
			if path := ImportedPath(spec); path != "C" && p.UnitAt(path) == nil && !p.isOfficial(path) {
				paths = append(paths, path)
			}
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// LoadDependencies compiles all that the program imports or a rewrite may add, and reads its types.
func (p *Program) LoadDependencies(ctx context.Context) error {
	loaded, err := packages.Load(&packages.Config{
		Context: ctx, Dir: p.root, Env: p.env, BuildFlags: p.goFlags(), Fset: p.Fset,
		// A rewrite may import a shared package that the program did not, such as podspec.
		Mode: packages.NeedName | packages.NeedTypes | packages.NeedImports | packages.NeedDeps,
	}, append(p.externalImports(), gotype.TFPath, gotype.JSIIPath)...)
	if err != nil {
		return fmt.Errorf("loading the program's dependencies: %w", err)
	}
	p.Dependencies = map[string]*types.Package{}
	for pkg := range packages.Postorder(loaded) {
		if len(pkg.Errors) > 0 {
			return fmt.Errorf("the program needs %s, which does not load: %s", pkg.PkgPath, pkg.Errors[0].Msg)
		}
		p.Dependencies[pkg.PkgPath] = pkg.Types
	}
	return nil
}

// Round is one type check of the program, with the indexes that rewrites and checks share.
type Round struct {
	*Program
	*flow.Index
	TypeErrors []types.Error
	Checked    map[*Unit]*types.Package
	depth      int // of imports under check
}

// Check type-checks the program as it now stands. Its errors are part of the result.
func (p *Program) Check() *Round {
	r := &Round{Program: p, Checked: map[*Unit]*types.Package{}}
	r.Index = flow.NewIndex(&types.Info{
		Types:      map[ast.Expr]types.TypeAndValue{},
		Defs:       map[*ast.Ident]types.Object{},
		Uses:       map[*ast.Ident]types.Object{},
		Selections: map[*ast.SelectorExpr]*types.Selection{},
		Scopes:     map[ast.Node]*types.Scope{},
	})
	for _, pkg := range p.Packages {
		r.checkPackage(pkg)
	}
	for _, file := range p.Files() {
		r.AddFile(file.Syntax)
	}
	return r
}

func (r *Round) checkPackage(pkg *Unit) *types.Package {
	checked, started := r.Checked[pkg]
	if checked != nil {
		return checked
	}
	// Tests may import packages whose tests import this one. The package without them ends that cycle.
	var files []*ast.File
	for _, file := range pkg.Files {
		if !started || !file.isTest() {
			files = append(files, file.Syntax)
		}
	}
	config := types.Config{Importer: r, FakeImportC: true, Error: func(err error) {
		if typeError, ok := errors.AsType[types.Error](err); ok && !started {
			r.TypeErrors = append(r.TypeErrors, typeError)
		}
	}}
	r.depth++
	defer func() { r.depth-- }()
	if started {
		checked, _ = config.Check(pkg.Path, r.Fset, files, nil)
		return checked
	}
	r.Checked[pkg] = nil
	r.Checked[pkg], _ = config.Check(pkg.Path, r.Fset, files, r.Info)
	return r.Checked[pkg]
}

// Import implements types.Importer.
func (r *Round) Import(path string) (*types.Package, error) {
	if pkg := r.UnitAt(path); pkg != nil {
		if r.depth > 2*len(r.Packages) {
			return nil, errors.New("import cycle")
		}
		return r.checkPackage(pkg), nil
	}
	if pkg := r.Dependencies[path]; pkg != nil {
		return pkg, nil
	}
	return nil, errors.New("kubesynth has no such package")
}

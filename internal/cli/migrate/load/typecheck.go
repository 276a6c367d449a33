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
			if path := ImportedPath(spec); path != "C" && p.UnitAt(path) == nil && !p.bindings.isOfficial(path) {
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
		Context: ctx, Dir: p.module.root, Env: p.module.env, BuildFlags: p.module.goFlags(), Fset: p.Fset,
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
}

// Check type-checks the program as it now stands. Its errors are part of the result.
func (p *Program) Check() *Round {
	r := &Round{Program: p, Checked: map[*Unit]*types.Package{}}
	c := &checker{Round: r, info: &types.Info{
		Types:      map[ast.Expr]types.TypeAndValue{},
		Defs:       map[*ast.Ident]types.Object{},
		Uses:       map[*ast.Ident]types.Object{},
		Selections: map[*ast.SelectorExpr]*types.Selection{},
		Scopes:     map[ast.Node]*types.Scope{},
	}}
	for _, pkg := range p.Packages {
		c.checkPackage(pkg)
	}
	var syntax []*ast.File
	for _, file := range p.Files() {
		syntax = append(syntax, file.Syntax)
	}
	r.Index = flow.NewIndex(c.info, syntax)
	return r
}

// checker fills in a round.
type checker struct {
	*Round
	info  *types.Info
	depth int // of imports under check
}

func (c *checker) checkPackage(pkg *Unit) *types.Package {
	checked, started := c.Checked[pkg]
	if checked != nil {
		return checked
	}
	info, onError := c.info, func(err error) {
		if typeError, ok := errors.AsType[types.Error](err); ok {
			c.TypeErrors = append(c.TypeErrors, typeError)
		}
	}
	// Tests may import packages whose tests import this one. The package without them ends that cycle.
	if started {
		info, onError = nil, func(error) {}
	}
	var files []*ast.File
	for _, file := range pkg.Files {
		if !started || !file.isTest() {
			files = append(files, file.Syntax)
		}
	}
	if !started {
		c.Checked[pkg] = nil
	}
	c.depth++
	checked, _ = (&types.Config{Importer: c, Error: onError, FakeImportC: true}).Check(pkg.Path, c.Fset, files, info)
	c.depth--
	if !started {
		c.Checked[pkg] = checked
	}
	return checked
}

// Import implements types.Importer.
func (c *checker) Import(path string) (*types.Package, error) {
	if pkg := c.UnitAt(path); pkg != nil {
		if c.depth > 2*len(c.Packages) {
			return nil, errors.New("import cycle")
		}
		return c.checkPackage(pkg), nil
	}
	if pkg := c.Dependencies[path]; pkg != nil {
		return pkg, nil
	}
	return nil, errors.New("kubesynth has no such package")
}

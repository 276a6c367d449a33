// Package load holds a user's program in memory: its module, its Go files as text that can be
// edited, their types, and the remarks made about them. It writes no file of the program.
package load

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/graph"
	"github.com/kubesynth/kubesynth/internal/terraform/project"
)

// Options says what to migrate.
type Options struct {
	// Dir is the folder that patterns and reported paths are relative to.
	Dir string
	// Patterns name packages as they do for the go command.
	Patterns []string
	// Version is the kubesynth version to require if go.mod neither requires nor replaces one.
	Version string
	// Env is the go command's environment, or nil for that of this process.
	Env []string
}

// Program is the part of a module that a migration can affect.
type Program struct {
	*module
	*bindings
	Fset *token.FileSet
	// Packages are type-checked from source in each round, and dependencies loaded once.
	Packages     []*Unit
	Dependencies map[string]*types.Package
	// StillOfficial is set when some file will go on importing the official bindings.
	StillOfficial   bool
	Problems, Notes []Remark
}

// Unit is a package with its own tests, or a package of external tests.
type Unit struct {
	Path, name, dir string
	selected        bool
	Files           []*Source
}

// listed is what go list says about a package.
type listed struct {
	ImportPath, Dir                              string
	GoFiles, CgoFiles, TestGoFiles, XTestGoFiles []string
	Error                                        *struct{ Err string }
}

func (l *listed) files() []string {
	var paths []string
	for _, name := range slices.Concat(l.GoFiles, l.CgoFiles, l.TestGoFiles, l.XTestGoFiles) {
		paths = append(paths, filepath.Join(l.Dir, name))
	}
	return paths
}

// Read parses the packages that a migration of the named ones affects. The program keeps its drafts in the folder scratch.
func Read(ctx context.Context, options Options, scratch string) (*Program, error) {
	m, err := openModule(options, scratch)
	if err != nil {
		return nil, err
	}
	p := &Program{module: m, bindings: newBindings(m), Fset: token.NewFileSet()}
	imports, err := p.scan()
	if err != nil {
		return nil, err
	}
	all, err := p.listPackages(ctx, m.root, "./...")
	if err != nil {
		return nil, err
	}
	named, err := p.listPackages(ctx, m.dir, options.Patterns...)
	if err != nil {
		return nil, err
	}
	if len(named) == 0 {
		return nil, fmt.Errorf("%s matches no package of the module %s", strings.Join(options.Patterns, " "), m.path())
	}
	for _, path := range slices.Sorted(maps.Keys(named)) {
		if failure := named[path].Error; failure != nil {
			return nil, fmt.Errorf("the package %s cannot be read: %s", path, failure.Err)
		}
	}
	maps.Copy(all, named)

	parsed := map[string]bool{}
	for _, path := range p.affected(all, named, imports) {
		for _, file := range all[path].files() {
			parsed[file] = true
			if err := p.readFile(file, path, named[path] != nil); err != nil {
				return nil, err
			}
		}
	}
	for _, file := range slices.Sorted(maps.Keys(imports)) {
		if parsed[file] || !slices.ContainsFunc(imports[file], p.isOfficial) {
			continue
		}
		p.StillOfficial = true
		if named[m.importPath(filepath.Dir(file))] != nil || len(named) == len(all) {
			p.Problems = append(p.Problems, remarkOnFile(file, "build constraints exclude this file, so it cannot be type-checked",
				"Run the command with GOFLAGS=-tags=TAG, GOOS or GOARCH set so that it is included."))
		}
	}
	return p, nil
}

// scan finds the bindings in the module, and returns the imports of each of its other Go files.
func (p *Program) scan() (map[string][]string, error) {
	imports := map[string][]string{}
	return imports, filepath.WalkDir(p.root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == p.root {
			return err
		}
		name := entry.Name()
		hidden := strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_")
		switch {
		case entry.IsDir() && holdsBindings(path):
			p.addFolder(path)
			return fs.SkipDir
		case entry.IsDir():
			_, err := os.Stat(filepath.Join(path, "go.mod"))
			if hidden || err == nil || slices.Contains([]string{"testdata", "vendor", "node_modules", "cdktf.out"}, name) {
				return fs.SkipDir
			}
		case name == project.FileName:
			return p.addProject(path)
		case strings.HasSuffix(name, ".go") && !hidden:
			// A file that does not parse is reported if the migration needs it.
			if syntax, _ := parser.ParseFile(token.NewFileSet(), path, nil, parser.ImportsOnly); syntax != nil {
				for _, spec := range syntax.Imports {
					imports[path] = append(imports[path], ImportedPath(spec))
				}
			}
		}
		return nil
	})
}

// ImportedPath returns the path of an import, without its quotes.
func ImportedPath(spec *ast.ImportSpec) string {
	path, _ := strconv.Unquote(spec.Path.Value)
	return path
}

func (p *Program) listPackages(ctx context.Context, dir string, patterns ...string) (map[string]*listed, error) {
	out, err := p.listOwn(ctx, dir, append([]string{"-json=ImportPath,Dir,GoFiles,CgoFiles,TestGoFiles,XTestGoFiles,Error", "--"}, patterns...)...)
	if err != nil {
		return nil, err
	}
	found := map[string]*listed{}
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		pkg := &listed{}
		if err := decoder.Decode(pkg); err != nil {
			return nil, err
		}
		switch {
		case pkg.Error != nil && len(pkg.files()) == 0:
			message, _, _ := strings.Cut(pkg.Error.Err, "\n")
			return nil, fmt.Errorf("%s is not a package of the module %s: %s", pkg.ImportPath, p.path(), message)
		case pkg.ImportPath == p.importPath(pkg.Dir) && !p.isOfficial(pkg.ImportPath):
			found[pkg.ImportPath] = pkg
		}
	}
	return found, nil
}

// affected returns the packages that use the bindings, directly or not, and that imports
// connect to a named one. No other package can see a type change.
func (p *Program) affected(all, named map[string]*listed, imports map[string][]string) []string {
	imported, importers := map[string][]string{}, map[string][]string{}
	var direct []string
	for path, pkg := range all {
		for _, file := range pkg.files() {
			for _, target := range imports[file] {
				imported[path], importers[target] = append(imported[path], target), append(importers[target], path)
				if p.isOfficial(target) {
					direct = append(direct, path)
				}
			}
		}
	}
	users := graph.Reachable(direct, func(path string) []string { return importers[path] })
	onlyUsers := func(paths []string) []string {
		return slices.DeleteFunc(paths, func(path string) bool { return !users[path] })
	}
	connected := graph.Reachable(onlyUsers(slices.Collect(maps.Keys(named))), func(path string) []string {
		return onlyUsers(slices.Concat(imported[path], importers[path]))
	})
	return slices.Sorted(maps.Keys(connected))
}

func (p *Program) readFile(path, importPath string, selected bool) error {
	saved, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	file := &Source{path: path, saved: saved, first: plainText(saved), Text: plainText(saved)}
	if err := file.parse(p.Fset); err != nil {
		return fmt.Errorf("%w\nThe program must compile with the official bindings before it can be migrated", err)
	}
	name := file.Syntax.Name.Name
	if file.isTest() && strings.HasSuffix(name, "_test") {
		importPath += "_test"
	}
	if file.Package = p.UnitAt(importPath); file.Package == nil {
		file.Package = &Unit{Path: importPath, name: name, dir: filepath.Dir(path), selected: selected}
		p.Packages = append(p.Packages, file.Package)
	}
	file.Package.Files = append(file.Package.Files, file)
	return nil
}

// UnitAt returns the package under rewrite that has an import path, or nil.
func (p *Program) UnitAt(path string) *Unit {
	if i := slices.IndexFunc(p.Packages, func(u *Unit) bool { return u.Path == path }); i >= 0 {
		return p.Packages[i]
	}
	return nil
}

// Files returns the files of all packages under rewrite.
func (p *Program) Files() []*Source {
	var files []*Source
	for _, pkg := range p.Packages {
		files = append(files, pkg.Files...)
	}
	return files
}

// FileOf returns the file that holds a position, or nil for one in a dependency.
func (p *Program) FileOf(pos token.Pos) *Source {
	for _, pkg := range p.Packages {
		for _, file := range pkg.Files {
			if file.Syntax.FileStart <= pos && pos <= file.Syntax.FileEnd {
				return file
			}
		}
	}
	return nil
}

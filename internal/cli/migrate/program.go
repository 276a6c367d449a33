package migrate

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

	"github.com/kubesynth/kubesynth/internal/terraform/project"
)

// program is the part of a module that a migration can affect.
type program struct {
	module   *module
	bindings *bindings
	fset     *token.FileSet
	// packages are type-checked from source in each round, and dependencies loaded once.
	packages     []*unit
	dependencies map[string]*types.Package
	// stillOfficial is set when some file will go on importing the official bindings.
	stillOfficial   bool
	helpers         map[helperKey]*helper
	problems, notes []remark
}

// unit is a package with its own tests, or a package of external tests.
type unit struct {
	path, name, dir string
	selected        bool
	files           []*source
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

func readProgram(ctx context.Context, m *module, patterns []string) (*program, error) {
	p := &program{module: m, bindings: newBindings(m), fset: token.NewFileSet(), helpers: map[helperKey]*helper{}}
	imports, err := p.scan()
	if err != nil {
		return nil, err
	}
	all, err := p.listPackages(ctx, m.root, "./...")
	if err != nil {
		return nil, err
	}
	named, err := p.listPackages(ctx, m.dir, patterns...)
	if err != nil {
		return nil, err
	}
	if len(named) == 0 {
		return nil, fmt.Errorf("%s matches no package of the module %s", strings.Join(patterns, " "), m.path())
	}
	for _, path := range slices.Sorted(maps.Keys(named)) {
		if failure := named[path].Error; failure != nil {
			return nil, fmt.Errorf("the package %s cannot be read: %s", path, failure.Err)
		}
	}
	maps.Copy(all, named)

	read := map[string]bool{}
	for _, path := range p.affected(all, named, imports) {
		for _, file := range all[path].files() {
			read[file] = true
			if err := p.readFile(file, path, named[path] != nil); err != nil {
				return nil, err
			}
		}
	}
	for _, file := range slices.Sorted(maps.Keys(imports)) {
		if read[file] || !slices.ContainsFunc(imports[file], p.bindings.isOfficial) {
			continue
		}
		p.stillOfficial = true
		if named[m.importPath(filepath.Dir(file))] != nil || len(named) == len(all) {
			p.problems = append(p.problems, remarkOnFile(file, "build constraints exclude this file, so it cannot be type-checked",
				"Run the command with GOFLAGS=-tags=TAG, GOOS or GOARCH set so that it is included."))
		}
	}
	return p, nil
}

// scan finds the bindings in the module, and returns the imports of each of its other Go files.
func (p *program) scan() (map[string][]string, error) {
	imports := map[string][]string{}
	return imports, filepath.WalkDir(p.module.root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == p.module.root {
			return err
		}
		name := entry.Name()
		hidden := strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_")
		switch {
		case entry.IsDir() && holdsBindings(path):
			p.bindings.addFolder(path)
			return fs.SkipDir
		case entry.IsDir():
			_, err := os.Stat(filepath.Join(path, "go.mod"))
			if hidden || err == nil || slices.Contains([]string{"testdata", "vendor", "node_modules", "cdktf.out"}, name) {
				return fs.SkipDir
			}
		case name == project.FileName:
			return p.bindings.addProject(path)
		case strings.HasSuffix(name, ".go") && !hidden:
			// A file that does not parse is reported if the migration needs it.
			if syntax, _ := parser.ParseFile(token.NewFileSet(), path, nil, parser.ImportsOnly); syntax != nil {
				for _, spec := range syntax.Imports {
					imports[path] = append(imports[path], importedPath(spec))
				}
			}
		}
		return nil
	})
}

func importedPath(spec *ast.ImportSpec) string {
	path, _ := strconv.Unquote(spec.Path.Value)
	return path
}

func (p *program) listPackages(ctx context.Context, dir string, patterns ...string) (map[string]*listed, error) {
	out, err := p.module.listOwn(ctx, dir, append([]string{"-json=ImportPath,Dir,GoFiles,CgoFiles,TestGoFiles,XTestGoFiles,Error", "--"}, patterns...)...)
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
			return nil, fmt.Errorf("%s is not a package of the module %s: %s", pkg.ImportPath, p.module.path(), message)
		case pkg.ImportPath == p.module.importPath(pkg.Dir) && !p.bindings.isOfficial(pkg.ImportPath):
			found[pkg.ImportPath] = pkg
		}
	}
	return found, nil
}

// affected returns the packages that use the bindings, directly or not, and that imports
// connect to a named one. No other package can see a type change.
func (p *program) affected(all, named map[string]*listed, imports map[string][]string) []string {
	imported, importers := map[string][]string{}, map[string][]string{}
	var direct []string
	for path, pkg := range all {
		for _, file := range pkg.files() {
			for _, target := range imports[file] {
				imported[path], importers[target] = append(imported[path], target), append(importers[target], path)
				if p.bindings.isOfficial(target) {
					direct = append(direct, path)
				}
			}
		}
	}
	users := reachable(direct, func(path string) []string { return importers[path] })
	onlyUsers := func(paths []string) []string {
		return slices.DeleteFunc(paths, func(path string) bool { return !users[path] })
	}
	connected := reachable(onlyUsers(slices.Collect(maps.Keys(named))), func(path string) []string {
		return onlyUsers(slices.Concat(imported[path], importers[path]))
	})
	return slices.Sorted(maps.Keys(connected))
}

func reachable[T comparable](queue []T, next func(T) []T) map[T]bool {
	reached := map[T]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		if !reached[queue[0]] {
			reached[queue[0]] = true
			queue = append(queue, next(queue[0])...)
		}
	}
	return reached
}

func (p *program) readFile(path, importPath string, selected bool) error {
	saved, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	file := &source{path: path, saved: saved, first: plainText(saved), text: plainText(saved), migrated: map[string]bool{}}
	if err := file.parse(p.fset); err != nil {
		return fmt.Errorf("%w\nThe program must compile with the official bindings before it can be migrated", err)
	}
	name := file.syntax.Name.Name
	if file.isTest() && strings.HasSuffix(name, "_test") {
		importPath += "_test"
	}
	if file.pkg = p.unit(importPath); file.pkg == nil {
		file.pkg = &unit{path: importPath, name: name, dir: filepath.Dir(path), selected: selected}
		p.packages = append(p.packages, file.pkg)
	}
	file.pkg.files = append(file.pkg.files, file)
	return nil
}

func (p *program) unit(path string) *unit {
	if i := slices.IndexFunc(p.packages, func(u *unit) bool { return u.path == path }); i >= 0 {
		return p.packages[i]
	}
	return nil
}

func (p *program) files() []*source {
	var files []*source
	for _, pkg := range p.packages {
		files = append(files, pkg.files...)
	}
	return files
}

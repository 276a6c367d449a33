package load

import (
	"fmt"
	"go/token"
	"os"
	"path/filepath"
	"slices"
)

// HelperFile returns the new file that holds the helpers of the package at a position, or those of its tests.
func (p *Program) HelperFile(at token.Pos) *Source {
	user := p.FileOf(at)
	pkg, suffix := user.Package, ".go"
	for _, file := range pkg.Files {
		if file.HoldsHelpers() && file.isTest() == user.isTest() {
			return file
		}
	}
	if user.isTest() {
		suffix = "_test.go"
	}
	path := filepath.Join(pkg.dir, "kubesynth_helpers"+suffix)
	for i := 2; p.exists(path); i++ {
		path = filepath.Join(pkg.dir, fmt.Sprintf("kubesynth_helpers%d%s", i, suffix))
	}
	text := []byte("package " + pkg.name + "\n")
	file := &Source{path: path, Package: pkg, first: text, Text: text, Callers: map[string]Remark{}}
	_ = file.parse(p.Fset) // A package clause alone always parses.
	pkg.Files = append(pkg.Files, file)
	return file
}

func (p *Program) exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil || slices.ContainsFunc(p.Files(), func(file *Source) bool { return file.path == path })
}

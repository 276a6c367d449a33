package generate

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"github.com/kubesynth/kubesynth/internal/base/files"
	"github.com/kubesynth/kubesynth/internal/terraform/project"
)

const (
	runtimeModule = "github.com/kubesynth/kubesynth"
	maxGoModMiB   = 16
)

// destination is an output folder, seen from the Go module around it.
type destination struct {
	absolute, moduleRoot, importPath string
	notice                           string
}

func locate(dir string) (*destination, error) {
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(filepath.Join(dir, "jsii", "jsii.go")); err == nil {
		return nil, fmt.Errorf("%s holds bindings from 'cdktf get', whose names ours would repeat: delete the folder first", dir)
	}
	goMod, found := files.Find(absolute, "go.mod")
	if !found {
		return nil, fmt.Errorf("%s is not inside a Go module: run 'go mod init' first, or choose another folder", dir)
	}
	text, err := files.Read(goMod, maxGoModMiB)
	if err != nil {
		return nil, err
	}
	parsed, err := modfile.ParseLax(goMod, text, nil)
	if err != nil {
		return nil, err
	}
	if parsed.Module == nil {
		return nil, errors.New(goMod + " has no module line")
	}
	d := &destination{absolute: absolute, moduleRoot: filepath.Dir(goMod)}
	below, err := filepath.Rel(d.moduleRoot, absolute)
	if err != nil {
		return nil, err
	}
	d.importPath = path.Join(parsed.Module.Mod.Path, filepath.ToSlash(below))
	if err := module.CheckImportPath(d.importPath); err != nil {
		return nil, fmt.Errorf("the go command could not import a package from %s: %w", dir, err)
	}
	isRuntime := func(required *modfile.Require) bool { return required.Mod.Path == runtimeModule }
	if parsed.Module.Mod.Path != runtimeModule && !slices.ContainsFunc(parsed.Require, isRuntime) {
		d.notice = "The generated code imports kubesynth: run 'go get " + runtimeModule + "', then 'go mod tidy'."
	}
	return d, nil
}

// projectRoot is the folder that an app runs in: that of cdktf.json, or else the Go module's.
// A cdktf.json above the Go module does not count, or the name of the checkout would enter the code.
func (d *destination) projectRoot() string {
	if settings, found := files.Find(d.absolute, project.FileName); found && strings.HasPrefix(filepath.Dir(settings), d.moduleRoot) {
		return filepath.Dir(settings)
	}
	return d.moduleRoot
}

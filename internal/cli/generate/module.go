package generate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/build"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"strings"

	"github.com/kubesynth/kubesynth/generator"
	"github.com/kubesynth/kubesynth/internal/gen/gonames"
	"github.com/kubesynth/kubesynth/internal/gen/outdir"
	"github.com/kubesynth/kubesynth/internal/terraform/cli"
	"github.com/kubesynth/kubesynth/internal/terraform/module/address"
)

// Module asks for the package of a module.
type Module struct {
	// Source is a folder, or an address that Terraform can fetch.
	Source  string
	Version string
	// Name names the types. By default it is taken from Source.
	Name string
	Out  string
}

func (m Module) generate(ctx context.Context, progress func(string)) (*output, error) {
	if address.HasCredentials(m.Source) {
		return nil, errors.New("the module's source holds a credential, which would be written into the generated code: " +
			"leave it out, and give it to Git or Terraform through a credential helper, an SSH agent or .netrc")
	}
	to, err := locate(m.Out)
	if err != nil {
		return nil, err
	}
	options := generator.ModuleOptions{Source: m.Source, Version: m.Version, Name: m.Name, Package: packageName(to.absolute)}
	var files generator.Files
	if isFolder(m.Source) {
		if options, err = localOptions(options, to); err == nil {
			files, err = generator.Module(m.Source, options)
		}
	} else {
		progress("Fetching " + m.Source)
		err = cli.WithModule(ctx, m.Source, m.Version, func(dir, resolved string) (err error) {
			// Without a version, a later release with other variables would be installed.
			options.Version = cmp.Or(options.Version, resolved)
			files, err = generator.Module(dir, options)
			return err
		})
	}
	if err != nil {
		return nil, err
	}
	origin := strings.TrimSpace("module " + options.Source + " " + options.Version)
	return &output{Folder: outdir.Folder{Dir: m.Out, Owner: outdir.ModuleOwner(address.Unpinned(options.Source)), Files: files}, origin: origin, notice: to.notice}, nil
}

// isFolder also takes a path as a shell completes it, without the "./" that Terraform wants.
func isFolder(source string) bool {
	info, err := os.Stat(source)
	return address.IsLocal(filepath.ToSlash(source)) || filepath.IsAbs(source) || err == nil && info.IsDir()
}

// localOptions makes the source relative to the project, so that the output is the same from any working directory.
func localOptions(options generator.ModuleOptions, to *destination) (generator.ModuleOptions, error) {
	if options.Version != "" {
		return options, fmt.Errorf("module %s is a folder, and only a registry module has a version", options.Source)
	}
	absolute, err := filepath.Abs(options.Source)
	if err != nil {
		return options, err
	}
	relative, err := filepath.Rel(to.projectRoot(), absolute)
	if err != nil {
		return options, err
	}
	options.Name = cmp.Or(options.Name, filepath.Base(absolute))
	switch options.Source = filepath.ToSlash(relative); {
	case options.Source == "." || options.Source == "..":
		options.Source += "/"
	case !address.IsLocal(options.Source):
		options.Source = "./" + options.Source
	}
	return options, nil
}

// packageName is that of the user's own files in dir, and else comes from the folder's name.
func packageName(dir string) string {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		name := entry.Name()
		if !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, ".gen.go") || strings.HasSuffix(name, "_test.go") {
			continue
		}
		if built, _ := build.Default.MatchFile(dir, name); built {
			if file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(dir, name), nil, parser.PackageClauseOnly); err == nil {
				return file.Name.Name
			}
		}
	}
	return gonames.Package(filepath.Base(dir))
}

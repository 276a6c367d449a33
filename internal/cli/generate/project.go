package generate

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"

	"github.com/kubesynth/kubesynth/internal/base/files"
	"github.com/kubesynth/kubesynth/internal/gen/gonames"
	"github.com/kubesynth/kubesynth/internal/terraform/module/address"
	"github.com/kubesynth/kubesynth/internal/terraform/project"
)

// FromProject returns a request for each provider and module of the nearest cdktf.json.
func FromProject() ([]Request, error) {
	file, found := files.Find(".", project.FileName)
	if !found {
		return nil, errors.New("there is no cdktf.json in this folder or above it: name what to generate, as in 'kubesynth generate provider --help'")
	}
	workingDir, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	if file, err = filepath.Rel(workingDir, file); err != nil {
		return nil, err
	}
	settings, err := project.Read(file)
	if err != nil {
		return nil, err
	}
	inProject := func(name string) string {
		if filepath.IsAbs(name) {
			return name
		}
		return filepath.Join(filepath.Dir(file), name)
	}

	var requests []Request
	var clashes []error
	users := map[string]string{}
	add := func(out, name string, request Request) {
		if first, taken := users[out]; taken {
			clashes = append(clashes, fmt.Errorf("%s: %s and %s would both go into %s: remove one, or give a module another name", file, first, name, out))
		}
		users[out], requests = name, append(requests, request)
	}
	for i, provider := range settings.Providers {
		out := filepath.Join(inProject(settings.Output), path.Base(path.Dir(provider.Source)), path.Base(provider.Source))
		add(out, fmt.Sprintf("terraformProviders[%d]", i), Provider{Source: provider.Source, Version: provider.Version, Constraint: provider.Version, Out: out})
	}
	for i, module := range settings.Modules {
		if address.IsLocal(module.Source) {
			module.Source = "./" + inProject(module.Source)
		}
		out := filepath.Join(inProject(settings.Output), gonames.Package(module.Name))
		add(out, fmt.Sprintf("terraformModules[%d]", i), Module{Source: module.Source, Version: module.Version, Name: module.Name, Out: out})
	}
	return requests, errors.Join(clashes...)
}

package generator

import (
	"cmp"
	"fmt"
	"go/token"
	"strings"

	"github.com/kubesynth/kubesynth/internal/gen/golang"
	"github.com/kubesynth/kubesynth/internal/gen/gonames"
	"github.com/kubesynth/kubesynth/internal/gen/model"
	"github.com/kubesynth/kubesynth/internal/gen/names"
	"github.com/kubesynth/kubesynth/internal/gen/outdir"
	"github.com/kubesynth/kubesynth/internal/terraform/module"
	"github.com/kubesynth/kubesynth/internal/terraform/module/address"
)

// ModuleOptions say where a module comes from, and what to call its binding.
type ModuleOptions struct {
	// Source goes into each module block. A local one is relative to the root of the cdktf project.
	Source string
	// Version is the version, or the constraint, of a registry module.
	Version string
	// Name names the types: "fleet" gives Fleet, NewFleet and FleetConfig. By default it is taken from Source.
	Name string
	// Package is the name of the Go package. By default it is taken from Name.
	Package string
}

// Module returns the files of one package that calls the Terraform module in dir.
func Module(dir string, options ModuleOptions) (Files, error) {
	loaded, err := module.Load(dir, address.Unpinned(options.Source))
	if err != nil {
		return nil, err
	}
	name := cmp.Or(options.Name, address.NameOf(options.Source))
	construct, err := model.FromModule(name, loaded, model.Call{
		Source: options.Source, Version: options.Version,
		InPlace: address.IsLocal(options.Source) && module.ReachesOutside(dir),
	})
	if err != nil {
		return nil, fmt.Errorf("module %s: %w", options.Source, err)
	}
	pkg := &model.Package{Name: cmp.Or(options.Package, gonames.Package(name)), Construct: construct}
	if !token.IsIdentifier(pkg.Name) || strings.HasPrefix(pkg.Name, "_") {
		return nil, fmt.Errorf("%q cannot name a Go package", pkg.Name)
	}
	names.Module(pkg)
	printer := &golang.Printer{Origin: model.Origin{Version: options.Version}, Header: outdir.Header(outdir.ModuleOwner(address.Unpinned(options.Source)))}
	return printer.Print(pkg)
}

// Package generator turns Terraform schemas into typed Go packages for cdktf. It works in
// memory, and the same input always gives the same bytes. The kubesynth command is its usual caller.
package generator

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"
	tfjson "github.com/hashicorp/terraform-json"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/base/graph"
	"github.com/kubesynth/kubesynth/internal/gen/golang"
	"github.com/kubesynth/kubesynth/internal/gen/model"
	"github.com/kubesynth/kubesynth/internal/gen/names"
	"github.com/kubesynth/kubesynth/internal/gen/outdir"
	"github.com/kubesynth/kubesynth/internal/gen/profile"
)

// Files holds generated files by their slash-separated paths.
type Files map[string][]byte

// ProviderOptions say which provider a schema belongs to, and what to make of it.
type ProviderOptions struct {
	// Source is the provider's address, such as "hashicorp/kubernetes".
	Source string
	// Version is the provider's exact version. The packages accept later ones of the same major version.
	Version string
	// Constraint goes into required_providers in place of the one that follows from Version.
	Constraint string
	// ImportPath is the import path of the folder that the files go into.
	ImportPath string
	// Only limits the output to the provider block, the functions and these types. A type selects its
	// resource, data source and ephemeral resource; "data." or "ephemeral." in front selects that one.
	Only []string
	// Profile is for kubesynth's own use, and no part of the API. Leave it nil.
	Profile *profile.Profile
}

// Provider returns one package for the provider block, each resource, each data source and each
// ephemeral resource, and one for the functions. It knows only the schema: for hashicorp/kubernetes,
// run the kubesynth command, which adds the shared types, the constants and the rules.
func Provider(schema *tfjson.ProviderSchema, options ProviderOptions) (Files, error) {
	origin := model.Origin{Name: path.Base(options.Source), Source: options.Source, Version: options.Version}
	var err error
	if origin.Constraint, err = constraint(options.Version); err != nil {
		return nil, err
	}
	origin.Constraint = cmp.Or(options.Constraint, origin.Constraint)
	packages, err := model.FromProvider(origin.Name, schema)
	if err != nil {
		return nil, err
	}
	printer := &golang.Printer{Origin: origin, Header: outdir.Header(outdir.ProviderOwner(options.Source)), ImportPath: options.ImportPath}
	if options.Profile != nil {
		packages = append(packages, model.Share(packages, options.Profile)...)
		printer.RuleSet, printer.TakesAnyObject = options.Profile.RuleSet, options.Profile.TakesAnyObject
	}
	names.Assign(origin.Name, packages)
	for _, pkg := range packages {
		if pkg.Folder = pkg.Name; options.Profile != nil && options.Profile.Folder != nil {
			pkg.Folder = options.Profile.Folder(pkg.Name)
		}
	}
	if packages, err = selected(packages, options.Only); err != nil {
		return nil, err
	}
	return printer.PrintAll(packages)
}

func constraint(exact string) (string, error) {
	parsed, err := version.NewVersion(exact)
	if err != nil {
		return "", fmt.Errorf("%q is not a provider version such as 3.1.0", exact)
	}
	switch segments := parsed.Segments(); {
	case parsed.Prerelease() != "":
		return parsed.String(), nil // Terraform selects a prerelease only by its exact version.
	case segments[0] == 0:
		return "~> " + parsed.Core().String(), nil
	default:
		return fmt.Sprintf("~> %d.%d", segments[0], segments[1]), nil
	}
}

// selected returns the packages that only names, with those that they need.
func selected(packages []*model.Package, only []string) ([]*model.Package, error) {
	if len(only) == 0 {
		return packages, nil
	}
	byName := map[string][]*model.Package{}
	var named []*model.Package
	for _, pkg := range packages {
		if construct := pkg.Construct; construct != nil && construct.Role != model.Provider {
			qualified := construct.Role.Prefix() + construct.TypeName
			byName[construct.TypeName] = append(byName[construct.TypeName], pkg)
			byName[qualified] = append(byName[qualified], pkg)
		} else if construct != nil || pkg.Functions != nil {
			named = append(named, pkg)
		}
	}
	for _, name := range only {
		if byName[name] == nil {
			return nil, unknownType(name, slices.Sorted(maps.Keys(byName)))
		}
		named = append(named, byName[name]...)
	}
	wanted := graph.Reachable(named, func(pkg *model.Package) (needed []*model.Package) {
		for _, s := range pkg.Structs {
			s.Walk(func(inner *model.Struct) { needed = append(needed, inner.Declared().Package) })
		}
		return needed
	})
	return slices.DeleteFunc(packages, func(pkg *model.Package) bool { return !wanted[pkg] }), nil
}

func unknownType(name string, known []string) error {
	remedy := "name types in full, as in Terraform"
	if near := diag.Nearest(name, known); near != "" {
		remedy = fmt.Sprintf("did you mean %q?", near)
	} else if at := slices.IndexFunc(known, func(other string) bool { return strings.HasSuffix(other, "_"+name) }); at >= 0 {
		remedy = fmt.Sprintf("did you mean %q?", known[at])
	}
	return fmt.Errorf("the provider has no type %q; %s", name, remedy)
}

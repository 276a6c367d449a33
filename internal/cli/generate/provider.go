package generate

import (
	"context"
	"fmt"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/kubesynth/kubesynth/generator"
	"github.com/kubesynth/kubesynth/internal/gen/outdir"
	"github.com/kubesynth/kubesynth/internal/k8s"
	"github.com/kubesynth/kubesynth/internal/terraform/cli"
)

// Provider asks for the packages of a provider.
type Provider struct {
	Source string
	// Version is a constraint, or empty for the newest. With SchemaFile it is the exact version.
	Version string
	// Constraint, if set, is what the provider block requires.
	Constraint string
	SchemaFile string
	Only       []string
	Out        string
}

func (p Provider) generate(ctx context.Context, progress func(string)) (*output, error) {
	to, err := locate(p.Out)
	if err != nil {
		return nil, err
	}
	options := generator.ProviderOptions{
		Source: p.Source, Version: p.Version, Constraint: p.Constraint,
		ImportPath: to.importPath, Only: p.Only, Profile: k8s.Profile(p.Source),
	}
	var schema *tfjson.ProviderSchema
	if p.SchemaFile != "" {
		schema, err = cli.ReadSchemaFile(p.SchemaFile, p.Source)
	} else {
		progress(strings.TrimSpace("Installing " + p.Source + " " + p.Version))
		schema, options.Version, err = cli.ProviderSchema(ctx, p.Source, p.Version)
	}
	if err != nil {
		return nil, err
	}
	owner := outdir.ProviderOwner(p.Source)
	origin := owner + " " + options.Version
	progress("Generating " + origin)
	files, err := generator.Provider(schema, options)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", origin, err)
	}
	return &output{Folder: outdir.Folder{Dir: p.Out, Owner: owner, Files: files}, origin: origin, notice: to.notice}, nil
}

package bindings

import (
	"context"
	"fmt"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/kubesynth/kubesynth/generator"
	"github.com/kubesynth/kubesynth/internal/gen/outdir"
	"github.com/kubesynth/kubesynth/internal/k8s"
	"github.com/kubesynth/kubesynth/internal/terraform/terraformcli"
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

// Generate implements [Request].
func (p Provider) Generate(ctx context.Context, progress func(string)) (*Output, error) {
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
		schema, err = terraformcli.ReadSchemaFile(p.SchemaFile, p.Source)
	} else {
		progress(strings.TrimSpace("Installing " + p.Source + " " + p.Version))
		schema, options.Version, err = terraformcli.ProviderSchema(ctx, p.Source, p.Version)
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
	return &Output{Dir: p.Out, Owner: owner, Files: files, Origin: origin, Notice: to.notice}, nil
}

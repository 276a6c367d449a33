package main

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	goversion "github.com/hashicorp/go-version"
	"github.com/spf13/cobra"

	"github.com/kubesynth/kubesynth/internal/base/files"
	"github.com/kubesynth/kubesynth/internal/cli/generate"
	"github.com/kubesynth/kubesynth/internal/k8s/load/document"
	"github.com/kubesynth/kubesynth/internal/terraform/project"
)

func init() { commands = append(commands, newGenerateCommand) }

func newGenerateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "generate",
		Short: "Generate typed Go for Terraform providers, modules and CRDs",
		Long: `Generate typed Go for Terraform providers, modules and CRDs.

On its own, generate takes the terraformProviders and terraformModules of the
nearest cdktf.json, and writes them under its codeMakerOutput.

Only files that kubesynth generated from the same source are replaced or deleted.`,
		Example: `  kubesynth generate
  kubesynth generate --check`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			requests, err := generate.FromProject()
			if err != nil {
				return err
			}
			if len(requests) == 0 {
				cmd.PrintErrln("cdktf.json lists no providers and no modules, so there is nothing to generate.")
			}
			return writeOrCheck(cmd, requests...)
		},
	}
	cmd.PersistentFlags().Bool("check", false, "write nothing, list the files that are out of date, and exit with 1 if there are any")
	cmd.AddCommand(newGenerateProviderCommand(), newGenerateModuleCommand(), newGenerateCRDCommand())
	return cmd
}

var providerSource = regexp.MustCompile(`^([a-z0-9.-]+(:\d+)?/)?[a-z0-9][a-z0-9_-]*/[a-z0-9][a-z0-9-]*$`)

func newGenerateProviderCommand() *cobra.Command {
	var request generate.Provider
	cmd := &cobra.Command{
		Use:   "provider SOURCE[@VERSION] --out DIR",
		Short: "Generate a package for each resource and data source of a provider",
		Long: `Generate a package for each resource and data source of a provider.

The schema comes from terraform or tofu, whichever is first found on PATH in
that order, or from the program that TERRAFORM_BINARY_NAME names. VERSION may be
a constraint. Without it, the newest version is used.`,
		Example: `  kubesynth generate provider hashicorp/google@7.33.0 --out gen/google
  kubesynth generate provider 'google@~> 7.0' --out gen/google --only google_storage_bucket,data.google_project
  kubesynth generate provider acme/widgets@1.2.0 --out gen/widgets --schema schema.json`,
		Args:              oneSource,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			provider := project.ParseProvider(args[0])
			request.Source, request.Version = provider.Source, provider.Version
			if !providerSource.MatchString(request.Source) {
				return usageErrorf("%q is not a provider such as hashicorp/google@7.33.0", args[0])
			}
			if _, err := goversion.NewVersion(request.Version); err != nil && request.SchemaFile != "" {
				return usageErrorf("a schema file does not say its version: give the exact one, as in %s@1.2.3", request.Source)
			}
			if err := tidyOnly(cmd, &request.Only, "type"); err != nil {
				return err
			}
			return writeOrCheck(cmd, request)
		},
	}
	outFlag(cmd, &request.Out)
	cmd.Flags().StringSliceVar(&request.Only, "only", nil, "generate only these `TYPES`, the whole list: those of earlier runs are deleted; data. or ephemeral. in front of one selects that kind alone")
	cmd.Flags().StringVar(&request.SchemaFile, "schema", "", "read the output of 'terraform providers schema -json' from `FILE`, and run no Terraform")
	_ = cmd.MarkFlagFilename("schema", "json")
	return cmd
}

func newGenerateModuleCommand() *cobra.Command {
	var request generate.Module
	cmd := &cobra.Command{
		Use:   "module SOURCE[@VERSION] --out DIR",
		Short: "Generate a package that calls a Terraform module",
		Long: `Generate a package that calls a Terraform module.

SOURCE is a folder, or any address that Terraform can fetch. Only a registry
module takes a VERSION. A folder needs no Terraform.`,
		Example: `  kubesynth generate module ./modules/network --out gen/network
  kubesynth generate module terraform-google-modules/network/google@9.3.0 --out gen/network
  kubesynth generate module 'git::https://example.com/infra.git//dns?ref=v2' --out gen/dns`,
		Args: oneSource,
		RunE: func(cmd *cobra.Command, args []string) error {
			module := project.ParseModule(args[0])
			request.Source, request.Version = module.Source, module.Version
			return writeOrCheck(cmd, request)
		},
	}
	outFlag(cmd, &request.Out)
	cmd.Flags().StringVar(&request.Name, "name", "", "call the types after `NAME`, not after the module's folder or repository")
	return cmd
}

func newGenerateCRDCommand() *cobra.Command {
	var request generate.CRDs
	cmd := &cobra.Command{
		Use:   "crd PATH... --out DIR",
		Short: "Generate a package for each group and version of some CRDs",
		Long: `Generate a package for each group and served version of some
CustomResourceDefinitions, with a construct for each kind.

PATH is a YAML or JSON file, a folder of them, or "-" for standard input. Other
objects in it are passed over. The paths are the whole list: packages that an
earlier run wrote into DIR from other definitions are deleted.`,
		Example: `  kubesynth generate crd crds/ --out gen/crds
  kubectl get crd -o yaml | kubesynth generate crd - --out gen/crds --only cert-manager.io,HTTPRoute
  helm template keda ./keda --include-crds | kubesynth generate crd - --out gen/keda`,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return errors.New(`name a file or a folder with definitions, or "-" for standard input`)
			}
			return hasOut(cmd)
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := tidyOnly(cmd, &request.Only, "kind"); err != nil {
				return err
			}
			if request.Paths = args; slices.Contains(args, "-") {
				// Read now, while an interrupt still ends the wait for it.
				text, err := files.ReadFrom(cmd.InOrStdin(), "standard input", document.MaxBytes>>20)
				if err != nil {
					return err
				}
				request.Stdin = bytes.NewReader(text)
			}
			return writeOrCheck(cmd, request)
		},
	}
	outFlag(cmd, &request.Out)
	cmd.Flags().StringSliceVar(&request.Only, "only", nil, "generate only these `KINDS`, the whole list; each is a kind, a group, KIND.GROUP or a definition's name")
	return cmd
}

func tidyOnly(cmd *cobra.Command, only *[]string, noun string) error {
	for i, name := range *only {
		(*only)[i] = strings.TrimSpace(name)
	}
	*only = slices.DeleteFunc(*only, func(name string) bool { return name == "" })
	if cmd.Flags().Changed("only") && len(*only) == 0 {
		return usageErrorf("--only needs at least one %s", noun)
	}
	return nil
}

func oneSource(cmd *cobra.Command, args []string) error {
	if len(args) != 1 || strings.TrimSpace(args[0]) == "" {
		return fmt.Errorf("give one %s source; quote it if it holds spaces", cmd.Name())
	}
	return hasOut(cmd)
}

// hasOut checks --out, where cobra's required flags would let an empty value pass.
func hasOut(cmd *cobra.Command) error {
	if out, _ := cmd.Flags().GetString("out"); out == "" {
		return errors.New("--out is required: give a folder in your Go module")
	}
	return nil
}

func outFlag(cmd *cobra.Command, out *string) {
	cmd.Flags().StringVarP(out, "out", "o", "", "write into `DIR`, a folder in your Go module (required)")
	_ = cmd.MarkFlagDirname("out")
}

func writeOrCheck(cmd *cobra.Command, requests ...generate.Request) error {
	ctx, stop := interruptible(cmd)
	defer stop()
	if check, _ := cmd.Flags().GetBool("check"); check {
		return generate.Check(ctx, cmd.OutOrStdout(), cmd.ErrOrStderr(), requests...)
	}
	return generate.Write(ctx, cmd.ErrOrStderr(), requests...)
}

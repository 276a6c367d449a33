package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	goversion "github.com/hashicorp/go-version"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/kubesynth/kubesynth/internal/cli/bindings"
	"github.com/kubesynth/kubesynth/internal/gen/outdir"
	"github.com/kubesynth/kubesynth/internal/terraform/cdktfjson"
)

func init() { commands = append(commands, newGenerateCommand) }

func newGenerateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "generate",
		Short: "Generate typed Go for Terraform providers and modules",
		Long: `Generate typed Go for Terraform providers and modules.

On its own, generate takes the terraformProviders and terraformModules of the
nearest cdktf.json, and writes them under its codeMakerOutput.

Only files that kubesynth generated from the same source are replaced or deleted.`,
		Example: `  kubesynth generate
  kubesynth generate --check`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			requests, err := bindings.FromProject()
			if err != nil {
				return err
			}
			if len(requests) == 0 {
				cmd.PrintErrln("cdktf.json lists no providers and no modules, so there is nothing to generate.")
			}
			return generate(cmd, requests...)
		},
	}
	cmd.PersistentFlags().Bool("check", false, "write nothing, list the files that are out of date, and exit with 1 if there are any")
	cmd.AddCommand(newGenerateProviderCommand(), newGenerateModuleCommand())
	return cmd
}

var providerSource = regexp.MustCompile(`^([a-z0-9.-]+(:\d+)?/)?[a-z0-9][a-z0-9_-]*/[a-z0-9][a-z0-9-]*$`)

func newGenerateProviderCommand() *cobra.Command {
	var request bindings.Provider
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
			provider := cdktfjson.ParseProvider(args[0])
			request.Source, request.Version = provider.Source, provider.Version
			if !providerSource.MatchString(request.Source) {
				return usageErrorf("%q is not a provider such as hashicorp/google@7.33.0", args[0])
			}
			if _, err := goversion.NewVersion(request.Version); err != nil && request.SchemaFile != "" {
				return usageErrorf("a schema file does not say its version: give the exact one, as in %s@1.2.3", request.Source)
			}
			for i, name := range request.Only {
				request.Only[i] = strings.TrimSpace(name)
			}
			request.Only = slices.DeleteFunc(request.Only, func(name string) bool { return name == "" })
			if cmd.Flags().Changed("only") && len(request.Only) == 0 {
				return usageErrorf("--only needs at least one type")
			}
			return generate(cmd, request)
		},
	}
	outFlag(cmd, &request.Out)
	cmd.Flags().StringSliceVar(&request.Only, "only", nil, "generate only these `TYPES`, the whole list: those of earlier runs are deleted; data. or ephemeral. in front of one selects that kind alone")
	cmd.Flags().StringVar(&request.SchemaFile, "schema", "", "read the output of 'terraform providers schema -json' from `FILE`, and run no Terraform")
	_ = cmd.MarkFlagFilename("schema", "json")
	return cmd
}

func newGenerateModuleCommand() *cobra.Command {
	var request bindings.Module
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
			module := cdktfjson.ParseModule(args[0])
			request.Source, request.Version = module.Source, module.Version
			return generate(cmd, request)
		},
	}
	outFlag(cmd, &request.Out)
	cmd.Flags().StringVar(&request.Name, "name", "", "call the types after `NAME`, not after the module's folder or repository")
	return cmd
}

// oneSource also checks --out, where cobra's required flags would let an empty value pass.
func oneSource(cmd *cobra.Command, args []string) error {
	if len(args) != 1 || strings.TrimSpace(args[0]) == "" {
		return fmt.Errorf("give one %s source; quote it if it holds spaces", cmd.Name())
	}
	if out, _ := cmd.Flags().GetString("out"); out == "" {
		return errors.New("--out is required: give a folder in your Go module")
	}
	return nil
}

func outFlag(cmd *cobra.Command, out *string) {
	cmd.Flags().StringVarP(out, "out", "o", "", "write into `DIR`, a folder in your Go module (required)")
	_ = cmd.MarkFlagDirname("out")
}

// generate writes nothing until every request has succeeded and no folder is in the way.
func generate(cmd *cobra.Command, requests ...bindings.Request) error {
	ctx, stop := interruptible(cmd)
	defer stop()
	progress := progressOn(cmd.ErrOrStderr())

	var outputs []*bindings.Output
	var drift, deletions []string
	for _, request := range requests {
		output, err := request.Generate(ctx, progress)
		if ctx.Err() != nil {
			return errors.New("interrupted; nothing was written")
		}
		if err != nil {
			return err
		}
		changes, err := outdir.Diff(output.Dir, output.Files, output.Owner)
		if err != nil {
			return err
		}
		for _, change := range changes {
			drift = append(drift, fmt.Sprintf("%-8s %s", change.Kind, filepath.Join(output.Dir, change.Path)))
		}
		outputs, deletions = append(outputs, output), append(deletions, describeDeletions(output.Dir, changes))
	}
	if check, _ := cmd.Flags().GetBool("check"); check {
		return reportDrift(cmd.OutOrStdout(), drift)
	}
	for i, output := range outputs {
		if err := outdir.Write(output.Dir, output.Files, output.Owner); err != nil {
			return err
		}
		if deletions[i] != "" {
			cmd.PrintErrln(deletions[i])
		}
		progress(fmt.Sprintf("%s has the %d files of %s", output.Dir, len(output.Files), output.Origin))
		if output.Notice != "" && i == len(outputs)-1 {
			cmd.PrintErrln(output.Notice)
		}
	}
	return nil
}

// describeDeletions says in one line which files the changes delete, or returns "" if none.
func describeDeletions(dir string, changes []outdir.Change) string {
	var folders []string
	for _, change := range changes {
		if change.Kind == outdir.Leftover {
			folders = append(folders, filepath.Dir(filepath.Join(dir, change.Path)))
		}
	}
	files := fmt.Sprintf("%d generated files", len(folders))
	switch len(folders) {
	case 0:
		return ""
	case 1:
		files = "1 generated file"
	}
	slices.Sort(folders)
	folders = slices.Compact(folders)
	where := strings.Join(folders, ", ")
	if len(folders) > maxNamedFolders {
		where = fmt.Sprintf("%d folders under %s", len(folders), dir)
	}
	return fmt.Sprintf("Deleted %s that this run does not produce, in %s.", files, where)
}

const maxNamedFolders = 5

func reportDrift(stdout io.Writer, drift []string) error {
	if len(drift) == 0 {
		return nil
	}
	_, _ = fmt.Fprintln(stdout, strings.Join(drift, "\n"))
	return errors.New("the generated code is out of date: run the same command without --check")
}

// progressOn is silent unless a person is watching, so that go generate and CI logs stay quiet.
func progressOn(stderr io.Writer) func(step string) {
	if file, ok := stderr.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		return func(step string) { _, _ = fmt.Fprintln(stderr, step) }
	}
	return func(string) {}
}

package main

import (
	"errors"
	"fmt"
	"go/token"
	"slices"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kubesynth/kubesynth/internal/cli/convert"
	"github.com/kubesynth/kubesynth/manifest"
)

func init() { commands = append(commands, newConvertCommand) }

var convertFormats = []string{"go", "json", "hcl"}

type convertFlags struct {
	manifest.Options
	format, packageName string
	skipValidation      bool
}

func newConvertCommand() *cobra.Command {
	var flags convertFlags
	command := &cobra.Command{
		Use:   "convert FILE...",
		Short: "Turn Kubernetes YAML into typed Go, Terraform JSON or HCL",
		Long: `Convert reads Kubernetes manifests, in YAML or JSON, from files and folders, or
from standard input for "-". It writes the result to standard output and
notices to standard error. It needs neither Node.js nor a cluster.

An object that the provider's own resource would change, or that has none,
becomes a kubernetes_manifest, with a notice that names the reason.`,
		Example: `  kubesynth convert deployment.yaml > main.go
  kubesynth convert k8s/ --package shop > shop/resources.go
  helm template shop ./chart | kubesynth convert - --namespace shop --to hcl > main.tf
  kubectl get deployment,service -n shop -o yaml | kubesynth convert - --import --to json > main.tf.json`,
		RunE: flags.run,
	}
	set := command.Flags()
	set.StringVar(&flags.format, "to", "go", "what to write: go, json or hcl")
	set.StringVar(&flags.packageName, "package", "main", "the Go package: main is a whole program, any other holds one function")
	set.StringVarP(&flags.Namespace, "namespace", "n", "", `the namespace of objects that name none (default "default")`)
	set.BoolVar(&flags.Strict, "strict", false, "fail when an object needs kubernetes_manifest")
	set.BoolVar(&flags.Import, "import", false, "adopt objects that are already in the cluster")
	set.BoolVar(&flags.Wait, "wait", false, "have apply wait for rollouts, Jobs, Pods, claims and load balancers")
	set.BoolVar(&flags.skipValidation, "skip-validation", false, "convert an object even if it would not pass synth")
	_ = command.RegisterFlagCompletionFunc("to", cobra.FixedCompletions(convertFormats, cobra.ShellCompDirectiveNoFileComp))
	return command
}

func (f *convertFlags) run(cmd *cobra.Command, paths []string) error {
	switch {
	case len(paths) == 0:
		return usageErrorf(`name a file or a folder to convert, or "-" for standard input`)
	case !slices.Contains(convertFormats, f.format):
		return usageErrorf("--to must be go, json or hcl, not %q", f.format)
	case !token.IsIdentifier(f.packageName) || f.packageName == "_":
		return usageErrorf("--package must be a Go package's name, not %q", f.packageName)
	case f.format != "go" && cmd.Flags().Changed("package"):
		return usageErrorf("--package goes only with --to go")
	case f.Namespace != "" && len(validation.IsDNS1123Label(f.Namespace)) > 0:
		return usageErrorf("--namespace must be at most 63 lower-case letters, digits and inner hyphens, not %q", f.Namespace)
	}
	sources := make([]manifest.Source, len(paths))
	for i, path := range paths {
		sources[i] = manifest.Files(path)
		if path == "-" {
			sources[i] = manifest.Reader("stdin", cmd.InOrStdin())
		}
	}
	set, err := manifest.Load(f.Options, sources...)
	if err != nil {
		return err
	}
	if !f.skipValidation {
		if err := convert.Validate(set); err != nil {
			return errors.Join(err, errors.New("fix the input, or pass --skip-validation to convert it as it is"))
		}
	}
	output, err := f.render(set)
	if err != nil {
		return err
	}
	for _, notice := range set.Notices {
		_, _ = fmt.Fprintln(cmd.ErrOrStderr(), "notice:", notice)
	}
	_, err = cmd.OutOrStdout().Write(output)
	return err
}

func (f *convertFlags) render(set *manifest.Set) ([]byte, error) {
	switch f.format {
	case "json":
		return convert.JSON(set)
	case "hcl":
		return convert.HCL(set), nil
	default:
		return convert.Go(set, f.packageName)
	}
}

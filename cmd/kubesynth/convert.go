package main

import (
	"go/token"
	"slices"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kubesynth/kubesynth/internal/cli/convert"
	"github.com/kubesynth/kubesynth/internal/k8s/apprules"
	"github.com/kubesynth/kubesynth/manifest"
)

func init() { commands = append(commands, newConvertCommand) }

func newConvertCommand() *cobra.Command {
	var options convert.Options
	options.Forms = &manifest.Forms{}
	var external []string
	command := &cobra.Command{
		Use:   "convert FILE...",
		Short: "Turn Kubernetes YAML into typed Go, Terraform JSON or HCL",
		Long: `Convert reads Kubernetes manifests, in YAML or JSON, from files and folders, or
from standard input for "-". It writes the result to standard output and
errors, warnings and notices to standard error. It needs neither Node.js nor a
cluster.

An object that the provider's own resource would change, or that has none,
becomes a kubernetes_manifest, with a notice that names the reason. When an edit
changes a deployed object from one to the other, the apply stops because the
object exists, and deletes nothing. Convert again with --adopt for that object.`,
		Example: `  kubesynth convert deployment.yaml > main.go
  kubesynth convert k8s/ --package shop > shop/resources.go
  kubesynth convert k8s/ --external Secret/shop/db-password --fail-on-warnings > main.go
  helm template shop ./chart | kubesynth convert - --namespace shop --to hcl > main.tf
  kubectl get deployment,service -n shop -o yaml | kubesynth convert - --import --to json > main.tf.json`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			if err := checkConvertFlags(cmd, paths, options); err != nil {
				return err
			}
			for _, text := range external {
				object, err := apprules.ParseExternal(text)
				if err != nil {
					return usageErrorf("--external: %w", err)
				}
				options.Check.External = append(options.Check.External, object)
			}
			return convert.Run(paths, options, cmd.InOrStdin(), cmd.OutOrStdout(), cmd.ErrOrStderr())
		},
	}
	set := command.Flags()
	set.StringVar(&options.Format, "to", "go", "what to write: go, json or hcl")
	set.StringVar(&options.Package, "package", "main", "the Go package: main is a whole program, any other holds one function")
	set.StringVarP(&options.Namespace, "namespace", "n", "", `the namespace of objects that name none (default "default")`)
	set.BoolVar(&options.Strict, "strict", false, "fail when an object needs kubernetes_manifest")
	set.BoolVar(&options.Import, "import", false, "adopt objects that are already in the cluster")
	set.StringSliceVar(&options.Forms.Adopt, "adopt", nil, "import only these objects, as `KIND[/[NAMESPACE/]NAME]`; may be repeated")
	set.StringSliceVar(&options.Forms.Typed, "typed", nil, "fail when one of these objects needs kubernetes_manifest, as `KIND[/[NAMESPACE/]NAME]`")
	set.StringSliceVar(&options.Forms.Untyped, "untyped", nil, "make these objects a kubernetes_manifest, as `KIND[/[NAMESPACE/]NAME]`")
	set.BoolVar(&options.Forms.NoRemovedBlocks, "no-removed-blocks", false, "for Terraform before 1.7: let it delete an object whose type of resource changes")
	set.BoolVar(&options.Wait, "wait", false, "have apply wait for rollouts, Jobs, Pods, claims and load balancers")
	set.BoolVar(&options.SkipValidation, "skip-validation", false, "convert an object even if it would not pass synth")
	set.BoolVar(&options.FailOnWarnings, "fail-on-warnings", false, "fail when a rule gives a warning")
	set.StringSliceVar(&options.Check.Disable, "disable-rules", nil, "turn off the rules of these `NAMES`, as tf.DisableRules does")
	set.StringSliceVar(&external, "external", nil, "an object that something else makes, as `KIND/[NAMESPACE/]NAME`; may be repeated")
	set.StringArrayVar(&options.CRDPaths, "crds", nil, "check custom resources against the definitions in this file or folder at `PATH`, without deploying them; may be repeated")
	command.MarkFlagsMutuallyExclusive("skip-validation", "fail-on-warnings")
	_ = command.RegisterFlagCompletionFunc("to", cobra.FixedCompletions(convert.Formats, cobra.ShellCompDirectiveNoFileComp))
	return command
}

func checkConvertFlags(cmd *cobra.Command, paths []string, options convert.Options) error {
	switch {
	case len(paths) == 0:
		return usageErrorf(`name a file or a folder to convert, or "-" for standard input`)
	case slices.Contains(paths, "-") && slices.Contains(options.CRDPaths, "-"):
		return usageErrorf("standard input can hold the objects or the --crds, but not both")
	case !slices.Contains(convert.Formats, options.Format):
		return usageErrorf("--to must be go, json or hcl, not %q", options.Format)
	case !token.IsIdentifier(options.Package) || options.Package == "_":
		return usageErrorf("--package must be a Go package's name, not %q", options.Package)
	case options.Format != "go" && cmd.Flags().Changed("package"):
		return usageErrorf("--package goes only with --to go")
	case options.Namespace != "" && len(validation.IsDNS1123Label(options.Namespace)) > 0:
		return usageErrorf("--namespace must be at most 63 lower-case letters, digits and inner hyphens, not %q", options.Namespace)
	}
	return nil
}

package main

import (
	"github.com/spf13/cobra"

	"github.com/kubesynth/kubesynth/internal/cli/render"
	"github.com/kubesynth/kubesynth/internal/k8s/load/stacks"
)

func init() { commands = append(commands, newRenderCommand) }

func newRenderCommand() *cobra.Command {
	var source stacks.Source
	command := &cobra.Command{
		Use:   "render [STACK]",
		Short: "Print a stack as the Kubernetes YAML that the provider will send",
		Long: `Render prints the Kubernetes objects of a synthesized stack, with the provider's
defaults, in an order that kubectl apply accepts. Run "cdktf synth" or "go run ."
first. STACK can be left out if the app has only one.

Values that only Terraform knows are marked; --plan fills them in. Secret values
are masked. An API server refuses each object that has a mark or a mask. Notices
go to standard error. It needs neither Node.js nor a cluster.`,
		Example: `  kubesynth render > shop.yaml
  kubesynth render production --show-secrets | kubectl apply --dry-run=server -f -
  terraform show -json plan | kubesynth render --plan -`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := completeSource(cmd, args, &source); err != nil {
				return err
			}
			return render.Run(source, cmd.OutOrStdout(), cmd.ErrOrStderr())
		},
	}
	addSourceFlags(command, &source)
	command.Flags().BoolVar(&source.Reveal, "show-secrets", false, "print the values of Secrets, and those that the plan marks as sensitive")
	return command
}

// addSourceFlags adds the flags of a command that reads an app's objects.
func addSourceFlags(command *cobra.Command, source *stacks.Source) {
	command.Flags().StringVar(&source.Output, "output", "", "read the synthesized stacks in `DIR` (default: cdktf.json's output, or cdktf.out)")
	command.Flags().StringVar(&source.Plan, "plan", "", "read the plan in `FILE`, from terraform show -json, or \"-\" for standard input")
	command.MarkFlagsMutuallyExclusive("output", "plan")
}

// completeSource adds what flags do not give.
func completeSource(cmd *cobra.Command, args []string, source *stacks.Source) error {
	if cmd.Flags().Changed("plan") && source.Plan == "" {
		return usageErrorf(`--plan needs a file, or "-" for standard input`)
	}
	if source.Stdin = cmd.InOrStdin(); len(args) > 0 {
		source.Stack = args[0]
	}
	return nil
}

package main

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/kubesynth/kubesynth/internal/cli/graph"
	"github.com/kubesynth/kubesynth/internal/k8s/load/stacks"
)

func init() { commands = append(commands, newGraphCommand) }

func newGraphCommand() *cobra.Command {
	var source stacks.Source
	var format string
	command := &cobra.Command{
		Use:   "graph [STACK]",
		Short: "Draw a stack's objects, and the links between them",
		Long: `Graph draws the Kubernetes objects of a synthesized stack by namespace, with what
routes to, mounts, selects and scales what. Run "cdktf synth" or "go run ." first.
STACK can be left out if the app has only one.

A dashed object is named but not declared, and a red link is broken. It needs
neither Node.js nor a cluster.`,
		Example: `  kubesynth graph > shop.mmd
  kubesynth graph production --format dot | dot -Tsvg > production.svg
  terraform show -json plan | kubesynth graph --plan -`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if !slices.Contains(graph.Formats, format) {
				return usageErrorf("--format must be mermaid or dot, not %q", format)
			}
			if err := completeSource(cmd, args, &source); err != nil {
				return err
			}
			return graph.Run(source, format, cmd.OutOrStdout(), cmd.ErrOrStderr())
		},
	}
	addSourceFlags(command, &source)
	command.Flags().StringVar(&format, "format", "mermaid", "what to write: mermaid or dot")
	_ = command.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(graph.Formats, cobra.ShellCompDirectiveNoFileComp))
	return command
}

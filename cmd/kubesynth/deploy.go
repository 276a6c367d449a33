package main

import (
	"context"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/kubesynth/kubesynth/internal/cli/deploy"
)

func init() { commands = append(commands, newDeployCommand, newDestroyCommand) }

func newDeployCommand() *cobra.Command {
	var options deploy.Options
	command := applying(&options, deploy.Deploy, &cobra.Command{
		Use:   "deploy [STACK...]",
		Short: "Show what would change, apply it, and watch the pods",
		Long: `Deploy runs the "app" of cdktf.json. For each stack it then plans with your
Terraform or OpenTofu, checks the plan, shows the changes, asks, applies exactly
that plan, and watches the pods. It explains a pod that is stuck.

A STACK may be a pattern such as 'prod-*', and can be left out if the app has one.
The stacks that it depends on come first, and the others run side by side.

An object keeps its uid when its address, form, apiVersion or stack changes. What
the provider cannot do in place, deploy does through the API, and shows it first.

The exit code is 0 only when every workload that the program waits for runs the
declared version, also if nothing had to change. After a failure or Ctrl-C, deploy
the mended program or the earlier one. It shares its state with "cdktf deploy".`,
		Example: `  kubesynth deploy
  kubesynth deploy --adopt
  kubesynth deploy production --var tag=1.4.2 --auto-approve
  kubesynth deploy 'prod-*' --timeout 20m --outputs-file outputs.json`,
	})
	command.Flags().BoolVar(&options.Adopt, "adopt", false, "take over the declared objects that exist already, as from kubectl or Helm")
	command.Flags().StringVar(&options.OutputsFile, "outputs-file", "", "write the outputs that are not sensitive to `FILE`, as JSON")
	return command
}

func newDestroyCommand() *cobra.Command {
	return applying(&deploy.Options{}, deploy.Destroy, &cobra.Command{
		Use:   "destroy [STACK...]",
		Short: "Delete what some stacks have deployed",
		Long: `Destroy plans the deletion of some stacks, shows it with the data that would go,
asks once, and destroys each stack before those that it depends on.

Data goes only if you type "yes", or pass --allow data-loss. A stack that another
deployed stack depends on goes only together with that one.`,
		Example: `  kubesynth destroy preview
  kubesynth destroy '*' --auto-approve --allow data-loss`,
	})
}

// applying completes a command that changes the cluster.
func applying(options *deploy.Options, run func(context.Context, deploy.Options, io.Reader, io.Writer, io.Writer) error, command *cobra.Command) *cobra.Command {
	completePlanning := addPlanningFlags(command, &options.Planning)
	flags := command.Flags()
	flags.BoolVar(&options.AutoApprove, "auto-approve", false, "go on without asking")
	flags.BoolVar(&options.SkipSynth, "skip-synth", false, "take the stacks of the last synth")
	flags.DurationVar(&options.Timeout, "timeout", 0, "wait at most `DURATION` for each object (default: its own Timeouts, or 10m)")
	command.RunE = func(cmd *cobra.Command, args []string) error {
		if options.Timeout < 0 {
			return usageErrorf("--timeout cannot be negative")
		}
		if err := completePlanning(args); err != nil {
			return err
		}
		ctx, stop := interruptible(cmd)
		defer stop()
		context.AfterFunc(ctx, stop)                            // A second Ctrl-C ends this process.
		signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // An apply must not end with a "| head".
		return asUsage(run(ctx, *options, cmd.InOrStdin(), cmd.OutOrStdout(), cmd.ErrOrStderr()))
	}
	return command
}

package main

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kubesynth/kubesynth/internal/cli/check"
	"github.com/kubesynth/kubesynth/internal/cli/deploy"
)

func init() { commands = append(commands, newCheckCommand) }

func newCheckCommand() *cobra.Command {
	var options check.Options
	var asDeploy bool
	command := &cobra.Command{
		Use:   "check [STACK...]",
		Short: "Say what a plan will do to a deployed app, before it is applied",
		Long: `Check plans synthesized stacks with your Terraform or OpenTofu. It shows what would
change, and reports what the apply would lose, fail on or leave undone. It keeps
each plan, and prints the command that applies exactly that. Run "go run ." first.
A STACK may be a pattern such as 'prod-*', and can be left out if the app has one.

With --plan it reads a plan of any Terraform configuration instead. STACK then
says which of the app's stacks that plan is of.

The settings of the last synth hold. If the program adds rules of its own, check
runs the "app" of cdktf.json, so that they see the planned values.

It changes neither the cluster nor the state, and prints no secret. The exit code
is 0 without errors, 1 with errors or if planning fails, and 2 for a wrong call.`,
		Example: `  kubesynth check production --var tag=1.4.2 --server
  kubesynth check '*' --deploy --markdown > comment.md
  kubesynth check --allow data-loss:kubernetes_namespace_v1.preview
  terraform show -json plan | kubesynth check --plan - --json`,
	}
	completePlanning := addPlanningFlags(command, &options)
	command.RunE = func(cmd *cobra.Command, args []string) error {
		if err := errors.Join(completeSource(cmd, args, &options.Source), completePlanning(args)); err != nil {
			return err
		}
		ctx := cmd.Context()
		if asDeploy {
			options.Preview = deploy.Preview
		}
		if options.Source.Plan == "" { // Terraform must get the time to unlock the state.
			var stop func()
			ctx, stop = interruptible(cmd)
			defer stop()
		} else if len(args) > 1 {
			return usageErrorf("a plan is of one stack, and %d are named", len(args))
		}
		return asUsage(check.Run(ctx, options, cmd.OutOrStdout(), cmd.ErrOrStderr()))
	}
	addSourceFlags(command, &options.Source)
	flags := command.Flags()
	flags.BoolVar(&options.Server, "server", false, "also send the planned objects to the provider's cluster, as a server-side dry run")
	flags.BoolVar(&asDeploy, "deploy", false, "judge what kubesynth deploy would do, and not a plain apply; keeps no plan")
	flags.BoolVar(&options.JSON, "json", false, "print only the findings, as a JSON list")
	flags.BoolVar(&options.Markdown, "markdown", false, "print the changes and the findings as a comment for a pull request")
	flags.StringArrayVar(&options.CRDs, "crds", nil, "read custom kinds' rules on changes from the definitions at `PATH`; can be repeated")
	command.MarkFlagsMutuallyExclusive("json", "markdown")
	command.MarkFlagsMutuallyExclusive("plan", "deploy")
	command.MarkFlagsMutuallyExclusive("plan", "var")
	command.MarkFlagsMutuallyExclusive("plan", "var-file")
	return command
}

// addPlanningFlags adds those of a command that plans stacks. Its result adds what needs parsing, and the stacks.
func addPlanningFlags(command *cobra.Command, options *check.Options) (complete func(stacks []string) error) {
	flags := command.Flags()
	allowed := flags.StringArray("allow", nil, "accept the findings of `RULE[:ADDRESS]`; can be repeated")
	flags.StringArrayVar(&options.Vars, "var", nil, "set a Terraform variable, as `NAME=VALUE`; can be repeated")
	flags.StringArrayVar(&options.VarFiles, "var-file", nil, "read Terraform variables from `FILE`; can be repeated")
	return func(stacks []string) error {
		options.Stacks = stacks
		for _, variable := range options.Vars {
			if !strings.Contains(variable, "=") {
				return usageErrorf("--var takes NAME=VALUE")
			}
		}
		for _, text := range *allowed {
			allowance, err := check.ParseAllowance(text)
			if err != nil {
				return usageErrorf("--allow: %w", err)
			}
			options.Allow = append(options.Allow, allowance)
		}
		return nil
	}
}

func asUsage(err error) error {
	if errors.As(err, new(check.InputError)) {
		return usageError{err}
	}
	return err
}

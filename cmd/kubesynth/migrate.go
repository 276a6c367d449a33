package main

import (
	"github.com/spf13/cobra"

	"github.com/kubesynth/kubesynth/internal/cli/migrate"
)

func init() { commands = append(commands, newMigrateCommand) }

func newMigrateCommand() *cobra.Command {
	var mode migrate.Mode
	command := &cobra.Command{
		Use:   "migrate [--diff] [--partial] PACKAGES",
		Short: "Move a Go program from the official Kubernetes bindings to kubesynth",
		Long: `Migrate rewrites a program's imports and the values that kubesynth's stricter
types refuse, and updates go.mod, go.sum and cdktf.json. No resource changes its
type or address. The official bindings need not be installed.

If any place cannot be rewritten safely, migrate lists it, changes no file and
exits with 1.`,
		Example: `  kubesynth migrate --diff ./...
  kubesynth migrate ./...`,
		RunE: func(cmd *cobra.Command, patterns []string) error {
			if len(patterns) == 0 {
				return usageErrorf("name the packages to migrate, such as ./...")
			}
			ctx, stop := interruptible(cmd)
			defer stop()
			options := migrate.Options{Dir: ".", Patterns: patterns, Version: version()}
			return migrate.Run(ctx, options, mode, cmd.OutOrStdout(), cmd.ErrOrStderr())
		},
	}
	command.Flags().BoolVar(&mode.Diff, "diff", false, "print the changes as a unified diff, and write nothing")
	command.Flags().BoolVar(&mode.Partial, "partial", false, "write the safe changes even if some places are left to rewrite by hand")
	return command
}

package main

import (
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/kubesynth/kubesynth/internal/cli/migrate"
)

func init() { commands = append(commands, newMigrateCommand) }

func newMigrateCommand() *cobra.Command {
	var diff, partial bool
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
			result, err := migrate.Plan(ctx, migrate.Options{Dir: ".", Patterns: patterns, Version: version()})
			if err != nil {
				return err
			}
			write := !diff && (partial || len(result.Problems) == 0)
			if diff {
				err = result.Diff(cmd.OutOrStdout())
			} else if write {
				err = result.Write()
			}
			if err != nil {
				return err
			}
			return reportMigration(cmd.OutOrStdout(), cmd.ErrOrStderr(), result, write)
		},
	}
	command.Flags().BoolVar(&diff, "diff", false, "print the changes as a unified diff, and write nothing")
	command.Flags().BoolVar(&partial, "partial", false, "write the safe changes even if some places are left to rewrite by hand")
	return command
}

func reportMigration(stdout, stderr io.Writer, result *migrate.Result, written bool) error {
	if written {
		for _, file := range result.Files {
			_, _ = fmt.Fprintln(stdout, file.Name)
		}
	}
	for _, finding := range slices.Concat(result.Notes, result.Problems) {
		_, _ = fmt.Fprintln(stderr, migrate.Describe(finding))
	}
	switch left := len(result.Problems); {
	case left > 0 && written:
		return fmt.Errorf("places left to rewrite by hand: %d", left)
	case left > 0:
		return fmt.Errorf("no file was changed; places that cannot be rewritten safely: %d", left)
	case len(result.Files) == 0:
		_, _ = fmt.Fprintln(stderr, "Nothing to migrate: these packages do not use the official Kubernetes bindings.")
	}
	return nil
}

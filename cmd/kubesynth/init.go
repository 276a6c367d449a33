package main

import (
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kubesynth/kubesynth/internal/cli/scaffold"
)

func init() { commands = append(commands, newInitCommand) }

func newInitCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "init [FOLDER]",
		Short: "Write a small working project",
		Long: `Init writes main.go, main_test.go, cdktf.json and .gitignore for a namespace and a
CronJob into a folder, by default the current one, and prints the next steps.

It overwrites nothing. An existing .gitignore gains the lines that keep the output
and the state out of git. It refuses a folder that has Go files or a cdktf.json.`,
		Example: "  kubesynth init infra",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			dir := "."
			if len(args) == 1 {
				dir = args[0]
			}
			if dir == "" {
				return usageErrorf("the folder's name is empty: leave it out to use the current folder")
			}
			names, err := scaffold.Write(dir)
			if err != nil {
				return err
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "Wrote %s.\n\n%s", strings.Join(names, ", "), scaffold.NextSteps(dir, downloadedVersion()))
			return err
		},
	}
}

// downloadedVersion is the version at which the go command downloaded this program. A build in a
// checkout may have a version too, but no checksum, and nothing says that go get could find it.
func downloadedVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Sum != "" {
		return info.Main.Version
	}
	return ""
}

package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"
)

const (
	exitOK      = 0
	exitFailure = 1
	exitUsage   = 2
)

// commands holds a constructor for each subcommand. Each command's file adds its own in init.
var commands []func() *cobra.Command

// usageError is a mistake on the command line that only a command's RunE can see.
type usageError struct{ error }

// usageErrorf returns an error that ends the program with exitUsage and a pointer to the help.
func usageErrorf(format string, args ...any) error {
	return usageError{fmt.Errorf(format, args...)}
}

// run executes one command line and returns its exit code.
func run(args []string, stdin io.Reader, stdout, stderr io.Writer) (code int) {
	defer func() {
		if cause := recover(); cause != nil {
			_, _ = fmt.Fprintf(stderr, "kubesynth: internal error: %v\nThis is a bug in kubesynth. Please report it with the command and its input.\n", cause)
			code = exitFailure
		}
	}()

	root := newRootCommand()
	// cobra reads os.Args when it is given nil.
	root.SetArgs(append([]string{}, args...))
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)

	started := false
	onStart(root, func() { started = true })

	failed, err := root.ExecuteC()
	if err == nil {
		return exitOK
	}
	_, _ = fmt.Fprintf(stderr, "kubesynth: %v\n", err)
	if !started || errors.As(err, new(usageError)) {
		_, _ = fmt.Fprintf(stderr, "Run '%s --help' for usage.\n", failed.CommandPath())
		return exitUsage
	}
	return exitFailure
}

// onStart calls notify before any command's RunE. An error from earlier than
// that is cobra's own, about flags or arguments, and has no type to tell it by.
func onStart(command *cobra.Command, notify func()) {
	if runE := command.RunE; runE != nil {
		command.RunE = func(cmd *cobra.Command, args []string) error {
			notify()
			return runE(cmd, args)
		}
	}
	for _, child := range command.Commands() {
		onStart(child, notify)
	}
}

// interruptible returns a context that Ctrl-C cancels, for commands that must clean up before they exit.
func interruptible(cmd *cobra.Command) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
}

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "kubesynth",
		Short: "Typed Go for Kubernetes and Terraform",
		Long: `kubesynth writes typed Go constructs for CDK for Terraform.

The exit code is 0 on success, 1 when the work failed or a check found
something, and 2 when the command line is wrong.`,
		Example: `  kubesynth deploy
  kubesynth generate provider hashicorp/google@7.33.0 --out gen/google
  kubesynth generate module ./modules/network --out gen/network
  kubesynth convert deployment.yaml > deployment.go
  kubesynth render --show-secrets | kubectl apply --dry-run=server -f -
  kubesynth migrate --diff ./...`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetVersionTemplate("kubesynth {{.Version}}\n")
	root.AddCommand(&cobra.Command{
		Use:     "version",
		Short:   "Print the version",
		Example: "  kubesynth version",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := fmt.Fprintln(cmd.OutOrStdout(), "kubesynth", root.Version)
			return err
		},
	})
	for _, newCommand := range commands {
		root.AddCommand(newCommand())
	}
	return root
}

// version is the module version that the go command recorded in this binary.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

package main

import (
	"errors"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/stretchr/testify/assert"
)

// outcome is what a command line left behind.
type outcome struct {
	code           int
	stdout, stderr string
}

// kubesynth runs a command line in this process, with stdin as its input.
func kubesynth(stdin string, args ...string) outcome {
	var stdout, stderr strings.Builder
	code := run(args, strings.NewReader(stdin), &stdout, &stderr)
	return outcome{code, stdout.String(), stderr.String()}
}

func TestRootAnswersOnStdout(t *testing.T) {
	for line, want := range map[string]string{
		"":                      "Examples:",
		"--help":                "Examples:",
		"version":               "kubesynth " + version() + "\n",
		"--version":             "kubesynth " + version() + "\n",
		"completion bash":       "__start_kubesynth",
		"completion zsh":        "#compdef kubesynth",
		"completion fish":       "complete -c kubesynth",
		"completion powershell": "Register-ArgumentCompleter",
	} {
		got := kubesynth("", strings.Fields(line)...)
		assert.Equal(t, exitOK, got.code, line)
		assert.Contains(t, got.stdout, want, line)
		assert.Empty(t, got.stderr, line)
	}
}

func TestExitCodes(t *testing.T) {
	registered := commands
	t.Cleanup(func() { commands = registered })
	commands = []func() *cobra.Command{func() *cobra.Command {
		return &cobra.Command{Use: "try", Args: cobra.ExactArgs(1), RunE: func(_ *cobra.Command, args []string) error {
			switch args[0] {
			case "panic":
				panic("out of range")
			case "usage":
				return usageErrorf("--to must be go")
			}
			return errors.New("disk full")
		}}
	}}

	for _, test := range []struct {
		line   string
		code   int
		stderr string
	}{
		{"versin", exitUsage, "Did you mean this?\n\tversion"},
		{"--nope", exitUsage, "unknown flag: --nope\nRun 'kubesynth --help'"},
		{"try", exitUsage, "Run 'kubesynth try --help'"},
		{"try usage", exitUsage, "kubesynth: --to must be go\nRun 'kubesynth try --help'"},
		{"try work", exitFailure, "kubesynth: disk full\n"},
		{"try panic", exitFailure, "internal error: out of range"},
	} {
		got := kubesynth("", strings.Fields(test.line)...)
		assert.Equal(t, test.code, got.code, test.line)
		assert.Contains(t, got.stderr, test.stderr, test.line)
		assert.Empty(t, got.stdout, test.line)
	}
}

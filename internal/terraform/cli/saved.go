package cli

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"golang.org/x/term"
)

// savedPlanName differs from cdktf's own "plan", which a cdktf diff overwrites.
const savedPlanName = "kubesynth.tfplan"

// SavedPlan is a plan that is kept in its root module.
type SavedPlan struct {
	// JSON is what show -json prints.
	JSON []byte
	// Apply is the command that applies exactly this plan.
	Apply string
}

// RunError is what a run that failed has said, without the lines of source that it quoted. It may still hold secrets.
type RunError struct{ Program, Task, Said string }

func (f *RunError) Error() string {
	return fmt.Sprintf("%s could not %s:\n%s", f.Program, f.Task, f.Said)
}

// SavePlan initializes and plans the user's own root module in dir, with all of their environment.
// The arguments go to plan.
func SavePlan(ctx context.Context, dir string, arguments []string) (*SavedPlan, error) {
	binary, err := findBinary()
	if err != nil {
		return nil, err
	}
	run := func(task string, arguments ...string) ([]byte, error) {
		var stdout, stderr bytes.Buffer
		command := exec.CommandContext(ctx, binary, arguments...)
		command.Dir, command.Stdout, command.Stderr = dir, &stdout, &stderr
		// One interrupt lets it unlock the state, and a second does not. A terminal has sent one already.
		command.Cancel = func() error {
			if term.IsTerminal(int(os.Stdin.Fd())) {
				return nil
			}
			return command.Process.Signal(os.Interrupt)
		}
		for name, value := range usersEnvironment() {
			command.Env = append(command.Env, name+"="+value)
		}
		if err := command.Run(); err != nil {
			return nil, &RunError{filepath.Base(binary), task, cmp.Or(strings.TrimSpace(diagnostics(stdout.Bytes())+withoutSource(stderr.String())), err.Error())}
		}
		return stdout.Bytes(), nil
	}

	// A failure must not leave an earlier plan to be applied.
	file := filepath.Join(dir, savedPlanName)
	if err := os.Remove(file); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if _, err := run("initialize the stack", "init", "-input=false", "-no-color"); err != nil {
		return nil, err
	}
	// Terraform keeps the mode of a file that exists, so the plan is private even if this process is killed.
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		return nil, err
	}
	if _, err := run("plan the stack", append([]string{"plan", "-input=false", "-json", "-out=" + savedPlanName}, arguments...)...); err != nil {
		_ = os.Remove(file) // Terraform also saves a plan that failed.
		return nil, err
	}
	text, err := run("show the plan", "show", "-json", savedPlanName)
	program := cmp.Or(os.Getenv(binaryVariable), filepath.Base(binary))
	return &SavedPlan{text, fmt.Sprintf("%s -chdir=%s apply %s", quoted(program), quoted(dir), savedPlanName)}, err
}

// diagnostics returns the errors in the log that -json makes, and the warnings about the same resources.
func diagnostics(log []byte) string {
	var said strings.Builder
	warnings := map[string]string{}
	var failed []string
	for line := range bytes.Lines(log) {
		var entry struct {
			Diagnostic struct{ Severity, Summary, Detail, Address string }
		}
		if json.Unmarshal(line, &entry) != nil {
			continue
		}
		d := entry.Diagnostic
		text := strings.TrimPrefix(d.Address+": "+d.Summary, ": ") + "\n" + strings.TrimLeft(d.Detail+"\n", "\n")
		switch {
		case d.Severity == "error":
			said.WriteString("Error: " + text)
			failed = append(failed, d.Address)
		case d.Severity == "warning" && d.Address != "":
			warnings[d.Address] += "Warning: " + text
		}
	}
	// kubernetes_manifest gives the cause of an error as a warning.
	for _, address := range failed {
		said.WriteString(warnings[address])
		delete(warnings, address)
	}
	return said.String()
}

var sourceLine = regexp.MustCompile(`(?m)^ *(?:\d+:(?: .*)?|[├│].*)\n`)

func withoutSource(printed string) string { return sourceLine.ReplaceAllString(printed, "") }

var plainWord = regexp.MustCompile(`^[\w./:@%+=,-]+$`)

// quoted makes one word for a shell.
func quoted(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

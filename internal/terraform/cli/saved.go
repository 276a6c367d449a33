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
type RunError struct {
	Program, Task, Said string
	// Errors and Plan are from a plan that failed. Plan is what show -json prints of the part that was planned, or nil.
	Errors []Diagnostic
	Plan   []byte
}

// Diagnostic is an error or a warning of Terraform's.
type Diagnostic struct {
	Severity, Summary, Detail, Address string
	// Snippet has the line of source that it is about.
	Snippet struct{ Code string }
}

func (f *RunError) Error() string {
	return fmt.Sprintf("%s could not %s:\n%s", f.Program, f.Task, f.Said)
}

// SavePlan initializes and plans the user's own root module in dir, with all of their environment.
// The arguments go to plan.
//
// It does not use terraform-exec, which drops TF_WORKSPACE and so would plan against another state.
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
			errs, said := diagnostics(stdout.Bytes())
			said = cmp.Or(strings.TrimSpace(said+withoutSource(stderr.String())), err.Error())
			return nil, &RunError{Program: filepath.Base(binary), Task: task, Said: said, Errors: errs}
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
		// Terraform also saves a plan that failed.
		if failure, _ := errors.AsType[*RunError](err); failure.Errors != nil {
			failure.Plan, _ = run("show the plan", "show", "-json", savedPlanName)
		}
		_ = os.Remove(file)
		return nil, err
	}
	text, err := run("show the plan", "show", "-json", savedPlanName)
	program := cmp.Or(os.Getenv(binaryVariable), filepath.Base(binary))
	return &SavedPlan{text, fmt.Sprintf("%s -chdir=%s apply %s", quoted(program), quoted(dir), savedPlanName)}, err
}

// diagnostics returns the errors in the log that -json makes, and their text with the warnings about the same resources.
func diagnostics(log []byte) (errs []Diagnostic, _ string) {
	var said strings.Builder
	warnings := map[string]string{}
	for line := range bytes.Lines(log) {
		var entry struct{ Diagnostic Diagnostic }
		if json.Unmarshal(line, &entry) != nil {
			continue
		}
		d := entry.Diagnostic
		text := strings.TrimPrefix(d.Address+": "+d.Summary, ": ") + "\n" + strings.TrimLeft(d.Detail+"\n", "\n")
		switch {
		case d.Severity == "error":
			said.WriteString("Error: " + text)
			errs = append(errs, d)
		case d.Severity == "warning" && d.Address != "":
			warnings[d.Address] += "Warning: " + text
		}
	}
	// kubernetes_manifest gives the cause of an error as a warning.
	for _, d := range errs {
		said.WriteString(warnings[d.Address])
		delete(warnings, d.Address)
	}
	return errs, said.String()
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

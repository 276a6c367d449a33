// Package program runs the user's program as the cdktf CLI does: to synthesize, or to answer a question about a plan.
package program

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/base/files"
	"github.com/kubesynth/kubesynth/internal/core/inspect"
	"github.com/kubesynth/kubesynth/internal/terraform/project"
)

// ErrNone says that there is no program to run.
var ErrNone = errors.New(`no cdktf.json has an "app" that runs the program`)

// ErrNotInstalled is wrapped if the shell does not find the program's command.
var ErrNotInstalled = errors.New("its command is not installed")

// Program is the "app" of a cdktf.json.
type Program struct {
	// Dir is the folder of that file.
	Dir              string
	command, context string
}

// Find returns the program of the project in or above the first of some folders that is in one.
func Find(dirs ...string) (*Program, error) {
	for _, dir := range dirs {
		file, found := files.Find(dir, project.FileName)
		if !found {
			continue
		}
		settings, err := project.Read(file)
		if err != nil {
			return nil, err
		}
		if app, _ := settings.App.(string); app != "" {
			context, _ := json.Marshal(settings.CLIContext(file)) // It was read from JSON.
			return &Program{filepath.Dir(file), app, string(context)}, nil
		}
		break
	}
	return nil, ErrNone
}

// run has the program write JSON into a folder.
func (p *Program) run(ctx context.Context, outdir string, printed io.Writer, env ...string) error {
	const commandNotFound = 127
	shell := []string{"sh", "-c"}
	if runtime.GOOS == "windows" {
		shell = []string{"cmd", "/C"}
	}
	command := exec.CommandContext(ctx, shell[0], shell[1], p.command) //nolint:gosec // It is the user's own command.
	command.Dir, command.Stdout, command.Stderr, command.WaitDelay = p.Dir, printed, printed, time.Second
	command.Env = slices.Concat(os.Environ(), env, []string{"CDKTF_OUTDIR=" + outdir, "CDKTF_CONTEXT_JSON=" + p.context, "SYNTH_HCL_OUTPUT=false"})
	err := command.Run()
	if failure, failed := errors.AsType[*exec.ExitError](err); failed && failure.ExitCode() == commandNotFound {
		return fmt.Errorf("%w: %s", ErrNotInstalled, p.command)
	} else if err != nil {
		return fmt.Errorf("%q fails with %w", p.command, err)
	}
	return nil
}

// Synth runs the program, and returns the folder that it has written.
func (p *Program) Synth(ctx context.Context, printed io.Writer) (string, error) {
	setting, err := project.OutputSetting(p.Dir)
	if err != nil {
		return "", err
	}
	outdir := project.Resolve(p.Dir, setting)
	before := project.SynthesizedAt(outdir)
	if err := p.run(ctx, setting, printed); err != nil {
		return "", err
	}
	if project.SynthesizedAt(outdir).Equal(before) {
		return "", fmt.Errorf(`%q has synthesized nothing into %s; have it call tf.Main or Synth, and name any other folder as the "output" of cdktf.json`, p.command, outdir)
	}
	return outdir, nil
}

// Ask runs the program into a temporary folder, and returns its answer.
func (p *Program) Ask(ctx context.Context, request inspect.PlanRequest) (findings []diag.Finding, err error) {
	err = files.InTempDir("kubesynth-check-", func(dir string) error {
		requestFile := filepath.Join(dir, "request.json")
		request.Answer = filepath.Join(dir, "answer.json")
		text, err := json.Marshal(request)
		if err == nil {
			err = os.WriteFile(requestFile, text, 0o600)
		}
		if err != nil {
			return err
		}
		var printed bytes.Buffer
		failure := p.run(ctx, filepath.Join(dir, "out"), &printed, inspect.PlanVariable+"="+requestFile)

		// The answer counts even if the program fails afterwards.
		switch text, err = os.ReadFile(request.Answer); {
		case err == nil:
			return json.Unmarshal(text, &findings)
		case failure == nil:
			return fmt.Errorf("%q does not synthesize the stack %s", p.command, request.Stack)
		case errors.Is(failure, ErrNotInstalled):
			return failure
		}
		return fmt.Errorf("%w:\n%s", failure, bytes.TrimSpace(printed.Bytes()))
	})
	return findings, err
}

// Package program runs the user's own Helm, Kustomize or kubectl, within limits of time and size.
package program

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"time"
)

// TimeLimit leaves room for a download.
const TimeLimit = 2 * time.Minute

// maxOutputBytes is how much a program may print.
const maxOutputBytes = 32 << 20

// maxMessageBytes is how much of a program's complaint is kept.
const maxMessageBytes = 16 << 10

// An ExitError is a run that the program itself ended with an error.
type ExitError struct {
	Program string
	// Message is what the program wrote to standard error.
	Message string
}

func (e *ExitError) Error() string { return e.Program + " failed: " + e.Message }

// Output runs a program from PATH, with no shell, and returns what it prints.
func Output(limit time.Duration, name string, args ...string) (string, error) {
	printed, err := Run(limit, name, func(string) ([]string, error) { return args, nil }, nil)
	return printed.Out, err
}

// Printed is what a program that has succeeded wrote to standard output and to standard error.
type Printed struct{ Out, Err string }

// Run is [Output] for a program with files in its own temporary folder: prepare writes those that its arguments name, and collect, which may be
// nil, reads what it has left. A signal that would end this process first ends the program and removes that folder.
func Run(limit time.Duration, name string, prepare func(dir string) (args []string, err error), collect func(dir string) error) (printed Printed, err error) {
	ctx, stop := context.WithTimeout(context.Background(), limit)
	defer stop()
	release := holdSignals(stop)
	defer func() {
		if caught := release(); caught != nil {
			printed, err = Printed{}, fmt.Errorf("%s was stopped by the signal %q", name, caught)
		}
	}()
	dir, err := os.MkdirTemp("", "kubesynth-render-")
	if err != nil {
		return Printed{}, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	args, err := prepare(dir)
	if err != nil {
		return Printed{}, err
	}

	stdout := &capped{room: maxOutputBytes, overflow: stop}
	stderr := &capped{room: maxMessageBytes, overflow: func() {}}
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Env = append(os.Environ(), "TMPDIR="+dir) // A program that is killed leaves its files.
	// A child of the program, such as git, may outlive it and keep its output open.
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = stdout, stderr, time.Second
	endWithUs(cmd)

	runtime.LockOSThread() // To the kernel, the parent is this thread.
	err = cmd.Run()
	runtime.UnlockOSThread()
	_, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case stdout.room < 0:
		return Printed{}, fmt.Errorf("%s printed more than the limit of %d MiB", name, maxOutputBytes>>20)
	case err != nil && ctx.Err() != nil:
		return Printed{}, fmt.Errorf("%s did not finish within the limit of %v; if it downloads something, use a local copy", name, limit)
	case exited && stderr.text.Len() > 0:
		return Printed{}, &ExitError{name, strings.TrimPrefix(strings.TrimSpace(stderr.text.String()), "Error: ")}
	case err != nil:
		return Printed{}, fmt.Errorf("%s failed: %w", name, err)
	}
	if collect != nil {
		err = collect(dir)
	}
	return Printed{stdout.text.String(), stderr.text.String()}, err
}

// capped is a writer that drops what it has no room for.
type capped struct {
	text     strings.Builder
	room     int
	overflow func()
}

func (c *capped) Write(data []byte) (int, error) {
	c.text.Write(data[:max(0, min(len(data), c.room))])
	if c.room -= len(data); c.room < 0 {
		c.overflow()
	}
	return len(data), nil
}

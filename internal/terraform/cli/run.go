package cli

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"
)

// noProviderLogs spares a provider the logs that Terraform would parse and drop.
var noProviderLogs = []string{"TF_LOG_SDK=off", "TF_LOG_SDK_PROTO=off", "TF_LOG_SDK_MUX=off", "TF_LOG_SDK_HELPER_SCHEMA=off"}

// An invocation is one run of Terraform in a [Root].
type invocation struct {
	// task continues "could not".
	task      string
	arguments []string
	stdin     []byte
	env       []string
	// onLine gets each line of output as it comes. It may be nil, as may abandon.
	onLine  func([]byte)
	abandon <-chan struct{}
}

// run returns the standard output. That goes through a file, since a pipe would kill Terraform along with this
// process, before it has saved and unlocked its state.
func (r *Root) run(ctx context.Context, call invocation) ([]byte, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	log, err := os.CreateTemp("", "kubesynth-log-")
	if err != nil {
		return nil, err
	}
	_ = os.Remove(log.Name()) // It may hold secrets. Windows refuses until it is closed.
	defer func() { _, _ = log.Close(), os.Remove(log.Name()) }()

	var stdout, stderr bytes.Buffer
	command := exec.Command(r.binary, call.arguments...) //nolint:gosec // It is the user's own program.
	command.Dir, command.Stdin, command.Stdout, command.Stderr, command.WaitDelay = r.Dir, bytes.NewReader(call.stdin), log, &stderr, time.Second
	if call.arguments[0] != "init" { // Git may ask for a passphrase, which takes the terminal's process group.
		command.SysProcAttr = apart()
	}
	for name, value := range usersEnvironment() {
		command.Env = append(command.Env, name+"="+value)
	}
	command.Env = append(command.Env, call.env...)
	if !slices.ContainsFunc(command.Env, func(variable string) bool { return strings.HasPrefix(variable, "TF_LOG") }) {
		command.Env = append(command.Env, noProviderLogs...)
	}
	if r.IsSmall && os.Getenv("GOGC") == "" {
		command.Env = append(command.Env, "GOGC=600")
	}
	runtime.LockOSThread() // To Linux, the parent is this thread.
	defer runtime.UnlockOSThread()
	if err := command.Start(); err != nil {
		return nil, err
	}
	handled := 0
	err = supervise(ctx, command, call.abandon, func() {
		_, _ = stdout.ReadFrom(io.NewSectionReader(log, int64(stdout.Len()), 1<<40))
		for line := range bytes.Lines(stdout.Bytes()[handled:]) {
			if call.onLine == nil || line[len(line)-1] != '\n' {
				break
			}
			call.onLine(line)
			handled += len(line)
		}
	})
	var errs []Diagnostic
	var said string
	if call.arguments[0] == "plan" || call.arguments[0] == "apply" {
		errs, said = diagnostics(stdout.Bytes())
	}
	// Terraform reports a file of variables that it cannot read, and then plans without it and exits with 0.
	if err != nil || errs != nil {
		said = cmp.Or(strings.TrimSpace(said+withoutSource(stderr.String())), fmt.Sprint(err))
		return nil, &RunError{Program: filepath.Base(r.binary), Task: call.task, Said: said, Errors: errs}
	}
	return stdout.Bytes(), nil
}

// supervise waits for a command, and interrupts it when the context ends. A second interrupt may leave half a local
// state, so what is to be abandoned ends with its provider, after which Terraform saves its state in order.
func supervise(ctx context.Context, command *exec.Cmd, abandon <-chan struct{}, poll func()) error {
	ended := make(chan error)
	go func() { ended <- command.Wait() }()
	ticker := time.NewTicker(25 * time.Millisecond)
	defer ticker.Stop()
	for interrupt := ctx.Done(); ; poll() {
		select {
		case err := <-ended:
			poll()
			return err
		case <-interrupt:
			interrupt, _ = nil, command.Process.Signal(os.Interrupt) // It may have ended. On Windows the console has told it.
		case <-abandon:
			abandon = nil
			endProviders(command.Process.Pid)
		case <-ticker.C:
		}
	}
}

// providerProgram starts the name of each provider's process, as far as Linux keeps that.
const providerProgram = "terraform-provi"

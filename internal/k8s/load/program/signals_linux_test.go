package program

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestASignalEndsTheProgramAndRemovesItsFiles(t *testing.T) {
	if script, isRenderer := os.LookupEnv("RENDER_SCRIPT"); isRenderer {
		_, err := Run(TimeLimit, "sh", func(dir string) ([]string, error) {
			return []string{"-c", script}, os.WriteFile(filepath.Join(dir, "values"), nil, 0o600)
		}, nil)
		t.Fatal("the process outlived the signal:", err)
	}
	// Like Helm, it renders on after a signal. Its output ends when it and its child have.
	const stubborn = `trap '' INT TERM; touch "$TMPDIR/own"; (echo started; sleep 60; echo outlived) & wait`
	for signal, script := range map[syscall.Signal]string{
		syscall.SIGINT: stubborn, syscall.SIGTERM: stubborn, syscall.SIGKILL: "echo started; for i in $(seq 600); do sleep 0.1; done; echo outlived",
	} {
		temporary, pipe := t.TempDir(), filepath.Join(t.TempDir(), "pipe")
		require.NoError(t, syscall.Mkfifo(pipe, 0o600))
		renderer := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		renderer.Env = append(os.Environ(), "TMPDIR="+temporary, fmt.Sprintf("RENDER_SCRIPT=exec >%q; %s", pipe, script))
		renderer.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // Without a terminal.
		require.NoError(t, renderer.Start())
		file, err := os.Open(pipe)
		require.NoError(t, err)
		printed := bufio.NewReader(file)
		_, err = printed.ReadString('\n')
		require.NoError(t, err)

		require.NoError(t, renderer.Process.Signal(signal))
		assert.EqualError(t, renderer.Wait(), "signal: "+signal.String())
		rest, err := io.ReadAll(printed)
		require.NoError(t, err)
		assert.Empty(t, string(rest))
		require.NoError(t, file.Close())
		if left, _ := os.ReadDir(temporary); signal != syscall.SIGKILL {
			assert.Empty(t, left, signal)
		}
	}
}

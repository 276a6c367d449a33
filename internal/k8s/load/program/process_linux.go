package program

import (
	"os"
	"os/exec"
	"syscall"
)

// endWithUs has the kernel kill the command when this process ends, and makes its cancellation kill its children too.
func endWithUs(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	// In a group of its own, git could not ask the terminal for a password. A terminal's Ctrl-C reaches all of them anyway.
	if terminal, err := os.Open("/dev/tty"); err == nil {
		_ = terminal.Close()
		return
	}
	cmd.SysProcAttr.Setpgid = true
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}

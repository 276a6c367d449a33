package testbed

import (
	"os/exec"
	"syscall"
)

// dieWithParent has the kernel kill the command when this process ends, which
// covers the panics and timeouts that skip a test's clean-up.
func dieWithParent(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
}

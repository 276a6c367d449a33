//go:build unix && !linux

package cli

import (
	"os/exec"
	"strconv"
	"syscall"
)

// apart keeps a terminal's Ctrl-C from Terraform, which would take ours for a second one.
func apart() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

// endProviders kills those in a process group.
func endProviders(group int) {
	_ = exec.Command("pkill", "-KILL", "-g", strconv.Itoa(group), providerProgram).Run() //nolint:gosec // If this fails, their own timeouts end them.
}

package cli

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
)

// apart keeps a terminal's Ctrl-C from Terraform, which would take ours for a second one. If this process is killed, Terraform stops in order.
func apart() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGINT}
}

// endProviders kills those in a process group.
func endProviders(group int) {
	names, _ := filepath.Glob("/proc/[0-9]*/comm")
	for _, file := range names {
		pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(file)))
		if its, err := syscall.Getpgid(pid); err == nil && its == group {
			if name, _ := os.ReadFile(file); strings.HasPrefix(string(name), providerProgram) {
				_ = syscall.Kill(pid, syscall.SIGKILL) // It may have ended.
			}
		}
	}
}

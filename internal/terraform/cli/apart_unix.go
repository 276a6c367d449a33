//go:build unix && !linux

package cli

import "syscall"

// apart keeps a terminal's Ctrl-C from Terraform, which would take ours for a second one.
func apart() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

package cli

import "syscall"

// apart keeps a terminal's Ctrl-C from Terraform, which would take ours for a second one. If this process is killed, Terraform stops in order.
func apart() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGINT}
}

package cli

import "syscall"

// apart leaves Terraform on the console, since nothing else can interrupt it there.
func apart() *syscall.SysProcAttr { return nil }

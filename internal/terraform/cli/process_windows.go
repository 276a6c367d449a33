package cli

import "syscall"

// apart leaves Terraform on the console, since nothing else can interrupt it there.
func apart() *syscall.SysProcAttr { return nil }

// endProviders leaves them to their own timeouts, since there is no process group to find them by.
func endProviders(int) {}

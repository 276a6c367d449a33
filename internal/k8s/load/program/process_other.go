//go:build !linux

package program

import "os/exec"

// endWithUs does nothing here: a cancellation kills the command alone.
func endWithUs(*exec.Cmd) {}

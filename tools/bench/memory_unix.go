//go:build unix

package main

import (
	"os"
	"runtime"
	"syscall"
)

// peakMemory is the peak resident size of the largest among a process and the descendants that
// were waited for. jsii.Close waits for Node.js, which waits for the second Node.js that it starts.
func peakMemory(state *os.ProcessState) int64 {
	peak := int64(state.SysUsage().(*syscall.Rusage).Maxrss) //nolint:unconvert // it is an int32 on 32-bit systems
	if runtime.GOOS == "darwin" {
		return peak
	}
	return peak * 1024
}

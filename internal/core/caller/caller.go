// Package caller finds the line of the user's program that called kubesynth.
package caller

import (
	"runtime"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/diag"
)

// Call is where a program called kubesynth. Recording it is cheap, and only a finding reads it.
type Call [12]uintptr

// Record returns the call that led to the function which asks.
func Record() (c Call) {
	runtime.Callers(3, c[:])
	return c
}

// Position returns the line of the program that led to this call.
func Position() diag.Position {
	c := Record()
	return c.Position()
}

// Position returns the file and line of the call.
func (c *Call) Position() diag.Position {
	frames := runtime.CallersFrames(c[:])
	frame, more := frames.Next()
	for more && isLibrary(frame) {
		frame, more = frames.Next()
	}
	return diag.Position{File: frame.File, Line: frame.Line}
}

func isLibrary(frame runtime.Frame) bool {
	function, ours := strings.CutPrefix(frame.Function, "github.com/kubesynth/kubesynth/")
	for _, prefix := range []string{"internal/", "tf.", "tf/impl.", "manifest.", "policy.", "kube."} {
		if ours && strings.HasPrefix(function, prefix) {
			return !strings.HasSuffix(frame.File, "_test.go")
		}
	}
	return strings.HasSuffix(frame.File, ".gen.go")
}

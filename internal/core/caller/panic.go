package caller

import (
	"runtime"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/diag"
)

// OfPanic returns the program's own line that a running panic has left last. A deferred function must call it.
func OfPanic() diag.Position {
	var callers [64]uintptr
	frames := runtime.CallersFrames(callers[:runtime.Callers(2, callers[:])])
	frame, more := frames.Next()
	for more && (isLibrary(frame) || isRuntime(frame)) {
		frame, more = frames.Next()
	}
	return diag.Position{File: frame.File, Line: frame.Line}
}

func isRuntime(frame runtime.Frame) bool {
	return slices.ContainsFunc([]string{"runtime.", "internal/", "github.com/aws/", "github.com/hashicorp/terraform-cdk-go/"}, func(prefix string) bool {
		return strings.HasPrefix(frame.Function, prefix)
	})
}

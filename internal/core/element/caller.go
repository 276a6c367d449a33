package element

import (
	"runtime"
	"strings"
)

// jsii runs a callback on the goroutine that is waiting for Node.js, so the Go stack shows which
// call a callback serves. Each earlier callback of that call lies in between, a dozen frames deep.

const (
	jsiiCalls = "github.com/aws/jsii-runtime-go/runtime."
	appSynth  = "github.com/hashicorp/terraform-cdk-go/cdktf.(*jsiiProxy_App).Synth"

	// nearby is enough frames to reach the call from its first callback.
	nearby = 48
)

// servesSynth reports whether the running callback serves App.Synth itself, and no call that a
// user's aspect, validation, synthesizer or stack made meanwhile.
func servesSynth() bool {
	for depth := nearby; ; depth *= 8 {
		if caller, searchedAll := jsiiCaller(depth); caller != "" || searchedAll {
			return caller == appSynth
		}
	}
}

// servesNewCall reports whether the running callback is the first of a call other than App.Synth.
// Unlike servesSynth, it is quick enough to ask for each element.
func servesNewCall() bool {
	caller, _ := jsiiCaller(nearby)
	return caller != "" && caller != appSynth
}

// jsiiCaller returns the innermost function that called into Node.js, if it is within depth frames.
func jsiiCaller(depth int) (caller string, searchedAll bool) {
	counters := make([]uintptr, depth)
	found := runtime.Callers(0, counters)
	for i := range found - 1 {
		if strings.HasPrefix(functionAt(counters[i]), jsiiCalls) {
			return functionAt(counters[i+1]), true
		}
	}
	return "", found < depth
}

var functionNames = map[uintptr]string{}

func functionAt(counter uintptr) string {
	name, known := functionNames[counter]
	if !known {
		frame, _ := runtime.CallersFrames([]uintptr{counter}).Next()
		name, functionNames[counter] = frame.Function, frame.Function
	}
	return name
}

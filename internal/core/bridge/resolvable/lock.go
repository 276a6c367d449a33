package resolvable

import (
	"runtime"
	"sync"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
)

// jsii has no lock of its own. A program may start goroutines, so its lock cannot be that of a call.
var programs, calls sync.Mutex

// Exclusively runs a whole program that uses jsii while no other does. It lets tests run in parallel.
func Exclusively(program func()) { hold(&programs, program) }

// Serially runs a short exchange with jsii while no other goroutine has one of ours.
func Serially(exchange func()) { hold(&calls, exchange) }

func hold(lock *sync.Mutex, run func()) {
	if !lock.TryLock() {
		if reentered() {
			run()
			return
		}
		lock.Lock()
	}
	defer lock.Unlock()
	run()
}

// reentered reports whether hold's caller is running further up this goroutine too. Node.js calls
// back into the program on the goroutine that waits for it, and Go has no other way to tell.
func reentered() bool {
	var callers [512]uintptr
	frames := runtime.CallersFrames(callers[:runtime.Callers(3, callers[:])])
	entry, more := frames.Next()
	for more {
		var frame runtime.Frame
		if frame, more = frames.Next(); frame.Function == entry.Function {
			return true
		}
	}
	return false
}

// Register makes a token with one of cdktf's Token_As functions.
func Register[T any](as func(any, *cdktf.EncodingOptions) T, value any) (token T) {
	Serially(func() { token = as(value, nil) })
	return token
}

package kube

import (
	"sync"

	"github.com/kubesynth/kubesynth/internal/core/bridge/resolvable"
	"github.com/kubesynth/kubesynth/internal/core/synthesis"
)

// handles guards all that handles stand for. One lock serves all stacks, since a call may change objects in several.
var handles struct {
	sync.Mutex
	apps map[*synthesis.App]*app
}

// lock starts each exported call that declares or changes something.
func lock() (unlock func()) {
	handles.Lock()
	return handles.Unlock
}

// unlocked runs the program's own code, which may use handles, during a call.
func unlocked(run func()) {
	handles.Unlock()
	defer handles.Lock()
	run()
}

// fromCdktf calls one of cdktf's own functions, which have no lock.
func fromCdktf[T any](call func() T) (result T) {
	resolvable.Serially(func() { result = call() })
	return result
}

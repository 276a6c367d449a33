package kube

import (
	"slices"
	"sync"

	"github.com/kubesynth/kubesynth/internal/core/bridge/resolvable"
)

// handles guards all that handles stand for. One lock serves all stacks, since a call may change objects in several.
var handles struct {
	sync.Mutex
	// changed are the objects whose configs the current call has changed.
	changed []*object
}

// lock starts each exported call that declares or changes something. Edits may use handles,
// so the configs that the call has changed are built again only after it has unlocked.
func lock() (unlock func()) {
	handles.Lock()
	return func() {
		changed := handles.changed
		handles.changed = nil
		handles.Unlock()
		for _, o := range changed {
			o.sendConfig()
		}
	}
}

// rebuild has the object's resource get a new config when the current call ends.
func (o *object) rebuild() {
	if !slices.Contains(handles.changed, o) {
		handles.changed = append(handles.changed, o)
	}
}

// fromCdktf calls one of cdktf's own functions, which have no lock.
func fromCdktf[T any](call func() T) (result T) {
	resolvable.Serially(func() { result = call() })
	return result
}

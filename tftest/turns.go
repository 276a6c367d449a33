package tftest

import (
	"sync/atomic"
	"testing"

	"github.com/kubesynth/kubesynth/internal/core/bridge"
)

// holder is the test whose turn it is, or nil.
var holder atomic.Pointer[testing.TB]

// takeTurn waits until no other program uses cdktf, and returns what ends the turn.
// A call from within the test's own program shares that program's turn.
func takeTurn(t testing.TB) (end func()) {
	if !bridge.Program.TryLock() {
		if test := holder.Load(); test != nil && *test == t {
			return func() {}
		}
		bridge.Program.Lock()
	}
	holder.Store(&t)
	return func() {
		holder.Store(nil)
		bridge.Program.Unlock()
	}
}

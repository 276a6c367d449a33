package resolvable

import (
	"sync"
	"sync/atomic"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
)

// current is the lock that a call into jsii takes, since jsii has none of its own.
var current atomic.Pointer[sync.Mutex]

func init() { current.Store(new(sync.Mutex)) }

// Serially runs a short exchange with jsii while no other goroutine has one of ours.
// The exchange must not call Serially again, except in a callback that calls Lend.
func Serially(exchange func()) {
	lock := acquire()
	defer lock.Unlock()
	exchange()
}

func acquire() *sync.Mutex {
	for {
		lock := current.Load()
		lock.Lock()
		if lock == current.Load() {
			return lock
		}
		lock.Unlock()
	}
}

// Lend is for a callback from Node.js that may call Serially. Until reclaim, new calls take another
// lock, while those that wait go on waiting. reclaim waits for the new calls, since jsii's exchanges must nest.
func Lend() (reclaim func()) {
	inner := new(sync.Mutex)
	outer := current.Swap(inner)
	return func() {
		inner.Lock()
		defer inner.Unlock()
		current.Store(outer)
	}
}

// Register makes a token with one of cdktf's Token_As functions.
func Register[T any](as func(any, *cdktf.EncodingOptions) T, value any) (token T) {
	Serially(func() { token = as(value, nil) })
	return token
}

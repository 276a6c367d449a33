package resolvable

import (
	"sync"
	"sync/atomic"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
)

// lock is the one lock around jsii, which has none of its own. It lets tests run in parallel.
var lock struct {
	sync.Mutex
	// lent is set while Exclusively runs a program, which may itself make tokens.
	lent atomic.Bool
}

// Exclusively runs a program that calls jsii while no other does.
func Exclusively(program func()) {
	lock.Lock()
	defer lock.Unlock()
	lock.lent.Store(true)
	defer lock.lent.Store(false)
	program()
}

// Register makes a token with one of cdktf's Token_As functions, none of which calls back into Go.
func Register[T any](as func(any, *cdktf.EncodingOptions) T, value any) T {
	if !lock.lent.Load() {
		lock.Lock()
		defer lock.Unlock()
	}
	return as(value, nil)
}

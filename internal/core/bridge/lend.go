package bridge

import (
	"sync"

	"github.com/kubesynth/kubesynth/internal/core/bridge/resolvable"
)

// Program is held for a whole program, from its app to its synth, since cdktf's own functions have no lock.
var Program sync.Mutex

// Lend precedes a call from Node.js to the program's own code, which may use our constructs while the
// call that led to it holds the lock. The reply is empty for a token of ours, which takes no lock.
func (p *process) Lend(token any) *string {
	return reply(func() string {
		if _, isOurs := resolvable.Source(token); isOurs {
			return ""
		}
		p.loans = append(p.loans, resolvable.Lend())
		return "lent"
	})
}

// Reclaim follows the call that the last Lend preceded.
func (p *process) Reclaim() *string {
	return reply(func() string {
		last := len(p.loans) - 1
		reclaim := p.loans[last]
		p.loans = p.loans[:last]
		reclaim()
		return ""
	})
}

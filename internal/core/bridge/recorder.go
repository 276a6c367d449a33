package bridge

import (
	"slices"

	"github.com/kubesynth/kubesynth/internal/core/bridge/resolvable"
	"github.com/kubesynth/kubesynth/internal/core/order"
)

// A Recorder notes the program's calls, and makes configs of them only when they are read.
type Recorder interface {
	// Build brings the configs of its constructs up to date.
	Build()
	// Settle also adds what follows from all the calls together. It comes before a stack is read as a whole.
	Settle()
}

// Await has a recorder built before cdktf reads a construct, until it has been settled once.
func Await(r Recorder) {
	resolvable.Serially(func() {
		if !slices.Contains(host.recorders, r) {
			host.recorders = append(host.recorders, r)
		}
		callUnlocked("invalidate")
	})
}

// Settle settles each recorder that waits.
func (p *process) Settle() *string {
	return reply(func() string {
		waiting := p.recorders
		p.recorders = nil
		p.tell(waiting, Recorder.Settle)
		return ""
	})
}

func (*process) tell(recorders []Recorder, step func(Recorder)) {
	if recorders != nil {
		defer resolvable.Lend()()
	}
	for _, r := range recorders {
		step(r)
	}
}

// Order returns the references within a construct's stack as it is now. It is for a recorder that settles, and nil if cdktf fails at the stack.
func (c *Construct) Order() *order.Graph {
	var rendered map[string]any
	if attempt(func() { rendered = fromJSON[map[string]any](callUnlocked("render", c.number)) }) != nil {
		return nil
	}
	return order.In(rendered)
}

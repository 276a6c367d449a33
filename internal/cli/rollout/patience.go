package rollout

import (
	"regexp"
	"slices"
	"sync"
	"time"

	"github.com/kubesynth/kubesynth/internal/core/tree"
)

const (
	// sayAfter keeps quiet about what most pods pass through, such as a claim that is about to be bound.
	sayAfter = 6 * time.Second
	// giveUpAfter is how long a fault lasts, with nothing else getting further, before it ends the deploy.
	giveUpAfter = time.Minute
	// forgetAfter is how long a fault may seem gone, as between a restart and the next crash, and still be the same.
	forgetAfter = 45 * time.Second
	// lingerFor is how long the other workloads get to be ready or explained, once one has failed.
	lingerFor = 15 * time.Second
)

// Deploy is what the stacks of one deploy know of each other, since one may mend another's fault. Its mutex also guards their trackers.
type Deploy struct {
	mutex    sync.Mutex
	trackers []*Tracker
	// progressed is when something last got further, and busy counts the steps under way that might mend a fault.
	progressed time.Time
	busy       int
}

// Progress says that something has happened which may have mended a fault.
func (d *Deploy) Progress() {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.progressed = time.Now()
}

// Busy says that such a thing is under way, until its result is called.
func (d *Deploy) Busy() (done func()) {
	add := func(count int) {
		d.mutex.Lock()
		defer d.mutex.Unlock()
		d.busy += count
	}
	add(1)
	return sync.OnceFunc(func() { add(-1) })
}

// A spell is the time for which a workload has had one kind of fault.
type spell struct {
	// latest is the fault as it was last seen.
	latest          *fault
	since, lastSeen time.Time
	// tried is when the cluster last tried again. It is zero for a try from before the deploy.
	tried     time.Time
	explained bool
}

// note returns the spell that a workload's present fault belongs to.
func (w *tracked) note(f *fault, now time.Time) *spell {
	s := w.spells[f.kind]
	if s == nil || now.Sub(s.lastSeen) > forgetAfter {
		s = &spell{latest: f, since: now, explained: s != nil && s.explained}
		if w.spells[f.kind] = s; w.status.text != "" {
			s.tried = now
		}
	}
	if f.attempt != s.latest.attempt {
		s.tried = now
	}
	s.latest, s.lastSeen = f, now
	return s
}

// isHopeless reports whether a workload's present fault has lasted, and nothing in the deploy can still mend it.
func (d *Deploy) isHopeless(w *tracked, s *spell, now time.Time) bool {
	switch f := s.latest; {
	case f.course == final:
		return true
	case f.course == slow || now.Sub(s.since) < giveUpAfter:
		return false
	case f.course == lasting:
		return true
	case f.attempt != "" && s.tried.Before(d.progressed):
		return false // It has not had a try since.
	case f.attempt == "" && now.Sub(d.progressed) < giveUpAfter/2:
		return false // The kubelet and the controllers try again within that time.
	}
	return d.busy == 0 && !slices.ContainsFunc(d.trackers, func(t *Tracker) bool {
		return slices.ContainsFunc(t.workloads, func(other *tracked) bool { return other.isStarting(now) && other.mayMend(w) })
	})
}

// isStarting reports whether a workload is on its way, with nothing known to be wrong.
func (w *tracked) isStarting(now time.Time) bool {
	for _, s := range w.spells {
		// One that has crashed and now runs for a while may be the migration that the others need.
		if s.latest.course != slow && now.Sub(s.lastSeen) < sayAfter {
			return false
		}
	}
	return !w.Changes && !w.status.done && !w.failed
}

// mayMend is false of a workload that is the other's client, and so more likely waits for it.
func (w *tracked) mayMend(other *tracked) bool { return !w.mentions(other) || other.mentions(w) }

// mentions reports whether a workload's variables or arguments have another's name as a host.
func (w *tracked) mentions(other *tracked) (found bool) {
	host := regexp.MustCompile(`(^|[\s=@/,])` + regexp.QuoteMeta(string(other.key.Name)) + `(-\d+\.|-headless|[\s.:/,]|$)`)
	for _, container := range w.Object.Containers() {
		for _, field := range []string{"env", "command", "args"} {
			container.Get(field).Walk(func(n *tree.Node) {
				text, _ := n.Text()
				found = found || host.MatchString(text)
			})
		}
	}
	return found
}

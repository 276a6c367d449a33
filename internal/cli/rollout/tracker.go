// Package rollout watches workloads until they run the declared version, and explains those that do not.
package rollout

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/cli/cluster"
	"github.com/kubesynth/kubesynth/internal/core/inspect"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/k8s/updates"
)

// Workload is an object that the program waits for.
type Workload struct {
	Address string
	Object  *model.Object
	Cluster *cluster.Cluster
	Timeout time.Duration
	// Changes is set until the apply has sent it.
	Changes bool
	// Stuck names the pods of a StatefulSet that are to be deleted, since its controller would wait for them for ever.
	Stuck []string
	// Install is nil unless Helm sends it.
	Install *Install
}

// Install is for a workload of a release, which counts as sent once it differs from what it was.
type Install struct {
	UID        types.UID
	Generation int64
	// IsHook is set for one that may be deleted once it has run, and that is done when the release is.
	IsHook bool
}

// CanWatch reports whether a kind can be a [Workload]'s.
func CanWatch(kind model.Kind) bool {
	return kinds[kind] != nil && kind != model.ReplicaSet && kind != eventKind
}

// Audience is whom a tracker tells, and asks.
type Audience struct {
	// Show gives a workload's progress, which has ended unless it is pending. Print gives anything else.
	Show  func(workload, progress string, pending bool)
	Print func(text string)
	// Locate returns where the program wrote some values, or nil.
	Locate func(context.Context, []inspect.Place) []diag.Finding
	// Mask returns what hides the plan's secrets, and some more.
	Mask func(more ...string) *strings.Replacer
}

// Tracker follows the workloads of one apply.
type Tracker struct {
	Audience
	deploy    *Deploy
	workloads []*tracked
	byAddress map[string]*tracked
	byBlock   map[string][]*tracked
	// doomed is when the apply or a workload failed, or zero.
	doomed time.Time
	// ticked is closed and replaced after each look.
	ticked chan struct{}
	// queue has the explanations that wait for those under way.
	queue      []*explanation
	explaining bool
	explained  int
	requests   chan struct{}
	stop       func()
	running    sync.WaitGroup
}

type tracked struct {
	Workload
	view *view
	key  model.Key
	// uid and generation are what a read gave after the apply, which the view must catch up with.
	uid        types.UID
	generation int64
	// needsRead is set until then, and readAt is when the last read began.
	needsRead, reading bool
	readAt, since      time.Time

	status status
	// wasChanged is set if the apply has touched it. mostSteady is the best that it has been.
	wasChanged, failed bool
	mostSteady         int
	spells             map[string]*spell
	deleted            map[types.UID]bool
}

func (w *tracked) name() string {
	if w.Object.Known() {
		return w.Object.String()
	}
	return w.key.String()
}

// Track follows some workloads until the tracker is closed.
func (d *Deploy) Track(ctx context.Context, workloads []Workload, audience Audience) *Tracker {
	const concurrentRequests = 8
	t := &Tracker{
		Audience: audience, deploy: d, byAddress: map[string]*tracked{}, byBlock: map[string][]*tracked{},
		ticked: make(chan struct{}), requests: make(chan struct{}, concurrentRequests),
	}
	namespaces, views := map[*cluster.Cluster]map[model.Name]bool{}, map[*cluster.Cluster]*view{}
	for _, w := range workloads {
		if namespaces[w.Cluster] == nil {
			namespaces[w.Cluster] = map[model.Name]bool{}
		}
		namespaces[w.Cluster][w.Object.Namespace] = true
	}
	for server, its := range namespaces {
		views[server] = newView(server, its)
	}
	for _, w := range workloads {
		each := &tracked{Workload: w, view: views[w.Cluster], key: w.Object.Key, since: time.Now(), spells: map[string]*spell{}, deleted: map[types.UID]bool{}}
		block := updates.WithoutKeys(w.Address)
		t.workloads, t.byAddress[w.Address], t.byBlock[block] = append(t.workloads, each), each, append(t.byBlock[block], each)
	}
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.trackers = append(d.trackers, t)
	ctx, t.stop = context.WithCancel(ctx)
	t.running.Go(func() {
		for ticker := time.Tick(50 * time.Millisecond); ctx.Err() == nil; {
			t.look(ctx, time.Now())
			select {
			case <-ticker:
			case <-ctx.Done():
			}
		}
	})
	return t
}

// Close ends the watches.
func (t *Tracker) Close() {
	t.stop()
	t.running.Wait()
	t.deploy.mutex.Lock()
	defer t.deploy.mutex.Unlock()
	t.deploy.trackers = slices.DeleteFunc(t.deploy.trackers, func(other *Tracker) bool { return other == t })
}

// Sent says that the apply has sent a resource. The id, as in "shop/web", tells a name that the plan did not have.
// It reports whether that is one of the workloads.
func (t *Tracker) Sent(address, id string) bool {
	t.deploy.mutex.Lock()
	defer t.deploy.mutex.Unlock()
	w := t.byAddress[address]
	if w == nil {
		return false
	}
	if namespace, name, found := strings.Cut(id, "/"); found {
		w.key = keyOf(w.key.Kind, namespace, name)
	}
	w.send()
	return true
}

// Installed says that Helm has finished a release.
func (t *Tracker) Installed(block string) {
	t.deploy.mutex.Lock()
	defer t.deploy.mutex.Unlock()
	for _, w := range t.byBlock[block] {
		if w.Install != nil && w.Install.IsHook {
			w.Changes, w.failed, w.status = false, false, status{done: true, text: "complete"}
		} else if w.Changes {
			w.send()
		}
	}
}

// HasFailed reports whether a workload of a resource has.
func (t *Tracker) HasFailed(block string) bool {
	t.deploy.mutex.Lock()
	defer t.deploy.mutex.Unlock()
	return slices.ContainsFunc(t.byBlock[block], func(w *tracked) bool { return w.failed })
}

// assumeSent is for workloads that Terraform has gone past, in case its log has not said so.
func (t *Tracker) assumeSent(workloads []*tracked) {
	t.deploy.mutex.Lock()
	defer t.deploy.mutex.Unlock()
	for _, w := range workloads {
		if w.Changes {
			w.send()
		}
	}
}

func (w *tracked) send() {
	if w.Changes {
		w.since = time.Now()
	}
	w.Changes, w.wasChanged, w.needsRead, w.status = false, true, true, status{text: w.status.text}
}

// Doom says that the apply has failed, so that nothing more is let through.
func (t *Tracker) Doom() {
	t.deploy.mutex.Lock()
	defer t.deploy.mutex.Unlock()
	t.doomed = cmp.Or(t.doomed, time.Now())
}

// await returns once a condition holds after a look, or the context ends.
func (t *Tracker) await(ctx context.Context, holds func() bool) {
	for {
		t.deploy.mutex.Lock()
		held, ticked := holds(), t.ticked
		t.deploy.mutex.Unlock()
		if held {
			return
		}
		select {
		case <-ticked:
		case <-ctx.Done():
			return
		}
	}
}

func allDone(workloads []*tracked) bool {
	return !slices.ContainsFunc(workloads, func(w *tracked) bool { return !w.status.done })
}

// Ready waits for the instances of a resource, and reports whether what comes after them may go on.
func (t *Tracker) Ready(ctx context.Context, block string) (ready bool) {
	defer time.AfterFunc(2*time.Second, func() { t.assumeSent(t.byBlock[block]) }).Stop()
	t.await(ctx, func() bool {
		ready = allDone(t.byBlock[block])
		return ready || !t.doomed.IsZero()
	})
	return ready
}

// IsDoomed reports whether the apply or a workload has failed.
func (t *Tracker) IsDoomed() bool {
	t.deploy.mutex.Lock()
	defer t.deploy.mutex.Unlock()
	return !t.doomed.IsZero()
}

// Awaited says that the provider has sent a resource, and now waits for it itself. It reports whether that is one of the workloads.
func (t *Tracker) Awaited(address string) bool {
	t.deploy.mutex.Lock()
	w := t.byAddress[address]
	isNew := w != nil && w.Changes && w.key.Known()
	t.deploy.mutex.Unlock()
	return isNew && t.Sent(address, "") || w != nil && w.Object.Known()
}

// Verdict waits until all run the declared version, or else says which do not. It follows the apply.
func (t *Tracker) Verdict(ctx context.Context) error {
	if !t.IsDoomed() {
		t.assumeSent(t.workloads)
	}
	t.await(ctx, func() bool {
		isSettled := func(w *tracked) bool { return w.status.done || w.Changes || w.failed || w.isExplained() }
		hasEnded := !t.doomed.IsZero() && (time.Since(t.doomed) > lingerFor || !slices.ContainsFunc(t.workloads, func(w *tracked) bool { return !isSettled(w) }))
		return allDone(t.workloads) || hasEnded && !t.explaining && t.queue == nil
	})
	t.deploy.mutex.Lock()
	defer t.deploy.mutex.Unlock()
	var lines []string
	mask := sync.OnceValue(func() *strings.Replacer { return t.Mask() })
	for _, w := range t.workloads {
		if s := w.latestSpell(); s != nil && !w.status.done {
			lines = append(lines, w.name()+": "+diag.Line(mask().Replace(s.latest.cause)))
		} else if !w.status.done && !w.Changes {
			lines = append(lines, w.name()+": "+cmp.Or(w.status.text, waitsForController))
		}
	}
	if lines == nil {
		return nil
	}
	return errors.New("not all runs as declared:\n  " + strings.Join(lines, "\n  "))
}

func (w *tracked) latestSpell() (last *spell) {
	for _, s := range w.spells {
		if last == nil || cmp.Or(s.lastSeen.Compare(last.lastSeen), cmp.Compare(s.latest.kind, last.latest.kind)) > 0 {
			last = s
		}
	}
	return last
}

func (w *tracked) isExplained() bool {
	s := w.latestSpell()
	return s != nil && s.explained
}

package rollout

import (
	"cmp"
	"context"
	"fmt"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
)

func (t *Tracker) look(ctx context.Context, now time.Time) {
	t.deploy.mutex.Lock()
	defer t.deploy.mutex.Unlock()
	for _, w := range t.workloads {
		w.view.Lock()
		if next, isKnown := t.examine(ctx, w, now); isKnown {
			t.advance(w, next, now)
		}
		w.view.Unlock()
	}
	if batch := t.queue; batch != nil && !t.explaining {
		t.queue, t.explaining = nil, true
		t.running.Go(func() { t.explain(ctx, batch) })
	}
	close(t.ticked)
	t.ticked = make(chan struct{})
}

// examine also starts the watches of a workload that has yet to be sent.
func (t *Tracker) examine(ctx context.Context, w *tracked, now time.Time) (_ status, isKnown bool) {
	if !w.key.Known() {
		return status{text: "cannot be found, since its name is not known"}, !w.Changes
	}
	e, isCurrent, isPolled := examination{w.view, w.Object, true, now}, true, false
	for _, kind := range kindsFor(w.key.Kind) {
		switch sight := w.view.sightOf(ctx, kind, w.key.Namespace); {
		case sight == unseen:
			isCurrent = false
		case sight == hidden && kind == w.key.Kind:
			isPolled = true
		case sight == hidden && (kind == model.Pod || kind == model.ReplicaSet):
			e.seesPods = false
		}
	}
	if w.followInstall(); w.Changes || w.failed || w.isSpentHook() {
		return status{}, false
	}
	if (w.needsRead || isPolled) && !w.reading && now.Sub(w.readAt) > time.Second {
		w.reading, w.readAt = true, now
		go t.read(ctx, w, w.key, isPolled, !w.wasChanged)
	}
	live := w.view.objects[w.key]
	switch {
	case w.view.failure != nil:
		return status{text: "the cluster gives no answer"}, true
	case !isCurrent || w.isAheadOf(live) || live == nil && isPolled:
		return status{text: waitsForController}, now.Sub(w.since) > sayAfter
	}
	if set, isSet := live.(*appsv1.StatefulSet); isSet {
		t.deleteStuck(ctx, w, set)
	}
	next := e.statusOf(live)
	return next, next.text != waitsForController || now.Sub(w.since) > sayAfter
}

func (w *tracked) followInstall() {
	if live := w.view.objects[w.key]; w.Install != nil && w.Changes && live != nil && (live.GetUID() != w.Install.UID || live.GetGeneration() > w.Install.Generation) {
		w.send()
	}
}

// isSpentHook reports whether Helm has run it, and may have deleted it.
func (w *tracked) isSpentHook() bool {
	return w.Install != nil && w.Install.IsHook && (w.status.done || w.view.objects[w.key] == nil)
}

// isAheadOf reports whether the view has yet to see what the apply has sent.
func (w *tracked) isAheadOf(live metav1.Object) bool {
	return w.needsRead || w.uid != "" && (live == nil || live.GetUID() != w.uid || live.GetGeneration() < w.generation)
}

// read gets a workload afresh, since a watch may lag behind the apply.
func (t *Tracker) read(ctx context.Context, w *tracked, key model.Key, isPolled, isAsBefore bool) {
	t.requests <- struct{}{}
	live, err := w.Cluster.Get(ctx, refOf(key))
	<-t.requests
	if err == nil && isPolled {
		w.view.put(key, live, isAsBefore)
	}
	t.deploy.mutex.Lock()
	defer t.deploy.mutex.Unlock()
	if w.reading = false; err == nil {
		w.needsRead, w.uid, w.generation = false, live.GetUID(), live.GetGeneration()
	} else if apierrors.IsNotFound(err) {
		w.needsRead = false
	}
}

func (t *Tracker) deleteStuck(ctx context.Context, w *tracked, set *appsv1.StatefulSet) {
	for _, name := range w.Stuck {
		key := keyOf(model.Pod, set.Namespace, name)
		pod, exists := w.view.objects[key].(*corev1.Pod)
		if !exists || w.deleted[pod.UID] || set.Status.ObservedGeneration < set.Generation || !metav1.IsControlledBy(pod, set) || !IsOutdated(set, pod) {
			continue
		}
		w.deleted[pod.UID] = true
		go func() {
			if err := w.Cluster.Delete(ctx, refOf(key), pod.UID); err != nil && ctx.Err() == nil {
				t.Print(fmt.Sprintf("%s waits for its old pod, which cannot be deleted: %s\n  Have someone run: kubectl delete pod -n %s %s", set.Name, diag.Line(err.Error()), pod.Namespace, name))
			}
		}()
	}
}

// mostExplained bounds the explanations, since one mistake in a helper may stop hundreds of workloads. The verdict has each cause.
const mostExplained = 20

// advance takes a workload to its next status. One that was done is not taken back by scaling, only by a fault.
func (t *Tracker) advance(w *tracked, next status, now time.Time) {
	if w.status.done && next.fault == nil {
		return
	}
	isFirstLook := w.status.text == ""
	if (next.done || next.steady > w.mostSteady) && !isFirstLook {
		t.deploy.progressed = now
	}
	w.mostSteady = max(w.mostSteady, next.steady)
	isLate := !next.done && now.Sub(w.since) > w.Timeout
	if f := next.fault; f != nil {
		s := w.note(f, now)
		w.failed = t.deploy.isHopeless(w, s, now)
		if !s.explained && (w.failed || isLate || now.Sub(s.since) > sayAfter) {
			if s.explained, t.explained = true, t.explained+1; t.explained <= mostExplained {
				t.queue = append(t.queue, &explanation{fault: new(*f), workload: w})
			}
		}
	}
	if isLate {
		w.failed, next.text = true, fmt.Sprintf("%s, after %s; --timeout allows more", next.text, w.Timeout)
	} else if w.failed {
		next.text = "failed"
	}
	if w.failed {
		t.doomed = cmp.Or(t.doomed, now)
	}
	if next.text != w.status.text && (w.wasChanged || !isFirstLook || !next.done) {
		t.Show(w.name(), next.text, !next.done && !w.failed)
	}
	w.status = next
}

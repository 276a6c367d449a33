package rollout

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"sync"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"

	"github.com/kubesynth/kubesynth/internal/cli/cluster"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
)

var eventKind = model.Kind{Name: "Event"}

// kinds has each that is watched.
var kinds = map[model.Kind]func() metav1.Object{
	model.Deployment:  func() metav1.Object { return &appsv1.Deployment{} },
	model.ReplicaSet:  func() metav1.Object { return &appsv1.ReplicaSet{} },
	model.StatefulSet: func() metav1.Object { return &appsv1.StatefulSet{} },
	model.DaemonSet:   func() metav1.Object { return &appsv1.DaemonSet{} },
	model.Job:         func() metav1.Object { return &batchv1.Job{} },
	model.Pod:         func() metav1.Object { return &corev1.Pod{} },
	model.Claim:       func() metav1.Object { return &corev1.PersistentVolumeClaim{} },
	eventKind:         func() metav1.Object { return &corev1.Event{} },
}

// kindsFor returns those that tell how a workload of a kind is doing.
func kindsFor(kind model.Kind) []model.Kind {
	needed := []model.Kind{kind, model.Pod, model.Claim, eventKind}
	if kind == model.Deployment {
		needed = append(needed, model.ReplicaSet)
	}
	return needed
}

func refOf(key model.Key) cluster.Ref {
	return cluster.Ref{APIVersion: path.Join(key.Kind.Group, "v1"), Kind: key.Kind.Name, Namespace: string(key.Namespace), Name: string(key.Name)}
}

func keyOf(kind model.Kind, namespace, name string) model.Key {
	return model.Key{Kind: kind, Namespace: model.Name(namespace), Name: model.Name(name)}
}

// sight is what a view knows of the objects of one kind in one namespace.
type sight uint8

const (
	unseen sight = iota
	seen
	// hidden ones may not be listed.
	hidden
)

// A view is a copy of a part of one cluster, which watches keep current. Its mutex guards all below it.
type view struct {
	cluster *cluster.Cluster
	// wide has one watch serve all namespaces, where the user may have that.
	wide bool

	sync.Mutex
	namespaces map[model.Name]bool
	// sights are by a key without a name, and for a wide watch without a namespace.
	sights  map[model.Key]sight
	objects map[model.Key]metav1.Object
	// dependents has what each object controls, and the events about it.
	dependents map[types.UID]map[model.Key]metav1.Object
	// started has, by a container's id, since when it runs by this machine's clock.
	started map[string]time.Time
	// failure is that of the last request, or nil.
	failure error
}

// mostNarrow is the number of namespaces up to which each has its own watches. A wide one sees all of a cluster's pods go by.
const mostNarrow = 4

func newView(server *cluster.Cluster, namespaces map[model.Name]bool) *view {
	return &view{
		cluster: server, wide: len(namespaces) > mostNarrow, namespaces: namespaces, sights: map[model.Key]sight{},
		objects: map[model.Key]metav1.Object{}, dependents: map[types.UID]map[model.Key]metav1.Object{}, started: map[string]time.Time{},
	}
}

// sightOf starts a watch if there is none. The view must be locked.
func (v *view) sightOf(ctx context.Context, kind model.Kind, namespace model.Name) sight {
	scopes := []model.Key{{Kind: kind, Namespace: namespace}}
	if v.wide && v.namespaces[namespace] {
		scopes = slices.Insert(scopes, 0, model.Key{Kind: kind})
	}
	for _, scope := range scopes {
		known, isWatched := v.sights[scope]
		if !isWatched {
			v.sights[scope] = unseen
			go v.follow(ctx, scope)
		}
		if known != hidden {
			return known
		}
	}
	return hidden
}

// follow lists and watches until the context ends. For a user who may list but not watch, that is polling.
func (v *view) follow(ctx context.Context, scope model.Key) {
	for isFirst := true; ctx.Err() == nil; {
		version, err := v.list(ctx, scope, isFirst)
		if apierrors.IsForbidden(err) {
			return
		} else if err == nil {
			isFirst = false
			v.watch(ctx, scope, version)
		}
		select {
		case <-ctx.Done():
		case <-time.After(time.Second):
		}
	}
}

func (v *view) list(ctx context.Context, scope model.Key, isFirst bool) (version string, err error) {
	listed := map[model.Key]bool{}
	version, err = v.cluster.Each(ctx, refOf(scope), func(o *unstructured.Unstructured) {
		if key, wanted := v.wants(scope, o); wanted {
			listed[key] = true
			v.put(key, o, isFirst)
		}
	})
	v.Lock()
	defer v.Unlock()
	if v.failure = err; apierrors.IsForbidden(err) {
		v.sights[scope], v.failure = hidden, nil
	} else if err == nil {
		v.sights[scope] = seen
		for key := range v.objects {
			if !isFirst && key.Kind == scope.Kind && cmp.Or(scope.Namespace, key.Namespace) == key.Namespace && !listed[key] {
				v.remove(key)
			}
		}
	}
	return version, err
}

func (v *view) watch(ctx context.Context, scope model.Key, version string) {
	changes, err := v.cluster.Watch(ctx, refOf(scope), version)
	if err != nil {
		return
	}
	defer changes.Stop()
	for change := range changes.ResultChan() {
		o, isObject := change.Object.(*unstructured.Unstructured)
		if !isObject || change.Type == watch.Error {
			return
		}
		key, wanted := v.wants(scope, o)
		switch {
		case !wanted:
		case change.Type != watch.Deleted:
			v.put(key, o, false)
		default:
			v.Lock()
			// A Job with a time to live may go as soon as it has ended.
			if job, isJob := v.objects[key].(*batchv1.Job); !isJob || outcomeOf(job) == nil {
				v.remove(key)
			}
			v.Unlock()
		}
	}
}

// wants reads namespaces, which never changes, without the lock.
func (v *view) wants(scope model.Key, o metav1.Object) (model.Key, bool) {
	key := keyOf(scope.Kind, o.GetNamespace(), o.GetName())
	return key, scope.Namespace != "" || v.namespaces[key.Namespace]
}

// put takes the cluster's word for when a container started only if it ran before the watch, since clocks may differ.
func (v *view) put(key model.Key, live *unstructured.Unstructured, ranBefore bool) {
	live.SetManagedFields(nil)
	o := kinds[key.Kind]()
	if runtime.DefaultUnstructuredConverter.FromUnstructured(live.Object, o) != nil {
		return
	}
	v.Lock()
	defer v.Unlock()
	v.remove(key)
	v.objects[key] = o
	if owner := ownerOf(o); owner != "" {
		if v.dependents[owner] == nil {
			v.dependents[owner] = map[model.Key]metav1.Object{}
		}
		v.dependents[owner][key] = o
	}
	if pod, isPod := o.(*corev1.Pod); isPod {
		for _, c := range statusesOf(pod) {
			if running := c.State.Running; running != nil && v.started[c.ContainerID].IsZero() {
				if v.started[c.ContainerID] = time.Now(); ranBefore && running.StartedAt.Time.Before(time.Now()) {
					v.started[c.ContainerID] = running.StartedAt.Time
				}
			}
		}
	}
}

func (v *view) remove(key model.Key) {
	if old := v.objects[key]; old != nil {
		owner := ownerOf(old)
		if delete(v.dependents[owner], key); len(v.dependents[owner]) == 0 {
			delete(v.dependents, owner)
		}
		delete(v.objects, key)
	}
}

func ownerOf(o metav1.Object) types.UID {
	if event, isEvent := o.(*corev1.Event); isEvent {
		return event.InvolvedObject.UID
	}
	if owner := metav1.GetControllerOfNoCopy(o); owner != nil {
		return owner.UID
	}
	return ""
}

// dependentsOf returns those of one type, by name.
func dependentsOf[Object metav1.Object](v *view, owner metav1.Object) (found []Object) {
	for o := range maps.Values(v.dependents[owner.GetUID()]) {
		if typed, is := o.(Object); is {
			found = append(found, typed)
		}
	}
	slices.SortFunc(found, func(a, b Object) int { return cmp.Compare(a.GetName(), b.GetName()) })
	return found
}

// events returns those about an object, the latest last.
func (v *view) events(about metav1.Object) []*corev1.Event {
	events := dependentsOf[*corev1.Event](v, about)
	slices.SortStableFunc(events, func(a, b *corev1.Event) int { return timeOf(a).Compare(timeOf(b)) })
	return events
}

// timeOf is in whole seconds, as most events are.
func timeOf(e *corev1.Event) time.Time {
	if e.Series != nil {
		return e.Series.LastObservedTime.Truncate(time.Second)
	}
	return cmp.Or(e.LastTimestamp.Time, e.EventTime.Time).Truncate(time.Second)
}

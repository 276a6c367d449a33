package direct

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubesynth/kubesynth/internal/cli/cluster"
	"github.com/kubesynth/kubesynth/internal/k8s/merge"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/k8s/model/synthesized"
)

// A controller restarts pods for any new template, even one that means the same. So it is held back
// while the template changes, and the pods that it has are recorded as being of the new one.

func rollsOut(kind model.Kind) bool {
	return kind == model.Deployment || kind == model.StatefulSet || kind == model.DaemonSet
}

func templateOf(o merge.Object) any { return synthesized.Dig(o, "spec", "template") }

const hashLabel = appsv1.DefaultDeploymentUniqueLabelKey

// owned returns the objects of a kind that the workload controls.
func (e *Edit) owned(ctx context.Context, apiVersion, kind string) (owned []*unstructured.Unstructured, err error) {
	_, err = e.server.Each(ctx, cluster.Ref{APIVersion: apiVersion, Kind: kind, Namespace: e.live.GetNamespace()}, func(o *unstructured.Unstructured) {
		if metav1.IsControlledBy(o, e.live) {
			owned = append(owned, o)
		}
	})
	return owned, err
}

// current returns what says of the pods that they are up to date: a Deployment's ReplicaSet, or else the pods themselves.
func (e *Edit) current(ctx context.Context) ([]*unstructured.Unstructured, error) {
	if e.change.After.Kind == model.Deployment {
		sets, err := e.owned(ctx, "apps/v1", model.ReplicaSet.Name)
		return slices.DeleteFunc(sets, func(set *unstructured.Unstructured) bool {
			template := merge.Clone(templateOf(set.Object).(merge.Object))
			unstructured.RemoveNestedField(template, "metadata", "labels", hashLabel)
			return !merge.Equal(template, templateOf(e.live.Object))
		}), err
	}
	hash, err := e.latestHash(ctx)
	if err != nil {
		return nil, err
	}
	pods, err := e.owned(ctx, "v1", model.Pod.Name)
	return slices.DeleteFunc(pods, func(pod *unstructured.Unstructured) bool {
		return pod.GetLabels()[appsv1.ControllerRevisionHashLabelKey] != hash
	}), err
}

// latestHash returns the label that a StatefulSet or a DaemonSet gives to a new pod.
func (e *Edit) latestHash(ctx context.Context) (hash string, _ error) {
	revisions, err := e.owned(ctx, "apps/v1", "ControllerRevision")
	latest := int64(-1)
	for _, each := range revisions {
		if number, _, _ := unstructured.NestedInt64(each.Object, "revision"); number > latest {
			latest, hash = number, cmp.Or(each.GetLabels()[appsv1.ControllerRevisionHashLabelKey], each.GetName())
		}
	}
	return hash, err
}

// mayKeepPods reports whether the user has the rights for that.
func (e *Edit) mayKeepPods(ctx context.Context) bool {
	current, err := e.current(ctx)
	if err == nil && len(current) > 0 {
		_, _, err = e.server.DryRun(ctx, cluster.RefTo(current[0]), cluster.Write{Method: cluster.Merge, Body: merge.Object{}})
	}
	return err == nil
}

// sendQuietly is not cut short by Ctrl-C, which would leave the workload held.
func (e *Edit) sendQuietly(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Minute)
	defer cancel()
	current, err := e.current(ctx)
	switch {
	case err != nil || len(current) == 0:
	case e.change.After.Kind == model.Deployment:
		err = e.renewReplicaSet(ctx, current[0])
	default:
		err = e.relabel(ctx, current)
	}
	if err == nil {
		_, err = e.server.Update(ctx, cluster.RefTo(e.live), func(live *unstructured.Unstructured) merge.Object {
			target := e.target(live)
			for _, hold := range []string{"paused", "updateStrategy"} { // What was there before the hold is no longer in the live object.
				if target["spec"].(merge.Object)[hold] = synthesized.Dig(e.next, "spec", hold); synthesized.Dig(e.next, "spec", hold) == nil {
					delete(target["spec"].(merge.Object), hold)
				}
			}
			return target
		})
	}
	return err
}

func (e *Edit) renewReplicaSet(ctx context.Context, set *unstructured.Unstructured) error {
	if err := e.setSpec(ctx, e.live, merge.Object{"paused": true}); err != nil {
		return err
	}
	template := merge.Clone(templateOf(e.next).(merge.Object))
	_ = unstructured.SetNestedField(template, set.GetLabels()[hashLabel], "metadata", "labels", hashLabel) // A template has labels.
	return e.setSpec(ctx, set, merge.Object{"template": template})
}

func (e *Edit) relabel(ctx context.Context, pods []*unstructured.Unstructured) error {
	err := e.setSpec(ctx, e.live, merge.Object{"template": templateOf(e.next), "updateStrategy": merge.Object{"type": "OnDelete"}})
	if err != nil {
		return err
	}
	hash, err := e.latestHash(ctx)
	for _, pod := range pods {
		if err == nil {
			label := merge.Object{"metadata": merge.Object{"labels": merge.Object{appsv1.ControllerRevisionHashLabelKey: hash}}}
			if _, err = e.server.Send(ctx, cluster.RefTo(pod), cluster.Write{Method: cluster.Merge, Body: label}); apierrors.IsNotFound(err) {
				err = nil
			}
		}
	}
	if err != nil {
		return err
	}
	return e.await(ctx, e.live, func(status func(string) int64) bool {
		return status("updatedReplicas")+status("updatedNumberScheduled") >= min(int64(len(pods)), status("replicas")+status("currentNumberScheduled"))
	})
}

// setSpec returns once the object's controller has seen the new fields.
func (e *Edit) setSpec(ctx context.Context, o *unstructured.Unstructured, spec merge.Object) error {
	written, err := e.server.Update(ctx, cluster.RefTo(o), func(live *unstructured.Unstructured) merge.Object {
		maps.Copy(live.Object["spec"].(merge.Object), spec)
		return live.Object
	})
	if err != nil {
		return err
	}
	return e.await(ctx, o, func(status func(string) int64) bool { return status("observedGeneration") >= written.GetGeneration() })
}

func (e *Edit) await(ctx context.Context, o *unstructured.Unstructured, holds func(status func(string) int64) bool) error {
	for ; ; time.Sleep(50 * time.Millisecond) {
		live, err := e.server.Get(ctx, cluster.RefTo(o))
		if err != nil {
			return fmt.Errorf("its controller has not taken note: %w", err)
		}
		if holds(func(name string) int64 {
			number, _, _ := unstructured.NestedInt64(live.Object, "status", name)
			return number
		}) {
			return nil
		}
	}
}

package deploy

import (
	"context"
	"fmt"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/cli/cluster"
	"github.com/kubesynth/kubesynth/internal/cli/rollout"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/k8s/updates"
)

// repairs are what a deploy does through the API, since Terraform cannot. The diff shows each first.
type repairs struct {
	// stuckPods are by a StatefulSet's address, and holders, the pods that keep a claim from going, by the claim's.
	stuckPods map[string][]string
	holders   map[string][]*corev1.Pod
	// These are deleted before the apply.
	makingWay, strays []*sighting
	// taken would create what is another's. Trying that anyway must not make it the stack's own.
	taken []*updates.Change
	// writes are the updates that the deploy makes itself.
	writes []*write
	// judged has the addresses of which the server has said that they cannot change in place.
	judged map[string]bool
	// notes are for the diff.
	notes    []note
	findings []diag.Finding
}

func newRepairs() repairs {
	return repairs{stuckPods: map[string][]string{}, holders: map[string][]*corev1.Pod{}, judged: map[string]bool{}}
}

type note struct {
	*updates.Change
	text string
}

// reconcile compares a plan with the cluster. It reports whether the stack's edits have grown, so that it takes another plan.
func (s *stack) reconcile(ctx context.Context, p *proposal) (again bool, err error) {
	if p.hasUntold && (len(p.standIn.takenOver) > 0 || p.standIn.writes) {
		s.edits.keepWaits = true
		return true, nil
	}
	if !s.hasMendedState && slices.ContainsFunc(p.Changes, func(c *updates.Change) bool { return c.IsTainted() && c.Before.Kind != model.Job }) {
		return true, s.mendState(ctx)
	}
	if again, err = s.match(ctx, p); again || err != nil {
		return again, err
	}
	if !s.edits.destroy {
		if again, err = anyOf(ctx, p, s.findFailedJobs, s.findNewTemplates); again || err != nil {
			return again, err
		}
		if again, err = anyOf(ctx, p, s.findWrites, findStuckPods); again || err != nil {
			return again, err
		}
	}
	if err := p.findHolders(ctx); err != nil {
		return false, err
	}
	return false, s.findStrays(ctx, p)
}

// anyOf runs some steps, and reports whether one asks for another plan.
func anyOf(ctx context.Context, p *proposal, steps ...func(context.Context, *proposal) (again bool, _ error)) (again bool, _ error) {
	for _, step := range steps {
		more, err := step(ctx, p)
		if again = again || more; err != nil {
			return false, err
		}
	}
	return again, nil
}

func typed[Object any](live *unstructured.Unstructured) *Object {
	o := new(Object)
	_ = runtime.DefaultUnstructuredConverter.FromUnstructured(live.Object, o) // The server has validated it.
	return o
}

func podsIn(ctx context.Context, server *cluster.Cluster, namespace string, keep func(*corev1.Pod) bool) (pods []*corev1.Pod, err error) {
	_, err = server.Each(ctx, cluster.Ref{APIVersion: "v1", Kind: model.Pod.Name, Namespace: namespace}, func(live *unstructured.Unstructured) {
		if pod := typed[corev1.Pod](live); pod.DeletionTimestamp == nil && keep(pod) {
			pods = append(pods, pod)
		}
	})
	return pods, err
}

func stays(c *updates.Change) bool { return c.Action == updates.Keep || c.Action == updates.Update }

// findFailedJobs has each run again, as it would after a failed wait of the provider's. So does one that is waiting to try again.
func (s *stack) findFailedJobs(ctx context.Context, p *proposal) (again bool, _ error) {
	jobs, err := p.lookUpChanges(ctx, func(c *updates.Change) bool {
		return stays(c) && c.After.Kind == model.Job && p.waitsFor(c)
	})
	for _, each := range jobs {
		if job := typed[batchv1.Job](each.live); rollout.HasFailed(job) || job.Status.Failed > 0 && job.Status.Active+job.Status.Succeeded == 0 {
			again, s.edits.replace[each.address] = true, "its last run failed"
		}
	}
	return again, err
}

// findStuckPods finds what keeps a StatefulSet from its new version: its controller replaces no pod that is unwell.
func findStuckPods(ctx context.Context, p *proposal) (again bool, _ error) {
	sets, err := p.lookUpChanges(ctx, func(c *updates.Change) bool {
		return stays(c) && c.After.Kind == model.StatefulSet && p.waitsFor(c)
	})
	for _, each := range sets {
		c, set := each.change, typed[appsv1.StatefulSet](each.live)
		if !c.RestartsPods() && set.Status.UpdatedReplicas == set.Status.Replicas {
			continue
		}
		// Without the right to list them, the rollout says what holds it up.
		pods, _ := podsIn(ctx, each.server, set.Namespace, func(pod *corev1.Pod) bool {
			return metav1.IsControlledBy(pod, set) && rollout.IsUnwell(pod) && (rollout.IsOutdated(set, pod) || c.RestartsPods() && rollout.IsRolledOver(set, pod))
		})
		for _, pod := range pods {
			p.stuckPods[c.Address], p.notes = append(p.stuckPods[c.Address], pod.Name), append(p.notes, note{c, "its pod " + pod.Name + " is stuck, and is deleted"})
		}
	}
	return false, err
}

func (s *stack) deleteAll(ctx context.Context, objects []*sighting) error {
	for _, each := range objects {
		if err := each.server.Delete(ctx, each.ref, each.live.GetUID()); err != nil {
			return fmt.Errorf("cannot delete %s: %s", each.ref.Key(), diag.Line(strings.TrimSpace(err.Error())))
		}
		s.print(each.ref.Key().String() + ": deleted")
	}
	return nil
}

package rollout

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubesynth/kubesynth/internal/k8s/model"
)

// A status is how far a workload is.
type status struct {
	done bool
	// text is for a line of progress.
	text string
	// steady counts the pods of the declared version that are ready, and have stayed up.
	steady int
	// fault is nil for one that is done, or only starting.
	fault *fault
}

// besideOld says that the count leaves out the pods of an earlier version.
func (s *status) besideOld(hasOld bool) {
	if hasOld {
		s.text = strings.Replace(s.text, " pods ", " new pods ", 1)
	}
}

// An examination looks at one workload in a locked view.
type examination struct {
	*view
	declared *model.Object
	// seesPods is false if the user may not list what leads to them. Then the controller's word must do.
	seesPods bool
	now      time.Time
}

const waitsForController = "waits for its controller"

// statusOf takes the conditions of kubectl rollout status, and also asks that the pods stay up.
func (e examination) statusOf(live metav1.Object) status {
	switch o := live.(type) {
	case *appsv1.Deployment:
		return e.deployment(o)
	case *appsv1.StatefulSet:
		return e.statefulSet(o)
	case *appsv1.DaemonSet:
		return e.daemonSet(o)
	case *batchv1.Job:
		return e.job(o)
	case *corev1.Pod:
		if o.Status.Phase == corev1.PodSucceeded {
			return status{done: true, text: "complete"}
		}
		return e.replicas(o, []*corev1.Pod{o}, 1, 1, o.Status.Phase == corev1.PodRunning)
	case *corev1.PersistentVolumeClaim:
		if o.Status.Phase == corev1.ClaimBound {
			return status{done: true, text: "bound"}
		}
		return status{text: "waits for a volume", fault: e.unbound(o, e.declared.Get("spec.storageClassName"))}
	}
	return status{text: "is not in the cluster"}
}

func wanted(replicas *int32) int32 { return *cmp.Or(replicas, new(int32(1))) }

func (e examination) deployment(d *appsv1.Deployment) status {
	const revision = "deployment.kubernetes.io/revision"
	switch {
	case d.Status.ObservedGeneration < d.Generation:
		return status{text: waitsForController}
	case d.Spec.Paused && e.declared.Get("spec.paused").Is("true") == model.Yes:
		return status{done: true, text: "paused"}
	}
	var maker metav1.Object = d
	for _, set := range dependentsOf[*appsv1.ReplicaSet](e.view, d) {
		if set.Annotations[revision] == d.Annotations[revision] {
			maker = set
		}
	}
	count, has := wanted(d.Spec.Replicas), d.Status
	old := has.Replicas - has.UpdatedReplicas
	s := e.replicas(maker, e.livePods(maker), count, min(has.UpdatedReplicas, max(has.AvailableReplicas-old, 0)), has.UpdatedReplicas >= count && old <= 0 && has.AvailableReplicas >= count)
	if s.besideOld(old > 0); d.Spec.Paused && !s.done {
		s.fault = &fault{kind: "paused", cause: "someone has paused its rollout", course: lasting, about: d, remedy: "Undo that with kubectl rollout resume."}
	}
	for _, condition := range has.Conditions {
		switch {
		case s.done || s.fault != nil && s.fault.course != slow:
		case condition.Type == appsv1.DeploymentReplicaFailure && s.fault == nil:
			s.fault = e.refused(maker, condition.Message)
		case condition.Reason == "ProgressDeadlineExceeded":
			s.fault = cmp.Or(s.fault, &fault{cause: "its rollout has passed its deadline", about: d, remedy: "Mend what holds its pods up, or raise %s.",
				fields: []model.Value{e.declared.Get("spec.progressDeadlineSeconds")}})
			s.fault.course = mendable
		}
	}
	return s
}

func (e examination) statefulSet(set *appsv1.StatefulSet) status {
	if set.Status.ObservedGeneration < set.Generation {
		return status{text: waitsForController}
	}
	count, has := wanted(set.Spec.Replicas), set.Status
	pods := slices.DeleteFunc(e.livePods(set), func(pod *corev1.Pod) bool { return IsOutdated(set, pod) && isReady(pod) })
	isUpdated := has.UpdatedReplicas >= count-firstToUpdate(set)
	s := e.replicas(set, pods, count, has.ReadyReplicas, isUpdated && has.Replicas == count && has.AvailableReplicas >= count)
	s.besideOld(len(pods) < len(e.livePods(set)))
	return s
}

// firstToUpdate returns the lowest ordinal that a rollout reaches.
func firstToUpdate(set *appsv1.StatefulSet) int32 {
	switch strategy := set.Spec.UpdateStrategy; {
	case strategy.Type == appsv1.OnDeleteStatefulSetStrategyType:
		return wanted(set.Spec.Replicas)
	case strategy.RollingUpdate != nil && strategy.RollingUpdate.Partition != nil:
		return *strategy.RollingUpdate.Partition
	}
	return 0
}

// IsRolledOver reports whether a rollout of a StatefulSet is to replace one of its pods.
func IsRolledOver(set *appsv1.StatefulSet, pod *corev1.Pod) bool {
	ordinal, _ := strconv.ParseInt(strings.TrimPrefix(pod.Name, set.Name+"-"), 10, 32)
	if set.Spec.Ordinals != nil {
		ordinal -= int64(set.Spec.Ordinals.Start)
	}
	return ordinal >= int64(firstToUpdate(set))
}

// IsOutdated reports whether that has yet to happen.
func IsOutdated(set *appsv1.StatefulSet, pod *corev1.Pod) bool {
	return IsRolledOver(set, pod) && pod.Labels[appsv1.ControllerRevisionHashLabelKey] != set.Status.UpdateRevision
}

func (e examination) daemonSet(set *appsv1.DaemonSet) status {
	if set.Status.ObservedGeneration < set.Generation {
		return status{text: waitsForController}
	}
	has, pods := set.Status, e.livePods(set)
	isUpdated := has.UpdatedNumberScheduled >= has.DesiredNumberScheduled || set.Spec.UpdateStrategy.Type == appsv1.OnDeleteDaemonSetStrategyType
	if !isUpdated {
		pods = slices.DeleteFunc(pods, func(pod *corev1.Pod) bool {
			return pod.Labels["pod-template-generation"] != set.Annotations[appsv1.DeprecatedTemplateGeneration]
		})
	}
	s := e.replicas(set, pods, has.DesiredNumberScheduled, has.NumberReady, isUpdated && has.NumberAvailable >= has.DesiredNumberScheduled)
	if s.besideOld(len(pods) < len(e.livePods(set))); s.done && has.DesiredNumberScheduled == 0 {
		s.text = "has no pod, since no node suits it"
	}
	return s
}

func outcomeOf(job *batchv1.Job) *batchv1.JobCondition {
	for i, condition := range job.Status.Conditions {
		if (condition.Type == batchv1.JobComplete || condition.Type == batchv1.JobFailed) && condition.Status == corev1.ConditionTrue {
			return &job.Status.Conditions[i]
		}
	}
	return nil
}

// HasFailed reports whether a Job has ended without success.
func HasFailed(job *batchv1.Job) bool {
	outcome := outcomeOf(job)
	return outcome != nil && outcome.Type == batchv1.JobFailed
}

func (e examination) job(job *batchv1.Job) status {
	outcome := outcomeOf(job)
	switch {
	case outcome != nil && !HasFailed(job):
		return status{done: true, text: "complete"}
	case outcome == nil && job.Spec.Suspend != nil && *job.Spec.Suspend: // Unless the program says so, a queue may be holding it.
		return status{done: e.declared.Get("spec.suspend").Is("true") == model.Yes, text: "suspended"}
	}
	// A failed try counts only while no other is under way.
	pods := e.livePods(job)
	if all := dependentsOf[*corev1.Pod](e.view, job); len(pods) == 0 {
		all = slices.DeleteFunc(all, func(pod *corev1.Pod) bool { return pod.Status.Phase != corev1.PodFailed })
		slices.SortStableFunc(all, func(a, b *corev1.Pod) int { return b.CreationTimestamp.Compare(a.CreationTimestamp.Time) })
		pods = all[:min(len(all), 1)]
	}
	s := status{text: "runs", steady: int(job.Status.Succeeded), fault: e.firstFault(job, pods, len(pods) == 0)}
	if job.Status.Failed > 0 {
		s.text = fmt.Sprintf("runs again, since %d of its pods failed", job.Status.Failed)
	}
	if outcome != nil {
		s.fault = cmp.Or(s.fault, &fault{cause: "it has failed", about: job, remedy: "Mend that, and deploy again, which runs it again."})
		s.fault.cause, s.fault.course = s.fault.cause+" ("+outcome.Message+")", final
	}
	return s
}

// livePods leaves out those that have ended, or are being deleted.
func (e examination) livePods(owner metav1.Object) []*corev1.Pod {
	return slices.DeleteFunc(dependentsOf[*corev1.Pod](e.view, owner), func(pod *corev1.Pod) bool {
		return pod.DeletionTimestamp != nil || HasEnded(pod)
	})
}

// HasEnded reports whether a pod will not run again.
func HasEnded(pod *corev1.Pod) bool {
	return pod.Status.Phase == corev1.PodFailed || pod.Status.Phase == corev1.PodSucceeded
}

// replicas judges the pods of the declared version. ready and isComplete are the controller's word.
func (e examination) replicas(maker metav1.Object, pods []*corev1.Pod, count, ready int32, isComplete bool) status {
	s := status{steady: int(ready)}
	if e.seesPods {
		ready, s.steady = 0, 0
		for _, pod := range pods {
			if isReady(pod) {
				if ready++; e.staysUp(pod) {
					s.steady++
				}
			}
		}
	}
	if s.done = isComplete && s.steady >= int(count); s.done {
		s.text = "ready"
		return s
	}
	s.text, s.fault = fmt.Sprintf("%d of %d pods ready", ready, count), e.firstFault(maker, pods, len(pods) < int(count))
	if int(ready) > s.steady {
		s.text += "; watching that they stay up"
	}
	return s
}

func isReady(pod *corev1.Pod) bool {
	return slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
		return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue
	})
}

// IsUnwell reports whether a pod is not ready, or is between two crashes.
func IsUnwell(pod *corev1.Pod) bool {
	return !isReady(pod) || slices.ContainsFunc(statusesOf(pod), func(c corev1.ContainerStatus) bool {
		return c.State.Running != nil && c.RestartCount > 0 && time.Since(c.State.Running.StartedAt.Time) < probation(c, true)
	})
}

func (e examination) staysUp(pod *corev1.Pod) bool {
	return !slices.ContainsFunc(statusesOf(pod), func(c corev1.ContainerStatus) bool {
		spec := containerOf(pod, c.Name)
		return c.State.Running != nil && e.now.Sub(e.started[c.ContainerID]) < probation(c, spec.ReadinessProbe != nil || spec.StartupProbe != nil)
	})
}

// probation returns how long a ready container must have run to be believed. Without a probe it is ready
// as soon as it starts, and after a short run it must outlast that.
func probation(c corev1.ContainerStatus, isProbed bool) time.Duration {
	const least, shortRun = 6 * time.Second, time.Minute
	if last := c.LastTerminationState.Terminated; last != nil && last.FinishedAt.Sub(last.StartedAt.Time) < shortRun {
		return last.FinishedAt.Sub(last.StartedAt.Time) + least
	}
	if isProbed {
		return 0
	}
	return least
}

func statusesOf(pod *corev1.Pod) []corev1.ContainerStatus {
	return slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses)
}

func containerOf(pod *corev1.Pod, name string) corev1.Container {
	for _, c := range slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers) {
		if c.Name == name {
			return c
		}
	}
	return corev1.Container{}
}

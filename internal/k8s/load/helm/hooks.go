package helm

import (
	"fmt"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/k8s/guard"
	"github.com/kubesynth/kubesynth/internal/k8s/load/mapping"
	"github.com/kubesynth/kubesynth/internal/k8s/load/object"
)

// hookTimeout is Helm's default.
const hookTimeout = "5m"

type body = map[string]any

// Select returns the objects that an install or an upgrade creates, and a notice for each of the others.
func Select(objects []*object.Object) (kept []*object.Object, notices []diag.Finding) {
	for _, o := range objects {
		if hook := o.Hook(); hook.LeftOut() {
			notices = append(notices, o.Finding(diag.Notice, "", fmt.Sprintf("left out, since it is a Helm %s hook, which no install or upgrade runs", hook)))
			continue
		}
		if job, isJob := o.Value.(*batchv1.Job); isJob && isChartHook(o) {
			// Terraform would take a Job that the cluster has cleaned up for one that has not run.
			job.Spec.TTLSecondsAfterFinished = nil
		}
		kept = append(kept, o)
	}
	return kept, notices
}

// isChartHook reports whether o is a hook of a chart that we rendered. Those of other sources are only
// ordered, since they may be deployed already, and any other change would run them again.
func isChartHook(o *object.Object) bool { return o.Release != nil && o.Hook().Applies() }

// createdOnce reports whether o is a chart's hook that Helm leaves alone in an upgrade.
func createdOnce(o *object.Object) bool {
	return isChartHook(o) && !o.Hook().Has("pre-upgrade", "post-upgrade")
}

// runs reports whether o is of a kind that Helm waits for.
func runs(o *object.Object) bool {
	switch o.Value.(type) {
	case *batchv1.Job, *corev1.Pod:
		return true
	}
	return false
}

// refuseHooks returns a fault for each that Terraform cannot run when Helm would.
func refuseHooks(objects []*object.Object) (faults []diag.Finding) {
	for _, o := range objects {
		_, isPod := o.Value.(*corev1.Pod)
		hook, why := o.Hook(), ""
		switch {
		case !hook.Applies():
		case !hook.Has("pre-install", "post-install") || runs(o) && !createdOnce(o):
			why = "Terraform cannot run it at each upgrade, and only then"
		case isPod:
			why = "the provider cannot wait for a Pod to end"
		}
		if why != "" {
			faults = append(faults, o.Finding(diag.Error, "", fmt.Sprintf("it is a Helm %s hook, and %s; %s, or leave out all hooks with the flag --no-hooks", hook, why, useRelease)))
		}
	}
	return faults
}

// Arrange gives the resources the meaning that they have to Helm, or else a notice.
func Arrange(resources []*mapping.Resource) {
	order(resources)
	for _, r := range resources {
		o := r.Object
		warnOfChanges(r)
		if guard.KeptByHelm(o.Meta.Annotations[guard.HelmPolicy]) {
			r.Notices = append(r.Notices, o.Finding(diag.Warning, "", "Terraform cannot leave it behind for helm.sh/resource-policy: keep; "+
				"a stack's guard refuses to delete it, and kube.Forget leaves it in the cluster"))
		}
		switch hook := o.Hook(); {
		case hook.Applies():
			arrangeHook(r)
		case len(hook) > 0:
			r.Notices = append(r.Notices, o.Finding(diag.Notice, "", fmt.Sprintf("Helm has no %s hook, so it is an ordinary object here", hook)))
		}
	}
}

func arrangeHook(r *mapping.Resource) {
	o, hook := r.Object, r.Object.Hook()
	severity, when := diag.Notice, map[phase]string{before: "before", after: "after"}[phaseOf(o)]
	clauses := []string{fmt.Sprintf("as a Helm %s hook, it is created %s the other objects, and stays until a destroy", hook, when)}
	if !hook.Has("pre-install", "post-install") {
		severity, clauses = diag.Warning, append(clauses, "unlike Helm, the first apply creates it too")
	}
	if runs(o) {
		clauses = append(clauses, await(r))
	}
	if createdOnce(o) {
		r.Lifecycle.IgnoreAll = true
		clauses = append(clauses, "later applies leave it as it is")
	}
	r.Notices = append(r.Notices, o.Finding(severity, "", strings.Join(clauses, "; ")))
}

// await makes the apply wait for a chart's Job, and says whether it does.
func await(r *mapping.Resource) string {
	const waits, goesOn = "the apply waits until it has finished", "the apply does not wait until it has finished"
	o := r.Object
	_, isJob := o.Value.(*batchv1.Job)
	typed := r.Type != mapping.ManifestType
	switch {
	case o.Release == nil && isJob && typed && r.Attributes["wait_for_completion"] == nil:
		return waits
	case o.Release == nil:
		return goesOn + ", as it would with manifest.NewRelease"
	case !o.Release.AwaitHooks:
		if typed {
			r.Attributes["wait_for_completion"] = false
		}
		return goesOn
	case typed:
		r.Attributes["wait_for_completion"] = true
	default:
		r.Attributes["wait"] = body{"condition": []any{body{"type": string(batchv1.JobComplete), "status": "True"}}}
	}
	r.Attributes["timeouts"] = body{"create": hookTimeout}
	return waits
}

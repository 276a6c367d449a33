package helm

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"hash"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"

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

// Arrange gives the resources the meaning that they have to Helm, or else a notice.
func Arrange(resources []*mapping.Resource) {
	order(resources)
	revisions := revisionsOf(resources)
	for _, r := range resources {
		o := r.Object
		warnOfChanges(r)
		if guard.KeptByHelm(o.Meta.Annotations[guard.HelmPolicy]) {
			r.Notices = append(r.Notices, o.Finding(diag.Warning, "", "Terraform cannot leave it behind for helm.sh/resource-policy: keep; "+
				"a stack's guard refuses to delete it, and kube.Forget leaves it in the cluster"))
		}
		switch hook := o.Hook(); {
		case hook.Applies():
			arrangeHook(r, revisions[o.Release])
		case len(hook) > 0:
			r.Notices = append(r.Notices, o.Finding(diag.Notice, "", fmt.Sprintf("Helm has no %s hook, so it is an ordinary object here", hook)))
		}
	}
}

func arrangeHook(r *mapping.Resource, revision string) {
	o, hook := r.Object, r.Object.Hook()
	severity, when := diag.Notice, map[phase]string{before: "before", after: "after"}[phaseOf(o)]
	clauses := []string{fmt.Sprintf("as a Helm %s hook, it is created %s the other objects, and stays until a destroy", hook, when)}
	if !hook.Has("pre-install", "post-install") {
		severity, clauses = diag.Warning, append(clauses, "unlike Helm, the first apply creates it too")
	}
	if runs(o) {
		clauses = append(clauses, await(r))
	}
	switch {
	case createdOnce(o):
		r.Lifecycle.IgnoreAll = true
		clauses = append(clauses, "later applies leave it as it is")
	case isChartHook(o) && runs(o):
		replaceOnChange(r, revision)
		clauses = append(clauses, "it runs again when the release's objects change")
	}
	r.Notices = append(r.Notices, o.Finding(severity, "", strings.Join(clauses, "; ")))
}

// await makes the apply wait for a chart's Job or Pod, and says whether it does.
func await(r *mapping.Resource) string {
	const waits, goesOn = "the apply waits until it has finished", "the apply does not wait until it has finished"
	o := r.Object
	_, isJob := o.Value.(*batchv1.Job)
	typed := r.Type != mapping.ManifestType
	switch {
	case o.Release == nil && isJob && typed && r.Attributes["wait_for_completion"] == nil:
		return waits
	case o.Release == nil:
		return goesOn + ", as it would with manifest.Helm"
	// At the first apply, a pre-upgrade hook may need objects that wait for it.
	case !o.Release.AwaitHooks || phaseOf(o) == before && !o.Hook().Has("pre-install"):
		if isJob && typed {
			r.Attributes["wait_for_completion"] = false
		}
		return goesOn
	case isJob && typed:
		r.Attributes["wait_for_completion"] = true
	case isJob:
		r.Attributes["wait"] = body{"condition": []any{body{"type": string(batchv1.JobComplete), "status": "True"}}}
	case typed:
		r.Attributes["target_state"] = []any{string(corev1.PodSucceeded)}
	default:
		r.Attributes["wait"] = body{"fields": body{"status.phase": string(corev1.PodSucceeded)}}
	}
	r.Attributes["timeouts"] = body{"create": hookTimeout}
	return waits
}

// revisionsOf returns a digest of each release's objects. It leaves out Secrets, whose values a
// reader could test guesses against, and the hooks that never change.
func revisionsOf(resources []*mapping.Resource) map[*object.Release]string {
	hashes := map[*object.Release]hash.Hash{}
	for _, r := range resources {
		o := r.Object
		if _, isSecret := o.Value.(*corev1.Secret); o.Release == nil || isSecret || createdOnce(o) {
			continue
		}
		if hashes[o.Release] == nil {
			hashes[o.Release] = sha256.New()
		}
		_ = json.NewEncoder(hashes[o.Release]).Encode(r.Manifest) // Plain values always encode.
	}
	revisions := map[*object.Release]string{}
	for release, digest := range hashes {
		revisions[release] = fmt.Sprintf("%x", digest.Sum(nil)[:4])
	}
	return revisions
}

// replaceOnChange writes the revision where a change makes Terraform replace a Job or a Pod, neither
// of which can be updated. For a typed Job that is its pod template's name, which Kubernetes ignores.
func replaceOnChange(r *mapping.Resource, revision string) {
	holder, key := r.Attributes, "name"
	if r.Type == mapping.ManifestType {
		holder = holder["manifest"].(body)
	} else if _, isJob := r.Object.Value.(*batchv1.Job); isJob {
		holder = child(child(holder, "spec"), "template")
		if r.Object.Meta.Name == "" {
			key = "generate_name" // The provider refuses a name here beside the Job's prefix.
		}
	}
	metadata := child(holder, "metadata")
	name, _ := metadata[key].(string)
	name = cmp.Or(name, "revision")
	room := validation.DNS1123LabelMaxLength - len("-"+revision)
	metadata[key] = strings.TrimRight(name[:min(len(name), room)], ".-") + "-" + revision
}

// child returns a block, which it adds if that is missing.
func child(parent body, name string) body {
	if parent[name] == nil {
		parent[name] = body{}
	}
	return parent[name].(body)
}

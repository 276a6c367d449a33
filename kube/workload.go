package kube

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/k8s/plugin"

	"github.com/kubesynth/kubesynth/internal/k8s/fields"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/kubernetes/meta"
	"github.com/kubesynth/kubesynth/podspec"
)

// Workload is what a [Deployment], a [StatefulSet], a [DaemonSet], a [Job] and a [CronJob] have in
// common: their pods can be exposed, protected and given access. The objects that these calls
// declare are named after the workload.
type Workload struct{ held *workload }

type workload struct {
	*object
	template Pod
	builder  *podBuilder
	// spec and templateMetadata are parts of the object's base config.
	spec             *podspec.PodSpec
	templateMetadata *meta.Metadata

	// selected has the labels that all selectors of its pods share, and selecting the objects that have one.
	selected  *map[string]*string
	selecting []*object

	// These are nil until something needs them.
	account         *object
	service         *service
	ingress, egress *networkPolicy

	// roles are by the name of their namespace, which is empty for the cluster.
	roles map[string]*grantedRole
	// outbound is the traffic that other workloads accept from it, and that AllowTo names.
	outbound []flow
}

func (w Workload) call(method string) (*workload, cursor) {
	if w.held == nil {
		stopAtZero(method)
	}
	return w.held, w.held.call(method)
}

// selectorKey differs by kind, so that a Deployment and a Job of one name do not select each other's pods.
func selectorKey(kind string) string { return "kubesynth/" + strings.ToLower(kind) }

// selector is the only one for the workload's pods. An object that asks for it follows Select.
func (w *workload) selector(of *object) *meta.LabelSelector {
	if !slices.Contains(w.selecting, of) {
		w.selecting = append(w.selecting, of)
	}
	return &meta.LabelSelector{MatchLabels: w.selected}
}

// Labels are labels by key.
type Labels map[string]string

// Select gives the pods these labels in place of this package's own two, and has all that selects the pods use them.
// It is for a workload that runs already, since Kubernetes cannot change a selector.
func (w Workload) Select(labels Labels) {
	defer lock()()
	held, t := w.call("Select")
	if len(labels) == 0 {
		t.refuse(plugin.KubeArgument, "", "has no label, and so would select every pod", "Pass those of the workload's selector.")
		return
	}
	if !t.once("selector", fmt.Sprint(labels)) {
		return
	}
	pods := *held.templateMetadata.Labels
	delete(pods, selectorKey(held.kind))
	if _, isGiven := held.settings["Labels "+nameLabel]; !isGiven {
		delete(pods, nameLabel)
	}
	*held.selected = *textMap(labels)
	maps.Copy(pods, *held.selected)
	t.to("Spec.Selector.MatchLabels", "")
	for _, o := range held.selecting {
		o.rebuild()
	}
}

const nameLabel = "app.kubernetes.io/name"

func templatePath(kind string) string {
	if kind == "CronJob" {
		return "Spec.JobTemplate.Spec.Template"
	}
	return "Spec.Template"
}

// newWorkload builds the pod. The caller puts it into a config, creates the resource and calls complete.
func (ns Namespace) newWorkload(kind, name string, template Template) (*workload, cursor) {
	t := ns.declare(kind, kind, name)
	w := &workload{object: t.object, builder: newPodBuilder(templatePath(kind) + ".Spec"), roles: map[string]*grantedRole{}}
	w.selected = textMap(map[string]string{selectorKey(kind): labelValue(name)})
	single, field := false, "Pod"
	if !isNil(template) {
		if w.template, single = template.pod(); single {
			field = "Container"
		}
	}
	pod := t.to(templatePath(kind), field)
	pod.to("Metadata.Annotations", "Annotations")
	w.spec = w.builder.spec(pod.to("Spec", ""), w.template, single, w.selector(w.object))
	w.templateMetadata = &meta.Metadata{Labels: w.labels(), Annotations: w.builder.annotations(w.template)}
	maps.Copy(*w.templateMetadata.Labels, *w.selected)
	if kind != "Job" {
		w.podLabels = *w.templateMetadata.Labels
	}
	return w, t
}

func (w *workload) labels() *map[string]*string {
	return textMap(map[string]string{nameLabel: labelValue(w.name)})
}

func (w *workload) labelledMetadata() *meta.Metadata {
	metadata := w.metadata()
	metadata.Labels = w.labels()
	return metadata
}

// restartable keeps what "kubectl rollout restart" writes, since taking it out would roll the pods again.
func restartable() *cdktf.TerraformResourceLifecycle {
	return &cdktf.TerraformResourceLifecycle{IgnoreChanges: []string{`spec[0].template[0].metadata[0].annotations["` + fields.RestartedAt + `"]`}}
}

// complete declares what the pod needs beside the workload's own resource.
func (w *workload) complete(t cursor) Workload {
	w.namespace.workloads = append(w.namespace.workloads, w)
	if len(w.template.PullSecrets) > 0 || w.builder.needsAccount {
		w.ensureAccount(t.in("Pod"))
	}
	// A Job is replaced at any change.
	if sidecars := len(w.template.Sidecars); len(w.spec.InitContainer) > 0 && w.kind != "Job" {
		newStickyField(w.object, len(w.spec.InitContainer)).setIn(sidecars) // Their restart policy.
	}
	return Workload{w}
}

package kube

import (
	"maps"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/plugin"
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

	// chosen has the labels of the workload's own selector, before any edit. Those of its pods are for all other selectors.
	chosen *map[string]*string
	pods   *party

	// account is nil until something needs it.
	account  *object
	services map[string]*service

	// roles are by the name of their namespace, which is empty for the cluster.
	roles map[string]*grantedRole
}

func (w Workload) call(method string) (*workload, cursor) {
	if w.held == nil {
		stopAtZero(method)
	}
	return w.held, w.held.call(method)
}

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
	w.chosen = textMap(Labels{selectorKey(kind): labelValue(name)})
	w.pods = newParty(ns.held, name, new(maps.Clone(*w.chosen)), w)
	w.finish = w.followEdits
	single, field := false, "Pod"
	if !isNil(template) {
		if w.template, single = template.pod(); single {
			field = "Container"
		}
	}
	pod := t.to(templatePath(kind), field)
	pod.to("Metadata.Annotations", "Annotations")
	if w.template.Subdomain != "" && kind != "StatefulSet" {
		pod.in("Subdomain").refuse(plugin.KubeArgument, "", "does not apply to a "+kind, "Remove it.")
	}
	w.spec = w.builder.spec(pod.to("Spec", ""), w.template, single, w.selector())
	w.templateMetadata = &meta.Metadata{Labels: w.labels(), Annotations: w.builder.annotations(w.template)}
	maps.Copy(*w.templateMetadata.Labels, *w.chosen)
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
	w.cluster.app.workloads = append(w.cluster.app.workloads, w)
	if len(w.template.PullSecrets) > 0 || w.builder.needsAccount {
		w.ensureAccount(t.in("Pod"))
	}
	// A Job is replaced at any change.
	if sidecars := len(w.template.Sidecars); len(w.spec.InitContainer) > 0 && w.kind != "Job" {
		newStickyField(w.object, len(w.spec.InitContainer)).setIn(sidecars) // Their restart policy.
	}
	return Workload{w}
}

package kube

import (
	"cmp"
	"fmt"
	"maps"
	"strings"

	"github.com/kubesynth/kubesynth/internal/k8s/plugin"
	"github.com/kubesynth/kubesynth/kubernetes/daemonsetv1"
	"github.com/kubesynth/kubesynth/kubernetes/deploymentv1"
	"github.com/kubesynth/kubesynth/kubernetes/meta"
	"github.com/kubesynth/kubesynth/kubernetes/statefulsetv1"
)

const nameLabel = "app.kubernetes.io/name"

// selectorKey differs by kind, so that a Deployment and a Job of one name do not select each other's pods.
func selectorKey(kind string) string { return "kubesynth/" + strings.ToLower(kind) }

// selector returns the workload's own.
func (w *workload) selector() *meta.LabelSelector { return &meta.LabelSelector{MatchLabels: w.chosen} }

// copiedSelector is the setting by which a workload remembers where the program has taken a copy of its selector.
const copiedSelector = "copied selector"

// Selector returns the labels that pick the workload's pods, for a field of a generated or custom resource.
func (w Workload) Selector() *map[string]*string {
	defer lock()()
	held, t := w.call("Selector")
	held.settings[copiedSelector] = cmp.Or(held.settings[copiedSelector], given{at: t.at})
	return new(maps.Clone(*held.chosen))
}

// Select gives the pods these labels in place of this package's own two, and has all that selects the pods use them.
// It is for a workload that runs already, since Kubernetes cannot change a selector.
func (w Workload) Select(labels Labels) {
	defer lock()()
	held, t := w.call("Select")
	if len(labels) == 0 {
		t.refuse(plugin.KubeArgument, "", "has no label, and so would select every pod", "Pass those of the workload's selector.")
		return
	}
	for _, key := range sortedKeys(labels) {
		if !isLabel(key, labels[key]) {
			t.in(entry(key)).refuse(plugin.KubeArgument, labels[key], "is not a label", "Pass those of the workload's selector.")
			return
		}
	}
	if !t.once("selector", fmt.Sprint(labels)) || !t.precedes(copiedSelector, "Selector") {
		return
	}
	pods := *held.templateMetadata.Labels
	delete(pods, selectorKey(held.kind))
	if _, isGiven := held.object.labels[nameLabel]; !isGiven {
		delete(pods, nameLabel)
	}
	*held.chosen, *held.pods.labels = *textMap(labels), *textMap(labels)
	maps.Copy(pods, *held.chosen)
	held.prepare = func() { // A Label may come later.
		for _, key := range sortedKeys(labels) {
			if value, isGiven := held.object.labels[key]; isGiven && value != labels[key] {
				t.in(entry(key)).refuse(plugin.KubeArgument, labels[key], "contradicts a Label with the same key", "Remove that call.")
			}
		}
		maps.Copy(pods, *held.chosen)
	}
	held.rebuild()
}

// followEdits makes the rest of a config agree with what an edit has set, and has other objects take an edited selector.
func (w *workload) followEdits(config any) {
	var selector *meta.LabelSelector
	var pods *meta.Metadata
	switch c := config.(type) {
	case *deploymentv1.DeploymentV1Config:
		if c.Spec != nil && c.Spec.Template != nil {
			selector, pods = c.Spec.Selector, c.Spec.Template.Metadata
			if c.Spec.Strategy != nil && !rolls(c.Spec.Strategy.Type) {
				c.Spec.Strategy.RollingUpdate = nil
			}
		}
	case *daemonsetv1.DaemonSetV1Config:
		if c.Spec != nil && c.Spec.Template != nil {
			selector, pods = c.Spec.Selector, c.Spec.Template.Metadata
			if c.Spec.Strategy != nil && !rolls(c.Spec.Strategy.Type) {
				c.Spec.Strategy.RollingUpdate = nil
			}
		}
	case *statefulsetv1.StatefulSetV1Config:
		if c.Spec != nil && c.Spec.Template != nil {
			selector, pods = c.Spec.Selector, c.Spec.Template.Metadata
			if len(c.Spec.UpdateStrategy) == 1 && c.Spec.UpdateStrategy[0] != nil && !rolls(c.Spec.UpdateStrategy[0].Type) {
				c.Spec.UpdateStrategy[0].RollingUpdate = nil
			}
		}
	}
	if selector == nil || selector.MatchLabels == nil || len(*selector.MatchLabels) == 0 || pods == nil || pods.Labels == nil || *pods.Labels == nil {
		return
	}
	*w.pods.labels = maps.Clone(*selector.MatchLabels)
	for key, value := range *selector.MatchLabels {
		(*pods.Labels)[key] = cmp.Or((*pods.Labels)[key], value)
	}
}

// rolls is true of a strategy's type unless that certainly takes no rolling update.
func rolls(strategy *string) bool {
	return strategy == nil || *strategy != "Recreate" && *strategy != "OnDelete"
}

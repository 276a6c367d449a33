package kube

import (
	"cmp"
	"maps"

	"github.com/kubesynth/kubesynth/crd/metadata"
	"github.com/kubesynth/kubesynth/internal/k8s/model/synthesized"
	"github.com/kubesynth/kubesynth/internal/k8s/plugin"
	"github.com/kubesynth/kubesynth/internal/tokens"
	"github.com/kubesynth/kubesynth/kubernetes/meta"
	"github.com/kubesynth/kubesynth/tf"
)

// Labels are labels by key.
type Labels map[string]string

// Label adds a label to the object. That of a workload also goes to its pods, and to its Services, account, roles and
// policies. No selector uses it, so it replaces nothing. A Job's pods do not get it, since they cannot change.
func (o Object[_, _]) Label(key, value string) {
	defer lock()()
	o.object.call("Label").label(key, value)
}

// Annotate adds an annotation to the object. For a workload's pods, see [Pod].
func (o Object[_, _]) Annotate(key, value string) {
	defer lock()()
	if t := o.object.call("Annotate"); t.changes() {
		t.setMetadata("Annotations", &o.object.annotations, key, value)
	}
}

func (t cursor) label(key, value string) {
	o := t.object
	if key == selectorKey(o.kind) && o.podLabels != nil {
		t.refuse(plugin.KubeArgument, key, "is the label that selects the workload's pods", "Use another key.")
	} else if t.changes() && t.setMetadata("Labels", &o.labels, key, value) && isLabel(key, value) { // A malformed one is reported once.
		put(&o.shared, key, value)
		if o.podLabels != nil {
			o.podLabels[tokens.Literal(key)] = tf.Literal(value)
		}
	}
}

func isLabel(key, value string) bool {
	return (&meta.Metadata{Labels: textMap(Labels{key: value})}).Validate() == nil
}

func (t cursor) setMetadata(field string, entries *map[string]string, key, value string) bool {
	if !t.to("Metadata."+field+entry(key), entry(key)).once(field+" "+key, value) {
		return false
	}
	put(entries, key, value)
	t.object.rebuild()
	return true
}

// Labels gives labels to each object that this package declares here, unless its namespace, its workload or the object
// has another value. Pods do not get them, so they restart nothing.
func (c *Cluster) Labels(labels Labels) {
	defer lock()()
	c.mustExist("Labels")
	c.labelled.call("Labels").share(labels)
}

// Labels is [Cluster.Labels] for the namespace, and for what lies in it.
func (ns Namespace) Labels(labels Labels) {
	defer lock()()
	ns.object.call("Labels").share(labels)
}

// copiedLabels is the setting by which an object remembers where the program has taken a copy of the labels that it spreads.
const copiedLabels = "copied labels"

func (t cursor) share(labels Labels) {
	for _, key := range sortedKeys(labels) {
		at := t.in(entry(key))
		if !isLabel(key, labels[key]) {
			at.refuse(plugin.KubeArgument, labels[key], "is not a label", `Use at most 63 letters, digits, "-", "_" and "." in the value, and in the key after a domain and "/".`)
		} else if at.precedes(copiedLabels, "Metadata") && at.once("shared "+key, labels[key]) {
			put(&t.object.spread, key, labels[key])
		}
	}
	t.object.cluster.app.touch()
}

// allLabels returns the object's own over those that it takes from others.
func (o *object) allLabels() Labels {
	all := o.cluster.labelsIn(o.namespace)
	maps.Copy(all, o.spread)
	if o.owner != nil {
		maps.Copy(all, o.owner.shared)
	}
	for _, own := range []string{enforceLabel, nameLabel} { // This package's own are not the stack's to change.
		if base, _ := o.base.(interface{ ToTerraform() map[string]any }); all[own] != "" && base != nil && synthesized.Dig(base.ToTerraform(), "metadata", "labels", own) != nil {
			delete(all, own)
		}
	}
	maps.Copy(all, o.recorded().labels)
	return all
}

// labelsIn takes nil for no namespace.
func (c *Cluster) labelsIn(ns *namespace) Labels {
	all := Labels{}
	maps.Copy(all, c.labelled.spread)
	if ns != nil {
		maps.Copy(all, ns.spread)
	}
	return all
}

// Metadata returns that of a custom resource in the namespace, with the labels of the stack and the namespace.
// Terraform creates a namespace that the app declares first.
func (ns Namespace) Metadata(name string) *metadata.Metadata {
	defer lock()()
	t := ns.object.call("Metadata")
	c := ns.object.cluster
	for _, o := range []*object{ns.object, c.labelled} {
		o.settings[copiedLabels] = cmp.Or(o.settings[copiedLabels], given{at: t.at})
	}
	return &metadata.Metadata{Name: text(name), Namespace: ns.object.nameReference(), Labels: textMap(c.labelsIn(ns.held))}
}

package kube

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/bridge"
	"github.com/kubesynth/kubesynth/internal/core/caller"
	"github.com/kubesynth/kubesynth/internal/k8s/plugin"
	"github.com/kubesynth/kubesynth/internal/tokens"
	"github.com/kubesynth/kubesynth/kubernetes/meta"
	"github.com/kubesynth/kubesynth/tf"
)

// Object is a handle to one Kubernetes object, and the way to its generated config and resource.
// The other handles embed it.
type Object[Config, Resource any] struct{ object *object }

// Name returns the object's name as plain text. Resource().Metadata().Name() also has Terraform create the object first.
func (o Object[_, _]) Name() string { return o.object.call("Name").object.name }

// Label adds a label to the object, and to a workload's pods. No selector uses it, so it replaces nothing.
// A Job's pods do not get it, since they cannot change.
func (o Object[_, _]) Label(key, value string) {
	defer lock()()
	o.object.call("Label").label(key, value)
}

// Annotate adds an annotation to the object. For a workload's pods, see [Pod].
func (o Object[_, _]) Annotate(key, value string) {
	defer lock()()
	if t := o.object.call("Annotate"); t.changes() {
		t.setMetadata("Annotations", key, value)
		o.object.rebuild()
	}
}

// After makes Terraform apply the object after other resources, such as a migration's Job.
func (o Object[_, _]) After(resources ...cdktf.ITerraformDependable) {
	defer lock()()
	if t := o.object.call("After"); t.changes() {
		list := fieldOf[*[]cdktf.ITerraformDependable](o.object.base, "DependsOn")
		for i := range resources {
			t.to("DependsOn"+entry(len(elementsOf(*list))+i), entry(i))
		}
		*list = new(slices.Concat(elementsOf(*list), resources))
		o.object.rebuild()
	}
}

// Edit changes the generated config, in which strings are Terraform templates.
//
// Edits come after all that this package writes, wherever they stand in the program. To that end
// the function runs again on a new config whenever the object changes, so it should do nothing else.
func (o Object[Config, _]) Edit(change func(config Config)) {
	defer lock()()
	switch t := o.object.call("Edit"); {
	case change == nil:
		t.refuse(plugin.KubeArgument, "", "has a nil function", "Pass one, or remove the call.")
	case t.changes():
		o.object.edits = append(o.object.edits, edit{t.at, func(config any) { change(config.(Config)) }})
		o.object.rebuild()
	}
}

// Resource returns the generated resource, for references, overrides and imports. What its setters
// do comes after the edits. It is nil for an object that exists outside the app.
func (o Object[_, Resource]) Resource() Resource {
	resource, _ := o.object.call("Resource").object.resource.(Resource)
	return resource
}

// object is what a handle stands for.
type object struct {
	cluster *Cluster
	// namespace is nil for a cluster-wide object.
	namespace  *namespace
	kind, name string
	at         diag.Position
	// exists marks an object that something else creates. It has no config.
	exists bool

	// base is the config before the edits. A call changes it in place, and then rebuilds.
	base  any
	edits []edit
	// finish comes after the edits. It may be nil.
	finish func(config any)
	// stages are the config before each edit, and at the end.
	stages []any
	// builds counts the configs that have been built again, and sent is the number of the one that the resource has.
	builds, sent int
	// podLabels is the map in base that also takes the object's labels, or nil.
	podLabels map[string]*string

	resource  cdktf.TerraformElement
	construct *bridge.Construct
	reference *string

	// arguments are by Go path in the config.
	arguments map[string]argument
	settings  map[string]given
	// early has the problems that were found before the resource was made.
	early []diag.Finding
}

// resourceOfKind has each kind's plural and API group, as kubectl spells them.
var resourceOfKind = map[string]string{
	"ConfigMap": "configmaps", "Secret": "secrets", "Service": "services", "ServiceAccount": "serviceaccounts",
	"Namespace": "namespaces", "PersistentVolumeClaim": "persistentvolumeclaims",
	"Deployment": "deployments.apps", "StatefulSet": "statefulsets.apps", "DaemonSet": "daemonsets.apps",
	"Job": "jobs.batch", "CronJob": "cronjobs.batch",
	"Ingress": "ingresses.networking.k8s.io", "NetworkPolicy": "networkpolicies.networking.k8s.io",
	"HorizontalPodAutoscaler": "horizontalpodautoscalers.autoscaling", "PodDisruptionBudget": "poddisruptionbudgets.policy",
	"Role": "roles." + rbacGroup, "RoleBinding": "rolebindings." + rbacGroup,
	"ClusterRole": "clusterroles." + rbacGroup, "ClusterRoleBinding": "clusterrolebindings." + rbacGroup,
}

type edit struct {
	at     diag.Position
	change func(config any)
}

// newObject starts an object at the program's current call, and returns the cursor to its config.
func (c *Cluster) newObject(ns *namespace, kind, name string) cursor {
	o := &object{cluster: c, namespace: ns, kind: kind, name: name, at: caller.Position(), arguments: map[string]argument{}, settings: map[string]given{}}
	t := cursor{argument: argument{at: o.at}, object: o}
	t.to("Metadata.Name", "name")
	if ns != nil {
		o.arguments["Metadata.Namespace"] = argument{at: ns.at, field: "name"}
	}
	return t
}

// call starts a cursor at the program's current call of a method.
func (o *object) call(method string) cursor {
	if o == nil {
		stopAtZero(method)
	}
	return cursor{argument: argument{at: caller.Position(), field: method}, object: o}
}

// changes reports whether the object is the app's to change.
func (t cursor) changes() bool {
	if o := t.object; o.exists {
		t.refuse(plugin.KubeHandle, "", fmt.Sprintf("cannot change the %s %q, which exists outside the app", o.kind, o.name), "Declare it here, or remove the call.")
	}
	return !t.object.exists
}

func (t cursor) label(key, value string) {
	o := t.object
	if key == selectorKey(o.kind) && o.podLabels != nil {
		t.refuse(plugin.KubeArgument, key, "is the label that selects the workload's pods", "Use another key.")
	} else if t.changes() {
		// A malformed label stays off the pods, where it would be reported again.
		label := meta.Metadata{Labels: textMap(map[string]string{key: value})}
		if t.setMetadata("Labels", key, value) && o.podLabels != nil && label.Validate() == nil {
			maps.Copy(o.podLabels, *label.Labels)
		}
		o.rebuild()
	}
}

func (t cursor) setMetadata(field, key, value string) bool {
	if !t.to("Metadata."+field+entry(key), entry(key)).once(field+" "+key, value) {
		return false
	}
	entries := fieldOf[*map[string]*string](t.object.base, "Metadata", field)
	if *entries == nil {
		*entries = &map[string]*string{}
	}
	(**entries)[tokens.Literal(key)] = tf.Literal(value)
	return true
}

// fieldOf reaches a field that the configs of all kinds have.
func fieldOf[T any](config any, names ...string) *T {
	value := reflect.ValueOf(config)
	for _, name := range names {
		value = value.Elem().FieldByName(name)
	}
	return value.Addr().Interface().(*T)
}

func elementsOf[T any](list *[]T) []T {
	if list == nil {
		return nil
	}
	return *list
}

func (o *object) metadata() *meta.Metadata {
	return &meta.Metadata{Name: text(o.name), Namespace: o.namespace.nameReference()}
}

func (o *object) clusterMetadata() *meta.ClusterMetadata {
	return &meta.ClusterMetadata{Name: text(o.name)}
}

// nameReference returns the name in a form that makes Terraform create the object before what uses it.
func (o *object) nameReference() *string {
	if o.exists {
		return text(o.name)
	}
	if o.reference == nil {
		o.reference = reflect.ValueOf(o.resource).MethodByName("Metadata").Call(nil)[0].Interface().(interface{ Name() *string }).Name()
	}
	return o.reference
}

func (o *object) report(finding diag.Finding) {
	switch {
	case o.construct != nil:
		o.construct.Report(finding)
	case o.exists:
		o.cluster.report(finding)
	default:
		o.early = append(o.early, finding)
	}
}

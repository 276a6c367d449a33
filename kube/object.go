package kube

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/bridge"
	"github.com/kubesynth/kubesynth/internal/core/caller"
	"github.com/kubesynth/kubesynth/internal/k8s/plugin"
	"github.com/kubesynth/kubesynth/kubernetes/meta"
)

// Object is a handle to one Kubernetes object, and the way to its generated config and resource.
// The other handles embed it.
type Object[Config, Resource any] struct{ object *object }

// Name returns the object's name as plain text.
func (o Object[_, _]) Name() string { return o.object.call("Name").object.name }

// Reference returns the name for a field of a generated or custom resource. If the app declares the object, Terraform then creates it first.
func (o Object[_, _]) Reference() *string {
	defer lock()()
	return o.object.call("Reference").object.nameReference()
}

// After makes Terraform apply the object after other resources, such as a migration's Job.
func (o Object[_, _]) After(resources ...cdktf.ITerraformDependable) {
	defer lock()()
	t := o.object.call("After")
	for i, resource := range resources {
		if t.changes() && !slices.Contains(o.object.after, resource) {
			t.to("DependsOn"+entry(len(o.object.after)), entry(i))
			o.object.after = append(o.object.after, resource)
			o.object.rebuild()
		}
	}
}

// Edit changes the generated config, in which strings are Terraform templates.
//
// Edits come after all that this package writes, wherever they stand in the program. To that end the
// function runs only when the config is read, as by a synth. It may run again on a new one, so it should do nothing else.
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

	// base is the config before the edits. A call changes it in place, or leaves that to prepare, and then rebuilds.
	base    any
	prepare func()
	record
	// owner is the workload that it serves, and leader the object whose record it shares. Either may be nil.
	owner, leader *object
	// followers are the routes that it leads. They come first, since one may be taking over its host.
	followers []cdktf.ITerraformDependable
	// finish comes after the edits. It may be nil.
	finish func(config any)
	// stages are the config before each edit, and after the last. They are made only to place a finding.
	stages []any

	isChanged, isBuilding bool
	// mentions are the Services' hosts in the data of a ConfigMap or a Secret.
	mentions []mention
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
	// reported has the text of each problem, since a build that is repeated finds them again.
	reported map[string]bool
}

// A record has the calls that all objects take.
type record struct {
	labels, annotations map[string]string
	// shared has the labels that pass on to what serves the object, and spread those for all in a namespace or a stack.
	shared, spread map[string]string
	after          []cdktf.ITerraformDependable
	edits          []edit
}

func (o *object) recorded() *record { return &cmp.Or(o.leader, o).record }

// resourceOfKind has each kind's plural and API group, as kubectl spells them.
var resourceOfKind = map[string]string{
	"ConfigMap": "configmaps", "Secret": "secrets", "Service": "services", "ServiceAccount": "serviceaccounts",
	"Namespace": "namespaces", "PersistentVolumeClaim": "persistentvolumeclaims",
	"Deployment": "deployments.apps", "StatefulSet": "statefulsets.apps", "DaemonSet": "daemonsets.apps",
	"Job": "jobs.batch", "CronJob": "cronjobs.batch",
	"ResourceQuota": "resourcequotas", "LimitRange": "limitranges", "PriorityClass": "priorityclasses.scheduling.k8s.io",
	"Gateway": "gateways." + gatewayGroup, "HTTPRoute": "httproutes." + gatewayGroup,
	"Ingress": "ingresses.networking.k8s.io", "NetworkPolicy": "networkpolicies.networking.k8s.io",
	"HorizontalPodAutoscaler": "horizontalpodautoscalers.autoscaling", "PodDisruptionBudget": "poddisruptionbudgets.policy",
	"Role": "roles." + rbacGroup, "RoleBinding": "rolebindings." + rbacGroup,
	"ClusterRole": "clusterroles." + rbacGroup, "ClusterRoleBinding": "clusterrolebindings." + rbacGroup,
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

// newPart is newObject for one that serves a workload, and so takes its labels.
func (w *workload) newPart(ns *namespace, kind, name string) cursor {
	t := w.cluster.newObject(ns, kind, name)
	t.object.owner = w.object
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
	if o.kind == "HTTPRoute" {
		return fromCdktf(func() *string {
			return o.resource.(cdktf.TerraformResource).GetStringAttribute(new("manifest.metadata.name"))
		})
	}
	if o.exists {
		return text(o.name)
	}
	if o.reference == nil {
		o.reference = reflect.ValueOf(o.resource).MethodByName("Metadata").Call(nil)[0].Interface().(interface{ Name() *string }).Name()
	}
	return o.reference
}

func (o *object) report(finding diag.Finding) {
	text := finding.String()
	if o.reported == nil {
		o.reported = map[string]bool{}
	}
	wasReported := o.reported[text]
	switch o.reported[text] = true; {
	case wasReported:
	case o.construct != nil:
		o.construct.Report(finding)
	case o.exists:
		o.cluster.report(finding)
	default:
		o.early = append(o.early, finding)
	}
}

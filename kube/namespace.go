package kube

import (
	"github.com/kubesynth/kubesynth/internal/core/inspect"
	"github.com/kubesynth/kubesynth/internal/k8s/guard/lastapply"
	"github.com/kubesynth/kubesynth/kubernetes/labels"
	"github.com/kubesynth/kubesynth/kubernetes/namespacev1"
)

// Level is the Pod Security level that a namespace enforces.
type Level string

// The levels, from the strictest.
const (
	Restricted Level = "restricted"
	Baseline   Level = "baseline"
	Privileged Level = "privileged"
	// AsIs sets no level, and leaves it to the cluster or to the namespace's owner.
	AsIs Level = ""
)

const (
	enforceLabel = "pod-security.kubernetes.io/enforce"
	// levelKind stands for a kind in the address of an existing namespace's label.
	levelKind = "PodSecurity"
)

// Namespace declares the objects that lie in it. Get one from a [Cluster].
type Namespace struct {
	Object[*namespacev1.NamespaceV1Config, *namespacev1.NamespaceV1]

	held *namespace
}

type namespace struct {
	*object
	// defaults is nil until DefaultResources.
	defaults *object
	// isolation is nil until Isolate.
	isolation *networkPolicy
	// outbound is the traffic that all its pods may send.
	outbound []flow
	// pods has those that something else makes, by the name of their party.
	pods map[string]*party
}

// Namespace declares a namespace. Removing it from the program deletes all that it holds, unless it is guarded for its data.
func (c *Cluster) Namespace(name string, level Level) Namespace {
	defer lock()()
	t := c.declare("Namespace", "Namespace", name)
	metadata := t.object.clusterMetadata()
	if level != AsIs {
		metadata.Labels = textMap(map[string]string{enforceLabel: string(level)})
		t.to("Metadata.Labels"+entry(enforceLabel), "level").once("Labels "+enforceLabel, string(level))
	}
	return Namespace{create(t.object, namespacev1.NewNamespaceV1, &namespacev1.NamespaceV1Config{Metadata: metadata}), newNamespace(t.object)}
}

func newNamespace(o *object) *namespace {
	ns, all := &namespace{object: o}, o.cluster.app.namespaces
	all[o.name] = append(all[o.name], ns)
	return ns
}

// Cluster returns the one that the namespace is from, for what lies in no namespace.
func (ns Namespace) Cluster() *Cluster { return ns.object.call("Cluster").object.cluster }

// ExistingNamespace returns a handle to a namespace that something else creates. With a level other
// than [AsIs], the stack sets that one label on it.
//
// A change to AsIs leaves the label. So does a destroy, or removing the call, if someone else has set the same level.
func (c *Cluster) ExistingNamespace(name string, level Level) (handle Namespace) {
	defer lock()()
	c.mustExist("ExistingNamespace")
	if c.existingNamespaces[name] == nil {
		c.existingNamespaces[name] = newNamespace(c.external("ExistingNamespace", nil, "Namespace", name))
	}
	handle.held = c.existingNamespaces[name]
	handle.object = handle.held.object
	if level == AsIs {
		c.app.Add(inspect.Setting{Scope: c.stackPath, Value: lastapply.LeftAsIs("kubernetes_labels." + c.stableID(&object{kind: levelKind, name: name}))})
	} else if handle.object.call("level").once("level", string(level)) {
		c.enforce(name, level)
	}
	return handle
}

func (c *Cluster) enforce(namespace string, level Level) {
	t := c.newObject(nil, levelKind, namespace)
	t.to("Labels"+entry(enforceLabel), "level")
	create(t.object, labels.NewLabels, &labels.LabelsConfig{
		ApiVersion:   new("v1"),
		Kind:         new("Namespace"),
		Metadata:     &labels.LabelsMetadata{Name: text(namespace)},
		Labels:       textMap(map[string]string{enforceLabel: string(level)}),
		FieldManager: new("kubesynth-pod-security"),
		Force:        new(true),
	})
}

// declare starts an object in the namespace.
func (ns Namespace) declare(method, kind, name string) cursor {
	return ns.object.call(method).object.cluster.newObject(ns.held, kind, name)
}

func (ns Namespace) external(method, kind, name string) *object {
	return ns.object.call(method).object.cluster.external(method, ns.held, kind, name)
}

package model

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/secret"
)

// App is all the objects that an app declares, and the links between them. It fills its indexes
// as they are asked for, and so is not safe for concurrent use.
type App struct {
	// Objects are in the order of their declarations.
	Objects []*Object

	kinds  map[Kind][]*Object
	groups map[Scope]*Group
	// grouped has the kinds whose objects are in groups.
	grouped map[Kind]bool
}

// Object is one Kubernetes object.
type Object struct {
	*Declaration
	Key
	// Settled is set if there is exactly one such object, and it has no error. Rules judge no other.
	Settled bool
	// Links lead from the object, and Users to it. Users has no link by selector.
	Links, Users []*Link
}

// NewObject returns the object of a declaration, without links.
func NewObject(d *Declaration) *Object {
	metadata := d.Body.Lookup("metadata")
	o := &Object{Declaration: d, Settled: !d.Repeated && !d.Faulty}
	o.Key = Key{kindOf(d.Body.Lookup("apiVersion"), d.Body.Lookup("kind")), nameOf(metadata.Lookup("namespace")), nameOf(metadata.Lookup("name"))}
	if o.Kind.ClusterWide() {
		o.Namespace = ""
	}
	return o
}

// New returns the app of some declarations.
func New(declarations []*Declaration) *App {
	app := &App{kinds: map[Kind][]*Object{}, groups: map[Scope]*Group{}, grouped: map[Kind]bool{}}
	for _, d := range declarations {
		o := NewObject(d)
		app.Objects = append(app.Objects, o)
		app.kinds[o.Kind] = append(app.kinds[o.Kind], o)
		if o.MakesPods() {
			app.kinds[Workloads] = append(app.kinds[Workloads], o)
		} else if o.Kind.IsCustom() {
			app.kinds[Custom] = append(app.kinds[Custom], o)
		}
	}
	for _, o := range app.Objects {
		app.link(o)
	}
	return app
}

// All returns the objects of a kind.
func (a *App) All(kind Kind) []*Object { return a.kinds[kind] }

// Links yields the links of every object.
func (a *App) Links() iter.Seq[*Link] {
	return func(yield func(*Link) bool) {
		for _, o := range a.Objects {
			for _, link := range o.Links {
				if !yield(link) {
					return
				}
			}
		}
	}
}

// String names the object for people, as in "Deployment shop/web".
func (o *Object) String() string { return o.Shown().String() }

// Shown returns the key as a message may have it: with the prefix of a generated name, and without a sensitive one.
func (o *Object) Shown() Key {
	if o.Get("metadata.name").IsSensitive() && o.Name.Known() || o.Get("metadata.namespace").IsSensitive() && o.Namespace.Known() {
		return Key{Kind: o.Kind, Name: secret.Hidden}
	}
	return Key{o.Kind, o.Namespace, cmp.Or(o.Name, nameOf(o.Get("metadata.generateName").Node))}
}

// Root returns the whole body.
func (o *Object) Root() Value { return Value{o.Body, o} }

// Get follows fields from the body, as in "spec.replicas".
func (o *Object) Get(fields string) Value { return o.Root().Get(fields) }

// MakesPods reports whether the object is one of [Workloads].
func (o *Object) MakesPods() bool {
	_, makes := podTemplates[o.Kind]
	return makes
}

// IsToken reports whether the object is certainly a Secret that holds an account's token.
func (o *Object) IsToken() bool {
	return o.Kind == Secret && o.Get("type").Is("kubernetes.io/service-account-token") == Yes
}

// Pod follows fields, as in "spec.volumes", from the pod that a workload is or makes.
func (o *Object) Pod(fields string) Value {
	return o.Get(strings.TrimSuffix(podTemplates[o.Kind]+fields, "."))
}

// Containers returns all of a workload's containers, init containers first.
func (o *Object) Containers() []Value {
	spec := o.Pod("spec")
	return slices.AppendSeq(slices.Collect(spec.Get("initContainers").Items()), spec.Get("containers").Items())
}

// RunningContainers returns the containers and sidecars. One that may be a sidecar counts as one.
func (o *Object) RunningContainers() []Value {
	spec := o.Pod("spec")
	running := slices.Collect(spec.Get("containers").Items())
	for container := range spec.Get("initContainers").Items() {
		if container.Get("restartPolicy").Is("Always") != No {
			running = append(running, container)
		}
	}
	return running
}

// Ignores reports whether Terraform leaves alone later changes to a field, or to a part of it.
func (o *Object) Ignores(names ...string) bool {
	return slices.ContainsFunc(o.Ignored, func(ignored []string) bool {
		shared := min(len(ignored), len(names))
		return slices.Equal(ignored[:shared], names[:shared])
	})
}

// Identity returns what tells the object from every other.
func (o *Object) Identity() Identity { return Identity{o.Cluster, o.Key} }

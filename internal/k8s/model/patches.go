package model

import (
	"cmp"
	"slices"

	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
)

// Merge applies each patch to the objects that it certainly names, and returns the objects and the other patches.
func Merge(declarations []*Declaration) (objects, patches []*Declaration) {
	for _, d := range declarations {
		switch d.Effect {
		case fields.Patches:
			patches = append(patches, d)
		case fields.Creates, fields.Adopts:
			objects = append(objects, d)
		case fields.Requests:
		}
	}
	if patches == nil {
		return objects, nil
	}
	named := make(map[Identity][]*Object, len(objects))
	for _, d := range objects {
		o := NewObject(d)
		named[o.patchedAs()] = append(named[o.patchedAs()], o)
	}
	return objects, slices.DeleteFunc(patches, func(patch *Declaration) bool {
		id := NewObject(patch).patchedAs()
		if patch.Repeated || id.Kind.Name == "" || id.Name == unknownMark || id.Namespace == unknownMark {
			return false
		}
		for _, target := range named[id] {
			target.patch(patch.Body.Get)
		}
		return len(named[id]) > 0
	})
}

// MergeForRules is [Merge], except that where a patch only possibly names an object, the parts that
// it would change become uncertain. So no rule misses what it adds.
func MergeForRules(declarations []*Declaration) []*Declaration {
	declarations, patches := Merge(declarations)
	if len(patches) == 0 {
		return declarations
	}
	var all, vague []*Object
	for _, d := range declarations {
		o := NewObject(d)
		if all = append(all, o); !o.Known() {
			vague = append(vague, o)
		}
	}
	for _, patch := range patches {
		id, candidates := NewObject(patch).patchedAs(), all
		if id.Known() && !patch.Repeated {
			candidates = vague
		}
		blurred := func(name ...string) *tree.Node {
			if part := patch.Body.Get(name...); part.IsAbsent() || name[0] == "container" || name[0] == "initContainer" {
				return part
			}
			return tree.Opaque(nil)
		}
		for _, o := range candidates {
			if other := o.patchedAs(); id.Cluster == other.Cluster && id.MayBe(other.Key) {
				o.patch(blurred)
			}
		}
	}
	return declarations
}

// patchedAs allows for a patch's leaving out the namespace "default", and naming one for a cluster-wide object.
func (o *Object) patchedAs() Identity {
	id := o.Identity()
	id.Namespace = cmp.Or(id.Namespace, "default")
	return id
}

// patch adds what a patch has in each of its parts.
func (o *Object) patch(part func(name ...string) *tree.Node) {
	addEntries(part("data"), o.Get("data"))
	addEntries(part("stringData"), o.Get("stringData"))
	addEntries(part("labels"), o.Get("metadata.labels"))
	addEntries(part("annotations"), o.Get("metadata.annotations"))
	if !o.MakesPods() {
		return
	}
	addEntries(part("templateAnnotations"), o.Pod("metadata.annotations"))
	for _, role := range [...]string{"container", "initContainer"} {
		for _, container := range o.Pod("spec." + role + "s").Node.Items() {
			if !part("env").IsAbsent() && !part(role).IsAbsent() && container.IsKnown() {
				addVariables(part("env"), nameOf(part(role)), container)
			}
		}
	}
}

func addEntries(entries *tree.Node, into Value) {
	if entries.IsUnknown() {
		into.Put(tree.Opaque(entries).AsEntry(tree.UnknownKey))
	}
	for _, entry := range entries.Items() {
		into.Put(tree.Copy(entry))
	}
}

func addVariables(variables *tree.Node, containerName Name, container *tree.Node) {
	own, env := nameOf(container.Get("name")), container.Descend("env")
	certain := containerName.Known() && own.Known()
	switch {
	case certain && containerName != own:
	case !certain || variables.IsUnknown():
		env.PutWhere(tree.Repeated(nil, nil), func(*tree.Node) bool { return false })
	default:
		for _, variable := range variables.Items() {
			name := nameOf(variable.Get("name"))
			env.PutWhere(tree.Copy(variable), func(other *tree.Node) bool { return name.Known() && nameOf(other.Lookup("name")) == name })
		}
	}
}

package manifest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/k8s/load/mapping"
	"github.com/kubesynth/kubesynth/internal/k8s/load/object"
)

// Forms controls whether an object is a typed resource or a kubernetes_manifest, and what happens
// when an edit changes that. kubesynth deploy moves the object. A plain apply forgets the old
// resource, and stops because the object exists: name it in Adopt then.
//
// The lists hold KIND/NAMESPACE/NAME, KIND/NAME, or KIND for all its objects. It is an error if one
// matches no object.
type Forms struct {
	// Typed makes it an error when one of these objects needs kubernetes_manifest.
	Typed []string
	// Untyped makes these objects a kubernetes_manifest, whatever they hold, even a field of a later Kubernetes.
	Untyped []string
	// Adopt imports these objects, which must be in the cluster.
	Adopt []string
	// NoRemovedBlocks is for Terraform before 1.7 and OpenTofu before 1.10, which cannot forget a
	// resource. An object that changes its form is then deleted.
	NoRemovedBlocks bool
}

// choices is what [Forms] asks of each object.
type choices struct {
	forMapping map[*object.Object]mapping.Choice
	typed      map[*object.Object]bool
}

func (f *Forms) choose(objects []*object.Object) (choices, error) {
	if f == nil {
		return choices{}, nil
	}
	var faults []diag.Finding
	index := indexByName(objects)
	matching := func(option string, names []string) map[*object.Object]bool {
		matches := map[*object.Object]bool{}
		for _, name := range names {
			named := index[strings.ToLower(name)]
			for _, o := range named {
				matches[o] = true
			}
			if named == nil {
				faults = append(faults, diag.Finding{Message: fmt.Sprintf("the %s option names %q, which is not in the input; %s", option, name, suggestName(name, objects))})
			}
		}
		return matches
	}
	chosen := choices{forMapping: map[*object.Object]mapping.Choice{}, typed: matching("typed", f.Typed)}
	untyped, adopted := matching("untyped", f.Untyped), matching("adopt", f.Adopt)
	for _, o := range objects {
		chosen.forMapping[o] = mapping.Choice{Untyped: untyped[o], Adopt: adopted[o]}
		if chosen.typed[o] && untyped[o] {
			faults = append(faults, o.Finding(diag.Error, "", "both the typed and the untyped option name it; take it out of one"))
		}
	}
	return chosen, asError(faults)
}

// unknownFields returns a fault for each field that we do not know, except in the objects that are pinned to kubernetes_manifest.
func (c choices) unknownFields(objects []*object.Object) (faults []diag.Finding) {
	for _, o := range objects {
		for _, field := range o.Unknown {
			if !c.forMapping[o].Untyped {
				faults = append(faults, field.Fault)
			}
		}
	}
	return faults
}

// broken returns an error for each object that is pinned to a typed resource and does not fit it.
func (c choices) broken(resources []*mapping.Resource) error {
	pinned := slices.DeleteFunc(slices.Clone(resources), func(r *mapping.Resource) bool { return !c.typed[r.Object] })
	return asError(fallbacks(pinned, "needs kubernetes_manifest, which the typed option forbids: "))
}

// namesOf returns the ways to name an object in [Forms].
func namesOf(o *object.Object) []string {
	key := o.Key()
	names := []string{key.Kind.Name, key.Kind.Name + "/" + string(key.Name)}
	if key.Namespace != "" {
		names = append(names, key.Kind.Name+"/"+string(key.Namespace)+"/"+string(key.Name))
	}
	return names
}

func indexByName(objects []*object.Object) map[string][]*object.Object {
	index := map[string][]*object.Object{}
	for _, o := range objects {
		for _, name := range namesOf(o) {
			name = strings.ToLower(name)
			index[name] = append(index[name], o)
		}
	}
	return index
}

func suggestName(name string, objects []*object.Object) string {
	var names []string
	for _, o := range objects {
		names = append(names, namesOf(o)...)
	}
	if nearest := diag.Nearest(name, names); nearest != "" {
		return fmt.Sprintf("did you mean %s?", nearest)
	}
	return "write KIND/NAMESPACE/NAME, KIND/NAME or KIND"
}

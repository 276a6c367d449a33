package manifest

import (
	"slices"
	"strings"
	"sync"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/check"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/custom"
	"github.com/kubesynth/kubesynth/internal/k8s/load/mapping"
	"github.com/kubesynth/kubesynth/internal/k8s/load/object"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	untyped "github.com/kubesynth/kubesynth/kubernetes/manifest"
)

// Join is a source of all that some sources hold, as for [Options.CRDs].
func Join(sources ...Source) Source {
	return sourceFunc(func(in *input) {
		for _, source := range sources {
			source.readInto(in)
		}
	})
}

// undeployed are the definitions that [Options.CRDs] names.
type undeployed struct {
	objects     []*object.Object
	definitions []*custom.Definition
}

func readUndeployed(source Source) (undeployed, error) {
	if source == nil {
		return undeployed{}, nil
	}
	in, _, err := readSources("", []Source{source})
	if err != nil {
		return undeployed{}, err
	}
	objects := slices.DeleteFunc(in.objects, func(o *object.Object) bool {
		_, defines := o.Defines()
		return !defines
	})
	definitions, faults := custom.Definitions(objects)
	for i, fault := range faults {
		if fault.Remedy != "" { // A rule's remedy is a sentence of its own.
			faults[i].Message, faults[i].Remedy = fault.Message+". "+fault.Remedy, ""
		}
	}
	if faults = slices.Concat(in.faults, faults, duplicates(objects)); faults == nil && definitions == nil {
		faults = []diag.Finding{{Position: diag.Position{File: strings.Join(in.files, ", ")}, Message: "no CustomResourceDefinition found among what was named as CRDs"}}
	}
	return undeployed{objects, definitions}, asError(faults)
}

// addChecks gives each definition's config its check, and each custom resource's the check against
// its definition. One in the input counts before one that is only named.
func (u undeployed) addChecks(resources []*mapping.Resource, added map[*mapping.Resource]*Object) {
	rules := map[model.Kind]*check.Rule{}
	for _, d := range u.definitions {
		rules[model.Kind{Group: d.Spec.Group, Name: d.Spec.Names.Kind}] = custom.ObjectCheck(func() *custom.Definition { return d })
	}
	for _, resource := range resources {
		if kind, defines := resource.Object.Defines(); defines {
			added[resource].setRule(custom.DefinitionCheck)
			// It is read late, since the program may yet edit it.
			rules[kind] = custom.ObjectCheck(sync.OnceValue(added[resource].definition))
		}
	}
	for resource, o := range added {
		if rule := rules[resource.Object.Kind()]; rule != nil {
			o.setRule(rule)
		}
	}
}

func (o *Object) definition() *custom.Definition {
	config := tree.Build(o.Config)
	return custom.DefinitionOf(config.Get("manifest").Data())
}

func (o *Object) setRule(rule *check.Rule) {
	if config, isManifest := o.Config.(*untyped.ManifestConfig); isManifest {
		config.OwnRules = check.NewOwn(rule)
	}
}

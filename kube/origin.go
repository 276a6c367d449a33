package kube

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/check"
	"github.com/kubesynth/kubesynth/internal/core/schema"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/tokens"
)

// origin returns that of the object's config, which leads each value to the call that gave it.
func (o *object) origin() *tree.Origin {
	return &tree.Origin{
		Locate: func(path tree.Path) (string, diag.Position) {
			from, _ := o.argumentFor(path)
			return from.field, from.at
		},
		Name: func(path tree.Path) string {
			return cmp.Or(o.arguments[path.InGo()].name, tree.GoName(path))
		},
		Advise: func(path tree.Path, finding *diag.Finding) {
			if tokens.MayHoldNumberAsInteger(finding.Value) {
				finding.Value, finding.Message = "", check.IntOfReference
				finding.Remedy = "Set the generated field to the reference itself, in an Edit."
			}
			if _, isOurs := o.argumentFor(path); isOurs {
				advise(path, finding)
			}
		},
	}
}

// argumentFor returns where the program gave the value at a path in the config. What an edit wrote is not ours, and has the generated field names.
func (o *object) argumentFor(path tree.Path) (from argument, isOurs bool) {
	from = argument{at: o.at, field: path.InGo()}
	later := o.construct.Root().Input()
	defer lock()()
	if o.stages == nil && !o.isBuilding {
		o.isBuilding = true
		o.edited(func(stage any) { o.stages = append(o.stages, stage) })
		o.isBuilding = false
	}
	edits := o.recorded().edits
	for i := len(o.stages) - 1; i >= 0 && len(path) > 0; i-- {
		if !reflect.DeepEqual(valueAt(o.stages[i], path), valueAt(later, path)) {
			if i < len(edits) {
				from.at = edits[i].at
			}
			return from, false
		}
		later = o.stages[i]
	}
	for length := len(path); length > 0; length-- {
		nearest, found := o.arguments[path[:length].InGo()]
		if !found {
			continue
		}
		if _, isField := path[len(path)-1].(*schema.Field); length == len(path)-1 && !isField {
			nearest.field += path[length:].InGo()
		}
		return nearest, true
	}
	return from, true
}

// advise replaces the remedies that name generated fields which this package has in another form, or not at all.
func advise(path tree.Path, finding *diag.Finding) {
	switch {
	case finding.Rule == check.ComposedText.Name:
		finding.Remedy = "Write it in that form. To keep its bytes, put it in a Secret, with no reference in the same value, or in a file of a ConfigMap."
	case finding.Rule == "ingress-rules":
		finding.Message, finding.Remedy = "is empty", "Add a route."
	case finding.Rule == "service-ports" && path.InGo() == "Spec.Port":
		finding.Message, finding.Remedy = "has no port", "Call Expose on its result."
	case finding.Rule == "value-dropped" && path.InGo() == "Spec.MinReadySeconds":
		finding.Message, finding.Remedy = "is dropped by the provider for a StatefulSet that mounts no Claim", "Remove it, or use a Deployment."
	case finding.Rule == "pod-security" && isAllowance(path): // Some of these are the reverse of their fields.
		finding.Value, finding.Remedy = "", "Remove it, or give the namespace a lower level."
	case finding.Rule == "missing-key": // The rule lets an empty object pass, since something may fill it.
		finding.Severity, finding.Remedy = diag.Error, "Add the key there. If something else adds it, name the object in policy.External."
	}
}

// isAllowance reports whether a path leads into a container's security context, which comes from its Allow.
func isAllowance(path tree.Path) bool {
	names := path.Names()
	at := slices.Index(names, "security_context")
	return at > 0 && (names[at-1] == "container" || names[at-1] == "init_container")
}

func valueAt(config any, path tree.Path) any {
	if root := tree.Build(config); root.Schema().Field(path.Names()[0]) != nil {
		return root.Descend(path...).JSON(tree.Encoding{Templates: true})
	}
	return nil
}

package custom

import (
	"maps"
	"slices"

	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"
	"k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/plugin"
)

var metadataFields = []string{"annotations", "finalizers", "generateName", "labels", "name", "namespace", "ownerReferences"}

// checkMetadata checks the object's own metadata, and that of each resource embedded in it.
func (f *findings) checkMetadata(c *compiled, object map[string]any, namespaced bool) {
	known := rebuilt(object, withoutUnknowns).(map[string]any)
	meta, found, strays, err := objectmeta.GetObjectMetaWithOptions(known, objectmeta.ObjectMetaOptions{ReturnUnknownFieldPaths: true})
	var errs field.ErrorList
	switch {
	case err != nil:
		f.add(plugin.CustomMetadata, tree.Path{"metadata"}, "has a value of the wrong type", "Names, labels and annotations are text.")
	case found:
		errs = validation.ValidateObjectMeta(meta, namespaced, validation.NameIsDNSSubdomain, field.NewPath("metadata"))
	}
	malformed, embeddedStrays := objectmeta.CoerceWithOptions(nil, known, c.structural, false, objectmeta.CoerceOptions{ReturnUnknownFieldPaths: true})
	if malformed != nil {
		errs = append(errs, field.Invalid(nil, nil, "it has a value of the wrong type"))
		errs[len(errs)-1].Field = malformed.Field
	} else {
		errs = append(errs, objectmeta.Validate(nil, known, c.structural, false)...)
	}
	for _, stray := range slices.Concat(strays, embeddedStrays) {
		f.addStray(resolve(object, stray), metadataFields)
	}
	for _, err := range errs {
		f.addMetadataError(object, err)
	}
}

func (f *findings) addMetadataError(object map[string]any, err *field.Error) {
	at := resolve(object, err.Field)
	if entries, isMap := valueAt(object, at...).(map[string]any); isMap { // The library names only the map.
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			if bad, isText := err.BadValue.(string); isText && bad != "" && (key == bad || entries[key] == bad) {
				f.add(plugin.CustomMetadata, at.With(key), describe(err), "")
				return
			}
		}
	}
	switch {
	case holds(valueAt(object, at...), isUnknown):
	case slices.Contains(at, "ownerReferences") && holds(valueAt(object, at[:slices.Index(at, "ownerReferences")+1]...), isUnknown):
	case err.Field == "metadata.name" && err.Type == field.ErrorTypeRequired:
		f.add(plugin.CustomMetadata, at, "is required", "Set it: a kubernetes_manifest cannot generate a name.")
	case err.Field == "metadata.namespace" && err.Type == field.ErrorTypeRequired:
		f.add(plugin.CustomMetadata, at, "is required, since the kind is namespaced", `Set it, as to "default".`)
	case err.Field == "metadata.namespace" && err.Type == field.ErrorTypeForbidden:
		f.add(plugin.CustomMetadata, at, "cannot be set, since the kind is cluster-wide", "Remove it.")
	default:
		f.add(plugin.CustomMetadata, at, describe(err), "")
	}
}

// withoutUnknowns leaves what the library can decode. A null there is a zero value.
func withoutUnknowns(value any) any {
	if entries, isMap := value.(map[string]any); isMap {
		entries = maps.Clone(entries)
		maps.DeleteFunc(entries, func(_ string, entry any) bool { return isUnknown(entry) })
		return entries
	}
	if _, unknown := value.(tree.Unknown); unknown {
		return nil
	}
	return value
}

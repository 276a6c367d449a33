package guard

import (
	"maps"
	"slices"

	"github.com/kubesynth/kubesynth/internal/core/inspect"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/model/synthesized"
)

// ignoreAnnotations is the provider's argument for those that it leaves alone, unless a resource writes them.
const ignoreAnnotations = "ignore_annotations"

// guardOthers keeps an apply from erasing what controllers write, or failing on it, as far as the JSON can say that.
func (s *stack) guardOthers() {
	edit := func(address string, value, written any, path ...any) {
		s.guards.Edits = append(s.guards.Edits, inspect.Edit{Address: address, Path: path, Value: value, Written: written})
	}
	for i, provider := range s.Provider["kubernetes"] {
		if own, isList := provider[ignoreAnnotations].([]any); isList || provider[ignoreAnnotations] == nil {
			edit("provider.kubernetes", append(slices.Clip(own), fields.ControllersAnnotations), provider[ignoreAnnotations], i, ignoreAnnotations)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(s.Resource[fields.ManifestType])) {
		address, body := fields.ManifestType+"."+id, s.Resource[fields.ManifestType][id]
		// Otherwise a field that a person has changed fails the apply, where a typed resource puts it back.
		if body["field_manager"] == nil && synthesized.Dig(body, "dynamic", "field_manager") == nil {
			edit(address, block{"force_conflicts": true}, nil, "field_manager")
		}
		// The provider expects back just the finalizers that it has sent.
		computed, isList := body["computed_fields"].([]any)
		if body["computed_fields"] == nil {
			computed, isList = []any{"metadata.annotations", "metadata.labels"}, true
		}
		if isList && synthesized.Dig(body, "manifest", "metadata", "finalizers") != nil && !slices.Contains(computed, any(finalizers)) {
			edit(address, append(slices.Clip(computed), finalizers), body["computed_fields"], "computed_fields")
		}
	}
}

const finalizers = "metadata.finalizers"

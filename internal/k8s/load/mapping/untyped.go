package mapping

import (
	"fmt"

	"github.com/kubesynth/kubesynth/internal/k8s/corrections"
	"github.com/kubesynth/kubesynth/internal/tokens"
)

// untyped makes the resource a kubernetes_manifest.
func (s *scene) untyped(manifest map[string]any, row anyRow) {
	if row.adaptManifest != nil && !s.adopts() {
		row.adaptManifest(manifest)
	}
	if meta := s.object.Meta; meta.Name == "" {
		name := meta.GenerateName + s.object.Key().Digest()[:5]
		manifest["metadata"].(map[string]any)["name"] = name
		s.notice("metadata.generateName", fmt.Sprintf("%s needs a name, so it is named %s", ManifestType, name))
	}
	if _, defines := s.object.Defines(); defines && manifest["spec"] != nil {
		manifest["spec"] = s.asReturned(manifest["spec"])
	}
	s.Type, s.Attributes, s.importable = ManifestType, attributes{"manifest": Literal(manifest)}, true
	if s.object.Type.GroupKind() == secretKind {
		s.Attributes = corrections.Loaded(s.Type, s.Attributes)
	}
	if len(s.computed) > 0 {
		// The first two are the provider's default, which this list replaces.
		s.Attributes["computed_fields"] = append([]any{"metadata.annotations", "metadata.labels"}, s.computed...)
	}
}

// exactInFloat reports whether a number survives the float64 in which cdktf carries it.
func exactInFloat(number int64) bool { return -1<<53 <= number && number <= 1<<53 }

// Literal returns a copy of a plain value that Terraform evaluates to that value.
func Literal(value any) any {
	switch value := value.(type) {
	case string:
		return tokens.Literal(value)
	case int64:
		if !exactInFloat(value) {
			return fmt.Sprintf("${%d}", value)
		}
		return float64(value)
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = Literal(item)
		}
		return items
	case map[string]any:
		entries := make(map[string]any, len(value))
		for key, entry := range value {
			entries[tokens.Literal(key)] = Literal(entry)
		}
		return entries
	default:
		return value
	}
}

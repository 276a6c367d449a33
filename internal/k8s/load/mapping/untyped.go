package mapping

import (
	"fmt"

	"github.com/kubesynth/kubesynth/internal/k8s/corrections"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/tokens"
)

// untyped makes the resource a kubernetes_manifest.
func (m *mapper) untyped(manifest map[string]any, row anyRow) {
	if row.adaptManifest != nil && !m.adopts() {
		row.adaptManifest(manifest)
	}
	if meta := m.object.Meta; meta.Name == "" {
		name := meta.GenerateName + m.object.Key().Digest()[:5]
		manifest["metadata"].(map[string]any)["name"] = name
		m.notice("metadata.generateName", fmt.Sprintf("%s needs a name, so it is named %s", ManifestType, name))
	}
	if _, defines := m.object.Defines(); defines && manifest["spec"] != nil {
		manifest["spec"] = m.asReturned(manifest["spec"])
	}
	m.Type, m.Attributes, m.importable = ManifestType, attributes{"manifest": Literal(manifest)}, true
	if m.object.Kind() == model.Secret {
		m.Attributes = corrections.Loaded(m.Type, m.Attributes)
	}
	if len(m.computed) > 0 {
		// The first two are the provider's default, which this list replaces.
		m.Attributes["computed_fields"] = append([]any{"metadata.annotations", "metadata.labels"}, m.computed...)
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

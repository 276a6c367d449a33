package standin

import (
	"encoding/base64"
	"encoding/json"
	"maps"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/load/mapping"
	"github.com/kubesynth/kubesynth/internal/tokens"
)

// Restore puts each reference back into a resource. It returns a fault for each that the resource
// holds in another form, such as a file mode in octal.
func (s *Set) Restore(r *mapping.Resource) (faults []diag.Finding) {
	if s.knownName != "" && r.Object.Meta.Namespace == s.knownName {
		body := r.Attributes
		if r.Type == mapping.ManifestType {
			body = body["manifest"].(map[string]any)
		}
		body["metadata"].(map[string]any)["namespace"] = s.knownReference
	}
	if s.Empty() {
		return nil
	}
	// Plain values always encode.
	loaded, _ := json.Marshal(WithSecretText(r.Manifest, strings.Clone))
	mapped, _ := json.Marshal(r.Attributes)
	r.Attributes, r.ImportID = tree.MapLeaves(r.Attributes, s.restoreTemplate, s.restore).(map[string]any), s.withReferences(r.ImportID)
	restored, _ := json.Marshal(r.Attributes)
	for _, standIn := range s.all() {
		// Elsewhere than in a Secret, a mapping may drop a repeat, such as a pod template's namespace.
		before, after := standIn.count(string(loaded)), standIn.count(string(mapped))-standIn.count(string(restored))
		if after < before && (after == 0 || isSecret(r.Manifest)) {
			faults = append(faults, r.Object.Finding(diag.Error, "", standIn.Source+" is a reference, which "+r.Type+" would get encoded; give a plain value"))
		}
	}
	return faults
}

func (s *Set) restore(leaf any) any {
	switch leaf := leaf.(type) {
	case string:
		return s.restoreTemplate(leaf)
	case float64:
		for _, standIn := range s.Values {
			if standIn.Text == strconv.FormatFloat(leaf, 'f', -1, 64) {
				return standIn.number
			}
		}
	}
	return leaf
}

// restoreTemplate escapes the text again, since a "$" before a reference needs more than one before text.
func (s *Set) restoreTemplate(template string) string {
	if text, known := tokens.Text(template); known && s.In(text) != nil {
		return tokens.Literal(s.withReferences(text))
	}
	return template
}

func (s *Set) withReferences(text string) string {
	for _, standIn := range s.all() {
		text = standIn.replace(text, func() string { return standIn.reference })
	}
	return text
}

func isSecret(manifest map[string]any) bool {
	return manifest["apiVersion"] == "v1" && manifest["kind"] == "Secret"
}

// WithSecretText returns a manifest in which a Secret's data is decoded and rewritten. The typed resource
// takes that as text, so it is the one place where a reference survives base64.
func WithSecretText(manifest map[string]any, rewrite func(string) string) map[string]any {
	data, hasData := manifest["data"].(map[string]any)
	if !hasData || !isSecret(manifest) {
		return manifest
	}
	manifest, data = maps.Clone(manifest), maps.Clone(data)
	manifest["data"] = data
	for key, value := range data {
		encoded, _ := value.(string)
		if text, err := base64.StdEncoding.DecodeString(encoded); err == nil && utf8.Valid(text) {
			data[key] = rewrite(string(text))
		}
	}
	return manifest
}

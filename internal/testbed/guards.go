package testbed

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/model/synthesized"
)

// WithoutGuards takes out of a stack's JSON the blocks that a synth adds, and the arguments that refer to them.
func WithoutGuards(t T, configuration string) string {
	t.Helper()
	var blocks map[string]any
	decoder := json.NewDecoder(strings.NewReader(configuration))
	decoder.UseNumber()
	check(t, decoder.Decode(&blocks))
	withoutEdits(blocks)
	text, err := json.Marshal(withoutGuards(blocks))
	check(t, err)
	return string(text)
}

// withoutEdits takes out what a synth adds to providers and manifests for the sake of other writers.
func withoutEdits(blocks map[string]any) {
	for _, provider := range synthesized.List(synthesized.Dig(blocks, "provider", "kubernetes")) {
		provider := provider.(map[string]any)
		ignored, _ := provider["ignore_annotations"].([]any)
		if own := slices.Index(ignored, any(fields.ControllersAnnotations)); own > 0 {
			provider["ignore_annotations"] = ignored[:own]
		} else if own == 0 {
			delete(provider, "ignore_annotations")
		}
	}
	manifests, _ := synthesized.Dig(blocks, "resource", "kubernetes_manifest").(map[string]any)
	for _, body := range manifests {
		if reflect.DeepEqual(synthesized.Dig(body, "field_manager"), map[string]any{"force_conflicts": true}) {
			delete(body.(map[string]any), "field_manager")
		}
		if reflect.DeepEqual(synthesized.Dig(body, "computed_fields"), []any{"metadata.annotations", "metadata.labels", "metadata.finalizers"}) {
			delete(body.(map[string]any), "computed_fields")
		}
	}
}

const guardPrefix = "terraform_data.kubesynth_"

// ObjectChanges is [Changes] without those of the guards.
func ObjectChanges(plan *tfjson.Plan) []string {
	return slices.DeleteFunc(Changes(plan), func(change string) bool { return strings.Contains(change, " "+guardPrefix) })
}

// withoutGuards returns nil for a value that held nothing but guards.
func withoutGuards(value any) any {
	switch value := value.(type) {
	case string:
		own, _, _ := strings.Cut(value, "${"+guardPrefix+"first_pull_secrets")
		if strings.HasPrefix(value, guardPrefix) || strings.Contains(value, ".kubesynth_live_") || own == "" && value != "" {
			return nil
		}
		return own
	case []any:
		var kept []any
		for _, element := range value {
			if rest := withoutGuards(element); rest != nil || element == nil {
				kept = append(kept, rest)
			}
		}
		if len(value) > 0 && kept == nil {
			return nil
		}
		return append([]any{}, kept...)
	case map[string]any:
		if target, _ := value["to"].(string); strings.HasPrefix(target, guardPrefix) {
			return nil
		}
		keys := slices.Collect(maps.Keys(value))
		for _, key := range keys {
			entry := value[key]
			if value[key] = withoutGuards(entry); strings.HasPrefix(key, "kubesynth_") || entry != nil && value[key] == nil {
				delete(value, key)
			}
		}
		if len(keys) > 0 && len(value) == 0 {
			return nil
		}
	}
	return value
}

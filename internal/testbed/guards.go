package testbed

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
)

// WithoutGuards takes out of a stack's JSON the blocks that a synth adds, and the arguments that refer to them.
func WithoutGuards(t T, configuration string) string {
	t.Helper()
	var blocks map[string]any
	decoder := json.NewDecoder(strings.NewReader(configuration))
	decoder.UseNumber()
	check(t, decoder.Decode(&blocks))
	text, err := json.Marshal(withoutGuards(blocks))
	check(t, err)
	return string(text)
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
		if strings.HasPrefix(value, guardPrefix) || strings.Contains(value, ".kubesynth_live_") {
			return nil
		}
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

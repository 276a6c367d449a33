package custom

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/plugin"
)

// The provider turns a schema into a Terraform type, which cannot hold all that the schema allows.
// An object with fields has just those, a map's entries have one type, and the rest is dynamic.

func (f *findings) addEcho(at tree.Path, cause, remedy string) {
	f.add(plugin.CustomProvider, at, "fails the apply, since "+cause, remedy).isEcho = true
}

// isDynamic reports whether the provider takes a value's type from the value. The node may be nil.
func (n *node) isDynamic() bool {
	return n == nil || n.Type == "" && !n.XIntOrString || n.Type == "object" && len(n.fields) == 0 && n.element == nil
}

func (n *node) isMap() bool { return n != nil && n.Type == "object" && n.element != nil }

// checkSendable finds what the API server would take, but the provider cannot bring there or back.
func (f *findings) checkSendable(n *node, value any, at tree.Path, inMap bool) {
	switch value := value.(type) {
	case map[string]any:
		f.checkSendableEntries(n, value, at, inMap)
	case []any:
		for i, item := range value {
			f.checkSendable(n.at(i), item, append(at, i), inMap)
		}
	case string:
		if number, err := strconv.Atoi(value); err == nil && n != nil && n.XIntOrString && strconv.Itoa(number) != value {
			f.addEcho(at, "the provider sends it as a number", "Write it without a plus sign or leading zeros.")
		}
	case int64:
		f.checkSendableNumber(n, float64(value), at, true)
	case float64:
		f.checkSendableNumber(n, value, at, false)
	case nil:
		f.addEcho(at, "the provider sends no null", "Remove it.")
	}
}

func (f *findings) checkSendableNumber(n *node, number float64, at tree.Path, fits bool) {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(number, 'g', 10, 64), 64)
	switch {
	case n != nil && n.XIntOrString && rounded != number:
		f.add(plugin.CustomProvider, at, "would be garbled, since the provider rounds it to ten digits", "Put it in quotes.")
	case !fits && math.Abs(number) >= 1<<63 && (n.isDynamic() || n.Type == "number"):
		f.addEcho(at, "the provider sends no whole number beyond 64 bits", "Use a smaller one.")
	}
}

func (f *findings) checkSendableEntries(n *node, entries map[string]any, at tree.Path, inMap bool) {
	if inMap && len(entries) == 0 {
		f.add(plugin.CustomProvider, at, "would be lost, since the provider drops an empty object in a map's entry", "Set one of its fields, or remove it.")
	}
	if n.isMap() && !holds(entries, isUnknown) && !haveOneType(n.element, entries) {
		f.add(plugin.CustomProvider, at, "fails the plan, since the provider needs the free-form parts of all its entries to have one shape",
			"Give each entry the same fields and lengths, or apply the object with kubectl.")
	}
	for key, entry := range entries {
		switch typeMeta := key == "apiVersion" || key == "kind" || key == "metadata"; {
		case key == tree.UnknownKey || typeMeta && len(at) == 0:
		case n.isDynamic() || n.isMap() || n.fields[key] != nil && entry != nil:
			f.checkSendable(n.at(key), entry, append(at, key), inMap || n.isMap())
		case n.fields[key] == nil && (n.XPreserveUnknownFields || n.AdditionalProperties != nil || n.XEmbeddedResource && typeMeta):
			f.add(plugin.CustomProvider, at.With(key), "fails the plan, since beside a schema's declared fields the provider takes no others",
				"Declare it in the definition, or apply the object with kubectl.").Suggestion = diag.Nearest(key, slices.Sorted(maps.Keys(n.fields)))
		}
	}
	if n != nil && n.XEmbeddedResource && len(at) > 0 {
		f.checkEmbeddedMetadata(entries, at)
	}
}

func (f *findings) checkEmbeddedMetadata(resource map[string]any, at tree.Path) {
	metadata, _ := resource["metadata"].(map[string]any)
	for key, entry := range metadata {
		if slices.Contains([]string{"", "[]", "map[]"}, fmt.Sprint(entry)) {
			f.addEcho(at.With("metadata", key), "the API server leaves it out of its answer", "Remove it, which means the same.")
		}
	}
}

func haveOneType(n *node, entries map[string]any) bool {
	types := map[string]bool{}
	for _, entry := range entries {
		if entry != nil {
			types[n.typeOf(entry)] = true
		}
	}
	return len(types) <= 1
}

// typeOf spells what a value adds to its schema's Terraform type. It is empty if no part of that is dynamic.
func (n *node) typeOf(value any) string {
	var parts []string
	entries, isMap := value.(map[string]any)
	items, isList := value.([]any)
	switch {
	case n.isDynamic() && !isMap && !isList:
		return strings.Replace(fmt.Sprintf("%T", value), "int64", "float64", 1)
	case n.isDynamic() && isMap:
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			parts = append(parts, strconv.Quote(key)+n.at(key).typeOf(entries[key]))
		}
		return "{" + strings.Join(parts, ",") + "}"
	case n.isDynamic() || n.Type == "array" && n.element.typeOf(nil) != "":
		if value == nil {
			items = []any{nil}
		}
		for i, item := range items {
			parts = append(parts, n.at(i).typeOf(item))
		}
		return "[" + strings.Join(parts, ",") + "]"
	case n.isMap():
		return n.element.typeOf(nil)
	default:
		for _, name := range slices.Sorted(maps.Keys(n.fields)) {
			parts = append(parts, n.fields[name].typeOf(entries[name]))
		}
		return strings.Join(parts, "")
	}
}

package custom

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/kubesynth/kubesynth/internal/core/tree"
)

// resolve turns a path as the library writes it into steps. That form does not quote keys, so
// only the value can tell whether a dot starts a step.
func resolve(value any, written string) (path tree.Path) {
	if written == "<nil>" {
		return nil
	}
	for rest := written; rest != ""; {
		var step any
		step, rest = nextStep(value, rest)
		path, value = append(path, step), valueAt(value, step)
	}
	return path
}

func nextStep(value any, written string) (step any, rest string) {
	written, closer := strings.TrimPrefix(written, "."), ""
	if inner, bracketed := strings.CutPrefix(written, "["); bracketed {
		written, closer = inner, "]"
	}
	entries, isMap := value.(map[string]any)
	// A key sorts after each of its prefixes, so this finds the longest.
	for _, key := range slices.Backward(slices.Sorted(maps.Keys(entries))) {
		if rest, found := strings.CutPrefix(written, key+closer); found && (rest == "" || rest[0] == '.' || rest[0] == '[') {
			return key, rest
		}
	}
	if closer != "" {
		key, rest, _ := strings.Cut(written, closer)
		if index, err := strconv.Atoi(key); err == nil && index >= 0 && !isMap {
			return index, rest
		}
		return key, rest
	}
	if end := strings.IndexAny(written, ".["); end >= 0 {
		return written[:end], written[end:]
	}
	return written, ""
}

// valueAt returns what a path leads to, or nil. A path into an unknown value ends there.
func valueAt(value any, path ...any) any {
	for _, step := range path {
		switch held := value.(type) {
		case tree.Unknown:
			return held
		case map[string]any:
			key, _ := step.(string)
			if value = held[key]; value == nil {
				value = held[tree.UnknownKey]
			}
		case []any:
			index, isIndex := step.(int)
			if !isIndex || index >= len(held) {
				return nil
			}
			value = held[index]
		default:
			return nil
		}
	}
	return value
}

// holds reports whether a value, or one at any depth in it, passes a test.
func holds(value any, test func(any) bool) bool {
	if test(value) {
		return true
	}
	for _, inner := range members(value) {
		if holds(inner, test) {
			return true
		}
	}
	return false
}

func members(value any) []any {
	if entries, isMap := value.(map[string]any); isMap {
		return slices.Collect(maps.Values(entries))
	}
	items, _ := value.([]any)
	return items
}

func isUnknown(value any) bool {
	_, unknown := value.(tree.Unknown)
	return unknown
}

// isOpen reports whether a map may have more keys, or a list more or fewer items, than it shows.
func isOpen(value any) bool {
	if entries, isMap := value.(map[string]any); isMap {
		return entries[tree.UnknownKey] != nil
	}
	return slices.ContainsFunc(members(value), func(item any) bool {
		unknown, _ := item.(tree.Unknown)
		return unknown.Spread
	})
}

// rebuilt returns a deep copy, in which change has replaced each value before its members are copied.
func rebuilt(value any, change func(any) any) any {
	switch value := change(value).(type) {
	case map[string]any:
		entries := make(map[string]any, len(value))
		for key, entry := range value {
			entries[key] = rebuilt(entry, change)
		}
		return entries
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = rebuilt(item, change)
		}
		return items
	default:
		return value
	}
}

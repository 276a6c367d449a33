package helm

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/load/standin"
	"github.com/kubesynth/kubesynth/internal/tokens"
)

// A Reference is the place of one among the values from Go. In a list, that is the whole list's, since Helm merges only maps.
type Reference struct {
	Path  tree.Path
	Value any
}

// Separate parts the values from Go into plain data and references.
func Separate(given map[string]any) (plain map[string]any, references []Reference, err error) {
	if len(given) == 0 {
		return nil, nil, nil
	}
	all := tree.Normalize(given)
	if err := checkValue(all, nil); err != nil {
		return nil, nil, err
	}
	var visit func(value any, path tree.Path) (rest any, isPlain bool)
	visit = func(value any, path tree.Path) (any, bool) {
		entries, isMap := value.(map[string]any)
		if !holdsReference(value) {
			return withWideIntegers(value), true
		} else if !isMap || isOpaque(value) {
			references = append(references, Reference{path, value})
			return nil, false
		}
		rest := map[string]any{}
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			if entry, isPlain := visit(entries[key], path.With(key)); isPlain {
				rest[key] = entry
			}
		}
		return rest, len(rest) > 0
	}
	rest, _ := visit(all, nil)
	plain, _ = rest.(map[string]any)
	return plain, references, nil
}

func withWideIntegers(value any) any {
	return tree.MapLeaves(value, strings.Clone, func(leaf any) any {
		if text, isText := leaf.(string); isText {
			if number, isWide := tree.WideInteger(text); isWide {
				return number
			}
		}
		return leaf
	})
}

// Nested returns a value in the maps that lead to the reference.
func (r Reference) Nested(value any) map[string]any {
	for _, key := range slices.Backward(r.Path) {
		value = map[string]any{key.(string): value}
	}
	return value.(map[string]any)
}

func sourceOf(path tree.Path) string { return strings.TrimSpace("the value " + path.String()) }

// Each visits a value, and then all that it holds.
func Each(value any, path tree.Path, visit func(any, tree.Path)) {
	visit(value, path)
	items, _ := value.([]any)
	for i, item := range items {
		Each(item, path.With(i), visit)
	}
	entries, _ := value.(map[string]any)
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		Each(entries[key], path.With(key), visit)
	}
}

func checkValue(value any, path tree.Path) (err error) {
	Each(value, path, func(value any, path tree.Path) {
		switch value := value.(type) {
		case nil, bool, float64, []any, map[string]any:
		case string:
			if tokens.InString(tokens.Replace(value, func(string, bool) string { return "" })) {
				err = fmt.Errorf("%s has a reference to a number printed into it; make that text with cdktf.Token_AsString", sourceOf(path))
			}
		default:
			err = fmt.Errorf("%s has a type that YAML lacks, or contains itself; use strings, numbers, bools, slices, maps with string keys and structs with json tags", sourceOf(path))
		}
	})
	return err
}

func holdsReference(value any) (holds bool) {
	Each(value, nil, func(value any, _ tree.Path) {
		text, _ := value.(string)
		number, _ := value.(float64)
		holds = holds || tokens.InString(text) || tokens.IsNumber(number) || isOpaque(value)
	})
	return holds
}

// isOpaque reports whether a value has no stand-in: it is the element that stands for a whole list, or a map whose keys only Terraform knows.
func isOpaque(value any) bool {
	switch value := value.(type) {
	case float64:
		return tokens.IsNumberList(value)
	case string:
		return tokens.HoldsCollection(value)
	case map[string]any:
		return slices.ContainsFunc(slices.Collect(maps.Keys(value)), func(key string) bool { return tokens.InString(key) || tokens.HoldsCollection(key) })
	}
	return false
}

// withStandIns returns the reference's value with a stand-in for each token.
func (r Reference) withStandIns(standIns *standin.Set) (_ any, err error) {
	Each(r.Value, r.Path, func(value any, path tree.Path) {
		if isOpaque(value) && err == nil {
			err = fmt.Errorf("%s has a reference for a whole list or map, or for a key, which Helm needs to know; write it out with references as its elements, or %s", sourceOf(path), useRelease)
		}
	})
	if err != nil {
		return nil, err
	}
	return replaceTokens(withWideIntegers(r.Value), r.Path, standIns), nil
}

func replaceTokens(value any, path tree.Path, standIns *standin.Set) any {
	switch value := value.(type) {
	case float64:
		if tokens.IsNumber(value) {
			return standIns.Number(sourceOf(path), value)
		}
	case string:
		return tokens.Replace(value, func(token string, _ bool) string { return standIns.Text(sourceOf(path), token) })
	case []any:
		for i := range value {
			value[i] = replaceTokens(value[i], path.With(i), standIns)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			value[key] = replaceTokens(value[key], path.With(key), standIns)
		}
	}
	return value
}

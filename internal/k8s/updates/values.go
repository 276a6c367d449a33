package updates

import (
	"slices"
	"strconv"

	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/k8s/syntax"
)

// text returns a string, a number or a bool as Terraform converts it to a string, and "" for anything else.
func text(value any) string {
	switch value := value.(type) {
	case string:
		return value
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	case bool:
		return strconv.FormatBool(value)
	}
	return ""
}

func isUnknown(value any) bool {
	_, unknown := value.(model.Unknown)
	return unknown
}

// IsZero reports whether a value is what a state has for a field that is not set.
func IsZero(value any) bool {
	switch value := value.(type) {
	case []any:
		return len(value) == 0
	case map[string]any:
		return len(value) == 0
	}
	return value == nil || value == "" || value == 0.0 || value == false
}

func asMap(value any) map[string]any {
	entries, _ := value.(map[string]any)
	return entries
}

// items returns the elements of a list. One object counts as a list of one.
func items(value any) []any {
	if _, isObject := value.(map[string]any); isObject {
		return []any{value}
	}
	list, _ := value.([]any)
	return list
}

// item returns an object of a list, or nil.
func item(list []any, index int) map[string]any {
	if index < 0 || index >= len(list) {
		return nil
	}
	return asMap(list[index])
}

// indexByName returns where each named object of a list is.
func indexByName(list []any) map[string]int {
	index := make(map[string]int, len(list))
	for i, element := range slices.Backward(list) {
		if name := text(asMap(element)["name"]); name != "" {
			index[name] = i
		}
	}
	return index
}

// sameScalar compares two values of a field, which may be nil, as the server does.
func sameScalar(a, b any, field *fields.Field) bool {
	if text(a) == text(b) {
		return true
	}
	order, valid := compareQuantities(text(a), text(b))
	return field != nil && field.API.Shape == fields.Quantity && valid && order == 0
}

func compareQuantities(a, b string) (order int, valid bool) {
	first, firstValid := syntax.ParseQuantity(a)
	second, secondValid := syntax.ParseQuantity(b)
	return first.Cmp(second), firstValid && secondValid
}

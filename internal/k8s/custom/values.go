package custom

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	openapierrors "k8s.io/kube-openapi/pkg/validation/errors"
	"k8s.io/kube-openapi/pkg/validation/spec"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/plugin"
)

// checkValues holds a value and all in it to the OpenAPI part of their schemas.
func (f *findings) checkValues(n *node, value any, at tree.Path) {
	if n == nil || isUnknown(value) {
		return
	}
	before := len(*f)
	for _, err := range n.own.Validate(value).Errors {
		if failure, ok := errors.AsType[*openapierrors.Validation](err); !ok {
			f.add(plugin.CustomValue, at, "is out of range for its format, "+n.openAPI.Format, "")
		} else if isCertain(failure, value) {
			f.addFailure(n, failure, value, at)
		}
	}
	if len(*f) == before && n.alternatives != nil && !dependsOnUnknown(alternativesOf(n.openAPI), value) {
		if errs := n.alternatives.Validate(value).Errors; len(errs) > 0 {
			f.add(plugin.CustomValue, at, "does not fit the alternatives that its schema gives", adviseOnAlternatives(n.openAPI, errs))
		}
	}
	switch value := value.(type) {
	case map[string]any:
		for key, entry := range value {
			f.checkValues(n.at(key), entry, append(at, key))
		}
	case []any:
		for i, item := range value {
			f.checkValues(n.at(i), item, append(at, i))
		}
	}
}

// isCertain reports whether a failure stands whatever a value's unknown members are. Each may be null, and so be left out.
func isCertain(failure *openapierrors.Validation, value any) bool {
	switch failure.Code() {
	case openapierrors.EnumFailCode:
		return !holds(value, isUnknown)
	case openapierrors.MaxItemsFailCode, openapierrors.TooManyPropertiesCode:
		limit, _ := failure.Valid.(int64)
		return int64(len(slices.DeleteFunc(slices.Clone(members(value)), isUnknown))) > limit
	case openapierrors.InvalidTypeCode:
		return true
	default:
		return !isOpen(value)
	}
}

// dependsOnUnknown reports whether a schema of alternatives reads an unknown part of a value.
func dependsOnUnknown(s *spec.Schema, value any) bool {
	if !holds(value, isUnknown) {
		return false
	}
	if isUnknown(value) || isOpen(value) || s.Enum != nil || s.MinProperties != nil || s.MaxProperties != nil || s.Not != nil && dependsOnUnknown(s.Not, value) {
		return true
	}
	for name, property := range s.Properties {
		if dependsOnUnknown(&property, valueAt(value, name)) {
			return true
		}
	}
	return slices.ContainsFunc(s.Required, func(name string) bool { return isUnknown(valueAt(value, name)) }) ||
		s.Items != nil && slices.ContainsFunc(members(value), func(item any) bool { return dependsOnUnknown(s.Items.Schema, item) }) ||
		slices.ContainsFunc(slices.Concat(s.AllOf, s.AnyOf, s.OneOf), func(other spec.Schema) bool { return dependsOnUnknown(&other, value) })
}

var typeNames = map[string]string{
	"string": "text", "integer": "a whole number", "number": "a number", "boolean": "true or false", "array": "a list", "object": "an object",
}

func (f *findings) addFailure(n *node, failure *openapierrors.Validation, value any, at tree.Path) {
	text, isText := value.(string)
	switch code := failure.Code(); {
	case code == openapierrors.RequiredFailCode:
		f.add(plugin.CustomValue, at.With(strings.TrimPrefix(failure.Name, ".")), "is required", "Set it.")
	case code == openapierrors.EnumFailCode:
		var allowed, texts []string
		for _, choice := range failure.Values {
			encoded, _ := json.Marshal(choice)
			if choice, isText := choice.(string); isText {
				texts, encoded = append(texts, choice), fmt.Appendf(nil, "%q", choice)
			}
			allowed = append(allowed, string(encoded))
		}
		f.add(plugin.CustomValue, at, "is not an allowed value", "Use one of "+strings.Join(allowed, ", ")+".").Suggestion = diag.Nearest(text, texts)
	case code != openapierrors.InvalidTypeCode:
		f.add(plugin.CustomValue, at, demand(failure), "")
	case isText && n.openAPI.Type.Contains("string"):
		f.add(plugin.CustomValue, at, "is not in the format "+n.openAPI.Format, "")
	case n.XIntOrString:
		f.add(plugin.CustomValue, at, wrongType, "Give a whole number or text.").isMistyped = true
	default:
		f.add(plugin.CustomValue, at, wrongType, "Give "+typeNames[n.Type]+".").isMistyped = true
	}
}

const wrongType = "has the wrong type"

// demand returns what a failure asks for, as in "must be at least 3 chars long", without its path and value.
func demand(failure *openapierrors.Validation) string {
	_, message, _ := strings.Cut(failure.Error(), " in body ")
	if failure.Code() == openapierrors.InvalidTypeCode {
		message, _, _ = strings.Cut(message, ":")
	}
	return strings.Replace(message, "should ", "must ", 1)
}

func adviseOnAlternatives(s *spec.Schema, errs []error) string {
	if names := requiredBy(s.OneOf); names != "" {
		return "Set exactly one of " + names + "."
	}
	if names := requiredBy(s.AnyOf); names != "" {
		return "Set at least one of " + names + "."
	}
	for _, err := range errs {
		if failure, ok := errors.AsType[*openapierrors.Validation](err); ok {
			return "In the nearest, " + strings.TrimPrefix(strings.TrimPrefix(failure.Name, ".")+" "+demand(failure), " ") + "."
		}
	}
	return "It matches a form that is ruled out, or more than one."
}

// requiredBy lists the fields that alternatives require, if that is all that they do.
func requiredBy(alternatives []spec.Schema) string {
	var names []string
	for _, s := range alternatives {
		if len(s.Required) == 0 || slices.ContainsFunc(s.Required, func(name string) bool { return s.Properties[name].Enum != nil }) {
			return ""
		}
		names = append(names, strings.Join(s.Required, " with "))
	}
	return strings.Join(names, ", ")
}

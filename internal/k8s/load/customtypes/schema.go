package customtypes

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/gen/model"
)

type schema = apiextensionsv1.JSONSchemaProps

// A reader turns the structural schema of one version of a kind into types.
type reader struct {
	subject string
	notes   []diag.Finding
}

func (r *reader) object(s *schema, path []string) *model.Struct {
	object := &model.Struct{Path: path, Settable: true, Keyed: true, Open: isOpen(s)}
	for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
		property := s.Properties[name]
		field := &model.Field{Name: name, Settable: true, Required: slices.Contains(s.Required, name) && property.Default == nil}
		if field.Doc = blankLine.Split(strings.TrimSpace(property.Description), -1); property.Description == "" {
			field.Doc = nil
		}
		if name == "metadata" && s.XEmbeddedResource && len(property.Properties) == 0 || name == "status" && path == nil {
			field.Type = &model.Type{Kind: model.Dynamic}
		} else {
			field.Type = r.typeOf(&property, field, append(slices.Clip(path), name))
		}
		if facts := describe(&property, field); facts != "" {
			field.Doc = append(field.Doc, facts)
		}
		object.Fields = append(object.Fields, field)
	}
	return object
}

var blankLine = regexp.MustCompile(`\n\s*\n`)

// isOpen reports whether an object keeps entries that it does not declare.
func isOpen(s *schema) bool {
	return s.XPreserveUnknownFields != nil && *s.XPreserveUnknownFields || s.XEmbeddedResource ||
		s.AdditionalProperties != nil && s.AdditionalProperties.Allows
}

// typeOf returns the type of a field, or of an element or entry of it. It gives the field its allowed values.
func (r *reader) typeOf(s *schema, field *model.Field, path []string) *model.Type {
	r.enumerate(s, field, path)
	switch {
	case s.XIntOrString && strings.Contains(s.Pattern, "[KMGTPE]i"):
		return &model.Type{Kind: model.String, Go: crdPackage + ".Quantity"}
	case s.XIntOrString:
		return &model.Type{Kind: model.String, Go: crdPackage + ".IntOrString"}
	case s.Type == "string":
		return &model.Type{Kind: model.String}
	case s.Type == "integer":
		return &model.Type{Kind: model.Number, Go: "*int"}
	case s.Type == "number":
		return &model.Type{Kind: model.Number}
	case s.Type == "boolean":
		return &model.Type{Kind: model.Bool}
	case s.Type == "array" && s.Items != nil && s.Items.Schema != nil:
		return &model.Type{Kind: model.List, Elem: r.typeOf(s.Items.Schema, field, path)}
	case s.Type == "object" && s.AdditionalProperties != nil && s.AdditionalProperties.Schema != nil:
		return &model.Type{Kind: model.Map, Elem: r.typeOf(s.AdditionalProperties.Schema, field, path)}
	case s.Type == "object" && (len(s.Properties) > 0 || !isOpen(s)):
		return &model.Type{Kind: model.Object, Struct: r.object(s, path)}
	default:
		return &model.Type{Kind: model.Dynamic}
	}
}

// enumerate takes the values of an enum that can be constants of the field's type.
func (r *reader) enumerate(s *schema, field *model.Field, path []string) {
	odd := false
	for _, choice := range s.Enum {
		var value any
		_ = json.Unmarshal(choice.Raw, &value) // A null has no text, and needs no constant.
		_, isText := value.(string)
		_, isInteger := value.(int64)
		switch {
		case isText && (s.Type == "string" || s.XIntOrString), isInteger && (s.Type == "integer" || s.XIntOrString):
			field.Values = append(field.Values, value)
		case value != nil && s.Type != "boolean" && s.Type != "number":
			odd = true
		}
	}
	if odd {
		const note = "has an enum that Go constants cannot express, so its type takes more than its schema; synth checks the value"
		field.Doc = append(field.Doc, "It "+note+".")
		r.notes = append(r.notes, diag.Finding{Severity: diag.Notice, Subject: r.subject, Path: strings.Join(path, "."), Message: note})
	}
}

// describe returns what a schema says of a field beside its description.
func describe(s *schema, field *model.Field) string {
	var facts []string
	if field.Required {
		facts = append(facts, "Required.")
	}
	if field.Values != nil {
		choices := make([]string, len(field.Values))
		for i, value := range field.Values {
			choices[i] = fmt.Sprintf("%#v", value)
		}
		facts = append(facts, "One of: "+strings.Join(choices, ", ")+".")
	}
	if s.Type == "string" && s.Format != "" {
		facts = append(facts, "Format: "+s.Format+".")
	}
	if s.Default != nil {
		facts = append(facts, "Default: "+string(s.Default.Raw)+".")
	}
	return strings.Join(facts, " ")
}

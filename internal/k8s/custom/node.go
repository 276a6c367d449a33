package custom

import (
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/kube-openapi/pkg/validation/spec"
	"k8s.io/kube-openapi/pkg/validation/strfmt"
	"k8s.io/kube-openapi/pkg/validation/validate"
)

// A node is the schema of one value. Its validators stop at that value, where the library's would
// go on into its members: so each error has an exact path, and an unknown member spoils no other check.
type node struct {
	*schema.Structural
	openAPI *spec.Schema
	// own checks the type, the format, the bounds and the required fields.
	own *validate.SchemaValidator
	// alternatives checks allOf, anyOf, oneOf and not. It is nil without them.
	alternatives *validate.SchemaValidator

	fields map[string]*node
	// element is for the items of a list or the entries of a map.
	element *node
}

func newNode(structural *schema.Structural, openAPI *spec.Schema) *node {
	n := &node{Structural: structural, openAPI: openAPI, fields: make(map[string]*node, len(structural.Properties))}
	own := *openAPI
	own.Properties, own.Items, own.AllOf, own.AnyOf, own.OneOf, own.Not = nil, nil, nil, nil, nil, nil
	for name, property := range structural.Properties {
		n.fields[name] = newNode(&property, new(openAPI.Properties[name]))
	}
	if structural.Items != nil {
		n.element = newNode(structural.Items, openAPI.Items.Schema)
	} else if entries := structural.AdditionalProperties; entries != nil && entries.Structural != nil {
		n.element, own.AdditionalProperties = newNode(entries.Structural, openAPI.AdditionalProperties.Schema), nil
	}
	n.own = validate.NewSchemaValidator(&own, nil, "", strfmt.Default)
	if len(openAPI.AllOf)+len(openAPI.AnyOf)+len(openAPI.OneOf) > 0 || openAPI.Not != nil {
		n.alternatives = validate.NewSchemaValidator(alternativesOf(openAPI), nil, "", strfmt.Default)
	}
	return n
}

func alternativesOf(s *spec.Schema) *spec.Schema {
	return &spec.Schema{SchemaProps: spec.SchemaProps{AllOf: s.AllOf, AnyOf: s.AnyOf, OneOf: s.OneOf, Not: s.Not}}
}

// at returns the schema at the end of a path, or nil if none describes that value. The node may be nil.
func (n *node) at(path ...any) *node {
	for _, step := range path {
		if n == nil {
			break
		}
		if key, isKey := step.(string); isKey && n.fields[key] != nil {
			n = n.fields[key]
		} else if isKey == (n.Type == "object") {
			n = n.element
		} else {
			n = nil
		}
	}
	return n
}

package custom

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
)

// Version is one served version of a custom kind: all that checking its objects needs. It compiles
// its schema once, on first use, and is safe for concurrent use.
//
// Generated packages embed its JSON form, so that may gain fields but never change one.
type Version struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Namespaced bool   `json:"namespaced,omitempty"`
	// Deprecation is the API server's warning about a deprecated version.
	Deprecation  string                                     `json:"deprecation,omitempty"`
	Subresources apiextensionsv1.CustomResourceSubresources `json:"subresources,omitzero"`
	Schema       *apiextensionsv1.JSONSchemaProps           `json:"schema"`

	once     sync.Once
	compiled *compiled
	err      error
}

func newVersion(spec *apiextensionsv1.CustomResourceDefinitionSpec, from apiextensionsv1.CustomResourceDefinitionVersion) *Version {
	v := &Version{
		APIVersion: spec.Group + "/" + from.Name,
		Kind:       spec.Names.Kind,
		Namespaced: spec.Scope == apiextensionsv1.NamespaceScoped,
		Schema:     from.Schema.OpenAPIV3Schema,
	}
	if from.Subresources != nil {
		v.Subresources = *from.Subresources
	}
	if from.Deprecated {
		v.Deprecation = *cmp.Or(from.DeprecationWarning, new(v.APIVersion+" "+v.Kind+" is deprecated"))
	}
	return v
}

// JSON returns the text that [ParseVersion] reads. It leaves out the descriptions, which are most of a schema.
func (v *Version) JSON() string {
	short := &Version{APIVersion: v.APIVersion, Kind: v.Kind, Namespaced: v.Namespaced, Deprecation: v.Deprecation,
		Subresources: v.Subresources, Schema: v.Schema.DeepCopy()}
	dropDescriptions(short.Schema)
	text, _ := json.Marshal(short) // It was decoded from JSON.
	return string(text)
}

func dropDescriptions(s *apiextensionsv1.JSONSchemaProps) {
	if s == nil {
		return
	}
	s.Description = ""
	for name, property := range s.Properties {
		dropDescriptions(&property)
		s.Properties[name] = property
	}
	if s.Items != nil {
		dropDescriptions(s.Items.Schema)
	}
	if s.AdditionalProperties != nil {
		dropDescriptions(s.AdditionalProperties.Schema)
	}
}

// ParseVersion reads what [Version.JSON] wrote.
func ParseVersion(text string) (*Version, error) {
	v := &Version{}
	if err := json.Unmarshal([]byte(text), v); err != nil {
		return nil, fmt.Errorf("reading a custom kind's schema: %w", err)
	}
	if v.Schema == nil {
		return nil, errors.New("reading a custom kind's schema: there is none")
	}
	return v, nil
}

// compiled is a schema in each form that the library's steps take.
type compiled struct {
	structural *schema.Structural
	root       *node
	// cel is nil for a schema without rules.
	cel *cel.Validator
}

func (v *Version) compile() (*compiled, error) {
	v.once.Do(func() { v.compiled, v.err = compile(v.Schema) })
	return v.compiled, v.err
}

func compile(written *apiextensionsv1.JSONSchemaProps) (*compiled, error) {
	var internal apiextensions.JSONSchemaProps
	if err := apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(written, &internal, nil); err != nil {
		return nil, err
	}
	structural, err := schema.NewStructural(&internal)
	if err != nil {
		return nil, err
	}
	_, openAPI, err := validation.NewSchemaValidator(&internal)
	if err != nil {
		return nil, err
	}
	return &compiled{structural, newNode(structural, openAPI), cel.NewValidator(structural, true, celconfig.PerCallLimit)}, nil
}

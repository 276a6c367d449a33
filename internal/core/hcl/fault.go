package hcl

import (
	"maps"
	"slices"
	"strings"

	hashicorp "github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// fault says why a value cannot be written in a style, or is empty. It never quotes the value, which may be a secret.
// Broken syntax harms only its own string in JSON, but in HCL would run on into the rest of the file.
func (s style) fault(value any) string {
	switch value := value.(type) {
	case string:
		return s.stringFault(value)
	case []any:
		for _, element := range value {
			if fault := s.fault(element); fault != "" {
				return fault
			}
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			if fault := s.of(key).fault([]any{key, value[key]}); fault != "" {
				return fault
			}
		}
	}
	return ""
}

func (s style) stringFault(text string) string {
	switch s {
	case bare, typeConstraint:
		if _, problems := hclsyntax.ParseExpression([]byte(s.string(text)), "", hashicorp.InitialPos); problems.HasErrors() {
			return "is not a reference, a keyword or a type: " + problems[0].Summary
		}
	case backendSetting:
		if _, disputed := readBackendSetting(text); disputed {
			return `has "${" or "%{" in a form that Terraform and OpenTofu read as different text`
		}
	case spacious:
		if !hasSequence(text) {
			break
		}
		if _, problems := hclsyntax.ParseTemplate([]byte(text), "", hashicorp.InitialPos); problems.HasErrors() {
			return "is not a valid template, and may need tf.Literal: " + problems[0].Summary
		}
	default:
	}
	return ""
}

// CallsProviderFunction reports whether HCL has a call such as provider::kubernetes::manifest_decode(text).
func CallsProviderFunction(source string) bool {
	if !strings.Contains(source, "provider::") {
		return false
	}
	lexed, _ := hclsyntax.LexConfig([]byte(source), "", hashicorp.InitialPos)
	return slices.ContainsFunc(lexed, func(token hclsyntax.Token) bool { return token.Type == hclsyntax.TokenDoubleColon })
}

// readBackendSetting chooses between the two readings of a backend's string in JSON, where Terraform
// sees plain text and OpenTofu a template. The wrong one could lead to another state, so it takes one only if the
// engines agree, or if the other engine would stop with an error. Otherwise the string is disputed.
func readBackendSetting(text string) (as style, disputed bool) {
	template, problems := hclsyntax.ParseTemplate([]byte(text), "", hashicorp.InitialPos)
	if problems.HasErrors() {
		return literal, false
	}
	for _, variable := range template.Variables() {
		if !slices.Contains([]string{"var", "local", "path", "terraform", "tofu"}, variable.RootName()) {
			return literal, false
		}
	}
	value, problems := template.Value(nil)
	if problems.HasErrors() { // It needs variables or functions, which only OpenTofu has here.
		return spacious, false
	}
	return literal, !value.RawEquals(cty.StringVal(text))
}

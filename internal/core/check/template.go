package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/kubesynth/kubesynth/internal/core/placeholder"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/tokens"
)

const useLiteral = "Terraform reads ${...} and %{...} in every string. To pass the text on unchanged, wrap it in tf.Literal."

var templateSyntax = &Rule{
	Name:    "template-syntax",
	Summary: "A string with `${` or `%{` is a template that Terraform can parse.",
	Check: func(value *tree.Node, report *Reporter) {
		_, diagnostics := parseTemplates(value)
		if !diagnostics.HasErrors() {
			return
		}
		message := "is not a valid template"
		if first := diagnostics[0]; first.Subject != nil && !value.IsSensitive() {
			message += fmt.Sprintf(" (line %d: %s)", first.Subject.Start.Line, strings.ToLower(first.Summary))
		}
		report.Report(value, message, useLiteral)
	},
}

var templateReference = &Rule{
	Name:    "template-reference",
	Summary: "What a template refers to exists. `${HOME}` does not; `${var.home}` does if the stack declares it.",
	Check: func(value *tree.Node, report *Reporter) {
		references, diagnostics := parseTemplates(value)
		if diagnostics.HasErrors() {
			return
		}
		for _, reference := range references {
			names := leadingNames(reference)
			if value.InIterator(names[0]) || exists(names, report.options.Declared) {
				continue
			}
			message := "refers to something that does not exist"
			if !value.IsSensitive() {
				message = fmt.Sprintf("refers to %s, which does not exist", strings.Join(names, "."))
			}
			remedy := useLiteral
			if _, isKeyword := addressLength[names[0]]; isKeyword && len(names) > 1 {
				remedy = "Declare it in this stack. If the text is not meant for Terraform, wrap it in tf.Literal."
			}
			report.Report(value, message, remedy)
			return
		}
	},
}

// parseTemplates returns what a value and its key refer to, tokens aside.
func parseTemplates(value *tree.Node) (references []hcl.Traversal, diagnostics hcl.Diagnostics) {
	text, key := value.Templates()
	for _, template := range []string{key, text} {
		source := tokens.Replace(template, func(_ string, bare bool) string {
			if bare {
				return "(null)"
			}
			return "${null}"
		})
		parsed, more := hclsyntax.ParseTemplate([]byte(source), "", hcl.InitialPos)
		if diagnostics = append(diagnostics, more...); !more.HasErrors() {
			references = append(references, parsed.Variables()...)
		}
	}
	return references, diagnostics
}

func leadingNames(reference hcl.Traversal) []string {
	names := []string{reference.RootName()}
	for _, step := range reference[1:] {
		attribute, ok := step.(hcl.TraverseAttr)
		if !ok {
			break
		}
		names = append(names, attribute.Name)
	}
	return names
}

// builtinObjects are the objects that Terraform provides, with their attributes.
var builtinObjects = map[string][]string{
	"each":      {"key", "value"},
	"count":     {"index"},
	"path":      {"module", "root", "cwd"},
	"terraform": {"workspace", "applying", "env"},
}

// addressLength is the number of names in an address that starts with a keyword.
var addressLength = map[string]int{"var": 2, "local": 2, "module": 2, "data": 3, "ephemeral": 3, "resource": 3}

func exists(names []string, declared func(address string) bool) bool {
	if attributes, builtin := builtinObjects[names[0]]; builtin {
		return len(names) > 1 && slices.Contains(attributes, names[1])
	}
	length, isKeyword := addressLength[names[0]]
	length = max(length, 2)
	switch {
	case len(names) < length, strings.HasPrefix(names[0], placeholder.IteratorPrefix):
		return false
	case declared != nil:
		return declared(strings.TrimPrefix(strings.Join(names[:length], "."), "resource."))
	default:
		// A resource type begins with its provider's name and an underscore.
		return isKeyword || strings.Contains(names[0], "_")
	}
}

package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/placeholder"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/tokens"
)

const useLiteral = "Terraform reads ${...} and %{...} in every string. To pass the text on unchanged, wrap it in tf.Literal."

var (
	templateSyntax    = &Rule{Name: "template-syntax", Summary: "A string with `${` or `%{` is a template that Terraform can parse."}
	templateReference = &Rule{Name: "template-reference", Summary: "What a template refers to exists. `${HOME}` does not; `${var.home}` does if the stack declares it, and `${count.index}` with a count."}
	templateFunction  = &Rule{Name: "template-function", Summary: "A function in a template is one of Terraform 1.15, of OpenTofu 1.11 or of a provider."}
)

// checkTemplates checks a value and its key, tokens aside. Only the finished stack shows whether a block repeats.
func checkTemplates(value *tree.Node, report *Reporter) {
	scope := templateScope{declared: report.Declared, count: true, forEach: true, isIterator: value.InIterator, sensitive: value.IsSensitive()}
	text, key := value.Templates()
	for _, template := range []string{key, text} {
		source := tokens.Replace(template, func(_ string, bare bool) string {
			if bare {
				return "(null)"
			}
			return "${null}"
		})
		for _, finding := range scope.check(source) {
			report.Add(value, finding)
		}
	}
}

// templateScope is what a template may refer to.
type templateScope struct {
	// declared is nil outside a stack.
	declared       func(address string) bool
	count, forEach bool
	isIterator     func(name string) bool
	// sensitive keeps every part of the template out of the findings.
	sensitive bool
}

func (s templateScope) check(template string) (findings []diag.Finding) {
	parsed, diagnostics := hclsyntax.ParseTemplate([]byte(template), "", hcl.InitialPos)
	if diagnostics.HasErrors() {
		message := "is not a valid template"
		if first := diagnostics[0]; first.Subject != nil && !s.sensitive {
			message += fmt.Sprintf(" (line %d: %s)", first.Subject.Start.Line, strings.ToLower(first.Summary))
		}
		return []diag.Finding{templateSyntax.Finding(message, useLiteral)}
	}
	withoutTypes(parsed)
	for _, reference := range parsed.Variables() {
		if names := leadingNames(reference); !s.isIterator(names[0]) && !s.has(names) {
			findings = append(findings, s.missing(names))
			break
		}
	}
	if name := unknownFunction(parsed); name != "" {
		finding := templateFunction.Finding("calls a function that does not exist", useLiteral)
		if !s.sensitive {
			finding.Message, finding.Suggestion = fmt.Sprintf("calls %s, which is no function", name), diag.Nearest(name, Functions)
		}
		findings = append(findings, finding)
	}
	return findings
}

func (s templateScope) missing(names []string) diag.Finding {
	finding := templateReference.Finding("refers to something that does not exist", useLiteral)
	if !s.sensitive {
		finding.Message = fmt.Sprintf("refers to %s, which does not exist", strings.Join(names, "."))
	}
	switch _, isKeyword := addressLength[names[0]]; {
	case len(names) == 1:
	case isKeyword:
		finding.Remedy = "Declare it in this stack. If the text is not meant for Terraform, wrap it in tf.Literal."
	case names[0] == "count" && !s.count:
		finding.Remedy = "Set Count on this construct."
	case names[0] == "each" && !s.forEach:
		finding.Remedy = "Set ForEach on this construct."
	case names[0] == "terraform" && names[1] == "env":
		finding.Remedy = "Write terraform.workspace."
	}
	return finding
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
	"terraform": {"workspace", "applying"},
	"tofu":      {"workspace", "applying"},
}

// addressLength is the number of names in an address that starts with a keyword.
var addressLength = map[string]int{"var": 2, "local": 2, "module": 2, "data": 3, "ephemeral": 3, "resource": 3}

// addressIn returns the address of the block or the local that a reference starts with.
func addressIn(names []string) string {
	length := min(len(names), max(addressLength[names[0]], 2))
	return strings.TrimPrefix(strings.Join(names[:length], "."), "resource.")
}

func (s templateScope) has(names []string) bool {
	if attributes, builtin := builtinObjects[names[0]]; builtin {
		return len(names) > 1 && slices.Contains(attributes, names[1]) && (names[0] != "count" || s.count) && (names[0] != "each" || s.forEach)
	}
	length, isKeyword := addressLength[names[0]]
	length = max(length, 2)
	switch {
	case len(names) < length, strings.HasPrefix(names[0], placeholder.IteratorPrefix):
		return false
	case s.declared != nil:
		return s.declared(addressIn(names))
	default:
		// A resource type begins with its provider's name and an underscore.
		return isKeyword || strings.Contains(names[0], "_")
	}
}

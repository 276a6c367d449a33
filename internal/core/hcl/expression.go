package hcl

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/kubesynth/kubesynth/internal/tokens"
)

// style is what the strings in a value mean, and how it is laid out.
type style uint8

const (
	// spacious has templates, and may use several lines.
	spacious style = iota
	// inline has templates and uses one line, inside an interpolation that cdktf has yet to resolve.
	inline
	// bare writes strings as the references or keywords that they name.
	bare
	// typeConstraint is bare, for a type.
	typeConstraint
	// literal has plain text, in which "${" means nothing.
	literal
	// requirement is literal, for an entry of required_providers.
	requirement
	// backendSetting has plain text for Terraform, and templates for OpenTofu.
	backendSetting
)

// of returns the style of an object's entry.
func (s style) of(key string) style {
	if s == requirement && key == "configuration_aliases" {
		return bare
	}
	return s
}

// Inline returns a value of the JSON syntax as HCL that can stand anywhere in an interpolation.
func Inline(value any) string { return inline.value(value) }

func (s style) value(value any) string {
	switch value := value.(type) {
	case nil:
		return "null"
	case string:
		return s.string(value)
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	case []any:
		return s.list(value)
	case map[string]any:
		return s.object(value)
	default:
		return fmt.Sprint(value)
	}
}

// member writes a value that a newline follows, as the end of a heredoc requires.
func (s style) member(value any) string {
	if template, isString := value.(string); isString && (s == spacious || s == literal) {
		if s == literal {
			template = tokens.Escape(template)
		}
		if source, ok := heredoc(template); ok {
			return source
		}
	}
	return s.value(value)
}

func (s style) string(template string) string {
	if s == backendSetting {
		s, _ = readBackendSetting(template)
	}
	if s == literal || s == requirement {
		return quoteLiteral(template)
	}
	source, isExpression := unwrap(template)
	switch {
	case isExpression && s == inline && strings.ContainsAny(source, "? "):
		return "(" + source + ")"
	case isExpression:
		return source
	case s == typeConstraint && slices.Contains([]string{"list", "map", "set"}, template):
		return template + "(any)" // As terraform fmt has it.
	case s == bare || s == typeConstraint:
		return strings.TrimSpace(template)
	default:
		return s.quote(template)
	}
}

func (s style) quote(template string) string {
	if s != inline {
		return quote(template)
	}
	// Whether cdktf gives a token braces depends on all the text before it. With braces of its
	// own, a token reads the same everywhere.
	return tokens.Replace(quote(template), func(token string, bare bool) string {
		if bare {
			return token
		}
		return "${" + token + "}"
	})
}

func (s style) list(elements []any) string {
	const widest = 80
	parts := make([]string, len(elements))
	for i, element := range elements {
		parts[i] = s.value(element)
	}
	line := strings.Join(parts, ", ")
	if s == inline || len(line) <= widest && !strings.Contains(line, "\n") {
		return "[" + line + "]"
	}
	return "[\n" + strings.Join(parts, ",\n") + ",\n]"
}

func (s style) object(entries map[string]any) string {
	if len(entries) == 0 {
		return "{}"
	}
	var parts []string
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		parts = append(parts, s.key(key)+" = "+s.of(key).member(entries[key]))
	}
	if s == inline {
		return "{ " + strings.Join(parts, ", ") + " }"
	}
	return "{\n" + strings.Join(parts, "\n") + "\n}"
}

func (s style) key(key string) string {
	isKeyword := key == "for" || key == "null" || key == "true" || key == "false"
	isASCII := !strings.ContainsFunc(key, func(r rune) bool { return r > '~' })
	if s == bare || !isKeyword && isASCII && isIdentifier(key) {
		return key
	}
	if s == spacious || s == inline {
		return s.quote(key)
	}
	return s.string(key)
}

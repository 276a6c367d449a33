package tokens

import "strings"

// ReplaceWithText puts text in the place of each token that textOf knows. It leaves alone a
// template with expressions of its own, in which a token may stand for more than text.
func ReplaceWithText(template string, textOf func(token string) (text string, known bool)) string {
	if HasExpression(template) {
		return template
	}
	var text strings.Builder
	done, replaced := 0, false
	for _, span := range anyToken.FindAllStringIndex(template, -1) {
		part, known := textOf(template[span[0]:span[1]])
		if !known {
			part = template[span[0]:span[1]]
		}
		text.WriteString(unescaper.Replace(template[done:span[0]]) + part)
		done, replaced = span[1], replaced || known
	}
	if !replaced {
		return template
	}
	return Literal(text.String() + unescaper.Replace(template[done:]))
}

// Prefix returns the text that a template certainly starts with.
func Prefix(template string) string {
	if span := anyToken.FindStringIndex(template); span != nil {
		template = template[:span[0]]
	}
	for i := range len(template) {
		if opensExpression(template, i) {
			return unescaper.Replace(template[:i-1])
		}
	}
	return unescaper.Replace(template)
}

// Elide writes each token as ${...}, since its number means nothing to a reader and differs between runs.
func Elide(template string) string { return anyToken.ReplaceAllLiteralString(template, "${...}") }

// All returns the tokens in a template.
func All(template string) []string { return anyToken.FindAllString(template, -1) }

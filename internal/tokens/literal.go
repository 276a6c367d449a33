package tokens

import "strings"

var (
	escaper   = strings.NewReplacer("${", "$${", "%{", "%%{")
	unescaper = strings.NewReplacer("$${", "${", "%%{", "%{")
	// dollarEscaper writes each "$" so that it cannot join a following "{" or token.
	dollarEscaper = strings.NewReplacer("$", `${"$"}`, "%{", "%%{")
)

// Literal returns the template that evaluates to text. Tokens in it stay tokens.
func Literal(text string) string {
	if !strings.Contains(text, "{") {
		return text
	}
	var out strings.Builder
	done := 0
	for _, span := range stringToken.FindAllStringIndex(text, -1) {
		out.WriteString(literalBeforeToken(text[done:span[0]]))
		out.WriteString(text[span[0]:span[1]])
		done = span[1]
	}
	return out.String() + escaper.Replace(text[done:])
}

// literalBeforeToken avoids two traps. cdktf takes "$${" for the start of an expression, and
// drops the braces of tokens until the next "}". And a "$" before a token would escape it.
func literalBeforeToken(text string) string {
	closed := strings.LastIndex(text, "}") + 1
	open := text[closed:]
	if !strings.Contains(open, "${") && !strings.HasSuffix(open, "$") {
		return escaper.Replace(text)
	}
	return escaper.Replace(text[:closed]) + dollarEscaper.Replace(open)
}

// Text returns what a template evaluates to, unless that depends on a token, an interpolation or a directive.
func Text(template string) (text string, known bool) {
	if InString(template) {
		return "", false
	}
	if !strings.Contains(template, "{") {
		return template, true
	}
	if HasExpression(template) {
		return "", false
	}
	return unescaper.Replace(template), true
}

// HasExpression reports whether a template has an interpolation or a directive that is not a token.
func HasExpression(template string) bool {
	for i := 1; i < len(template); i++ {
		sign := template[i-1]
		if template[i] != '{' || sign != '$' && sign != '%' {
			continue
		}
		escaped := i >= 2 && template[i-2] == sign
		if !escaped && !strings.HasPrefix(template[i-1:], stringMarker) {
			return true
		}
	}
	return false
}

package tokens

import (
	"regexp"
	"strings"
)

// The constants are interpolations for the characters that a template cannot always hold as they are.
const (
	dollar        = `${"$"}`
	carriage      = `${"\r"}`
	byteOrderMark = `${"\ufeff"}`
	// nothing parts text that must not be recognised.
	nothing = `${""}`
)

var (
	escaper   = strings.NewReplacer("${", "$${", "%{", "%%{")
	unescaper = strings.NewReplacer("$${", "${", "%%{", "%{", dollar, "$", carriage, "\r", byteOrderMark, "\ufeff", nothing, "")
	// dollarEscaper writes each "$" so that it cannot join a following "{" or token.
	dollarEscaper = strings.NewReplacer("$", dollar, "%{", "%%{")

	anyToken = regexp.MustCompile(stringToken.String() + "|" + numberToken.String())
)

// Escape doubles the sign of each "${" and "%{", tokens aside.
func Escape(text string) string {
	var out strings.Builder
	done := 0
	for _, span := range stringToken.FindAllStringIndex(text, -1) {
		out.WriteString(escaper.Replace(text[done:span[0]]) + text[span[0]:span[1]])
		done = span[1]
	}
	return out.String() + escaper.Replace(text[done:])
}

// Literal returns the template that evaluates to text. Tokens in it stay tokens.
func Literal(text string) string {
	if !strings.Contains(text, "{") && !InString(text) && !strings.HasPrefix(text, "\ufeff") {
		return text
	}
	return literalAround(text, anyToken, func(token string) string { return token })
}

// Verbatim returns a result of [Literal] in which what looks like a token, or like the remains of one, is text too.
func Verbatim(template string) string {
	if !lookalike.MatchString(template) {
		return template
	}
	return literalAround(unescaper.Replace(template), lookalike, Disguise)
}

// literalAround escapes text, apart from the matches of a pattern, for which write returns a template with an interpolation.
func literalAround(text string, pattern *regexp.Regexp, write func(match string) string) string {
	var out strings.Builder
	// Terraform drops a byte order mark that starts a template.
	if rest, marked := strings.CutPrefix(text, "\ufeff"); marked {
		out.WriteString(byteOrderMark)
		text = rest
	}
	if !strings.Contains(text, "{") && !pattern.MatchString(text) {
		return out.String() + text
	}
	done := 0
	for _, span := range pattern.FindAllStringIndex(text, -1) {
		writeLines(&out, text[done:span[0]], literalBeforeExpression)
		out.WriteString(write(text[span[0]:span[1]]))
		done = span[1]
	}
	writeLines(&out, text[done:], escaper.Replace)
	return out.String()
}

// Disguise returns a template for a word of ASCII without "$" or "%", in which the word does not occur.
func Disguise(word string) string { return word[:1] + nothing + word[1:] }

// writeLines hides each carriage return that no line feed follows, since Terraform takes all that
// comes after one for text, references included.
func writeLines(out *strings.Builder, text string, escapeLast func(string) string) {
	done := 0
	for i := range len(text) {
		if text[i] == '\r' && !strings.HasPrefix(text[i+1:], "\n") {
			out.WriteString(literalBeforeExpression(text[done:i]) + carriage)
			done = i + 1
		}
	}
	out.WriteString(escapeLast(text[done:]))
}

// literalBeforeExpression avoids two traps. cdktf takes "$${" for the start of an expression, and
// drops the braces of tokens until the next "}". And a "$" before an expression would escape it.
func literalBeforeExpression(text string) string {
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

// HasExpression reports whether a template has an interpolation or a directive that is neither a
// token nor written by [Literal].
func HasExpression(template string) bool {
	for i := range len(template) {
		if opensExpression(template, i) {
			return true
		}
	}
	return false
}

// opensExpression reports whether the brace of such an interpolation or directive is at an index.
func opensExpression(template string, i int) bool {
	if i == 0 || template[i] != '{' {
		return false
	}
	sign := template[i-1]
	escaped := i >= 2 && template[i-2] == sign
	return (sign == '$' || sign == '%') && !escaped && !startsTokenOrConstant(template[i-1:])
}

func startsTokenOrConstant(text string) bool {
	return strings.HasPrefix(text, stringMarker) || strings.HasPrefix(text, dollar) ||
		strings.HasPrefix(text, carriage) || strings.HasPrefix(text, byteOrderMark) || strings.HasPrefix(text, nothing)
}

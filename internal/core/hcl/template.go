package hcl

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	hashicorp "github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/kubesynth/kubesynth/internal/tokens"
)

const byteOrderMark = "\ufeff"

// part is text, as it evaluates, or else the source of one interpolation or directive with its braces.
type part struct{ text, source string }

// hasSequence reports whether text has an interpolation or a directive, or the escape of one.
func hasSequence(text string) bool {
	return strings.Contains(text, "${") || strings.Contains(text, "%{")
}

// split reads a template as Terraform reads one in JSON. It applies strip markers itself: there
// they reach to the end of a line, but between quotes through all whitespace.
func split(template string) []part {
	if !hasSequence(template) {
		return []part{{text: strings.TrimPrefix(template, byteOrderMark)}}
	}
	var parts []part
	depth, start, stripNext := 0, 0, false
	for _, token := range lex(template) {
		switch token.Type {
		case hclsyntax.TokenTemplateInterp, hclsyntax.TokenTemplateControl:
			if depth++; depth > 1 {
				continue
			}
			start = token.Range.Start.Byte
			if last := len(parts) - 1; last >= 0 && token.Bytes[len(token.Bytes)-1] == '~' {
				parts[last].text = strings.TrimRightFunc(parts[last].text, unicode.IsSpace)
			}
		case hclsyntax.TokenTemplateSeqEnd:
			if depth--; depth == 0 {
				inside := template[start+2 : token.Range.Start.Byte]
				parts = append(parts, part{source: template[start:start+2] + strings.TrimPrefix(inside, "~") + "}"})
				stripNext = token.Bytes[0] == '~'
			}
		case hclsyntax.TokenStringLit:
			if depth > 0 {
				continue
			}
			token.Bytes = token.Range.SliceBytes([]byte(template))
			text, _ := hclsyntax.ParseStringLiteralToken(token)
			if stripNext {
				text, stripNext = strings.TrimLeftFunc(text, unicode.IsSpace), false
			}
			parts = append(parts, part{text: text})
		default:
		}
	}
	if depth > 0 {
		parts = append(parts, part{source: template[start:]}) // Unclosed, and left for Terraform to report.
	}
	return parts
}

// lex reads text of the same length in the place of each token, which would not lex inside an expression.
func lex(template string) hclsyntax.Tokens {
	masked := tokens.Replace(template, func(token string, bare bool) string {
		if bare {
			return strings.Repeat("x", len(token))
		}
		return "${" + strings.Repeat("x", len(token)-3) + "}"
	})
	lexed, _ := hclsyntax.LexTemplate([]byte(masked), "", hashicorp.InitialPos)
	return lexed
}

// quote writes a template of the JSON syntax as a quoted one that means the same.
func quote(template string) string {
	var out, text strings.Builder
	out.WriteByte('"')
	parts := split(template)
	for _, part := range parts {
		if text.WriteString(part.text); part.source == "" {
			continue
		}
		// A sign directly before the same sign would escape the expression.
		sign := part.source[:1]
		before := strings.TrimRight(text.String(), sign)
		escape(&out, before)
		out.WriteString(strings.Repeat(fmt.Sprintf(`\u%04x`, sign[0]), text.Len()-len(before)))
		out.WriteString(part.source)
		text.Reset()
	}
	escape(&out, text.String())
	// An interpolation that stripping has left alone would no longer be turned into a string.
	if len(parts) > 1 && slices.ContainsFunc(parts, func(p part) bool { return p.source != "" && len(p.source) == out.Len()-1 }) {
		out.WriteString(`${""}`)
	}
	out.WriteByte('"')
	return out.String()
}

// quoteLiteral writes plain text.
func quoteLiteral(text string) string {
	var out strings.Builder
	escape(&out, text)
	return `"` + out.String() + `"`
}

func escape(out *strings.Builder, text string) {
	for _, r := range tokens.Escape(text) {
		switch at := strings.IndexRune("\\\"\n\r\t", r); {
		case at >= 0:
			out.WriteByte('\\')
			out.WriteByte(`\"nrt`[at])
		case unicode.IsPrint(r):
			out.WriteRune(r)
		case r > 0xffff:
			fmt.Fprintf(out, `\U%08x`, r)
		default:
			fmt.Fprintf(out, `\u%04x`, r)
		}
	}
}

// unwrap returns the expression of a template that is one interpolation, as terraform fmt would.
func unwrap(template string) (source string, ok bool) {
	if !strings.HasPrefix(strings.TrimPrefix(template, byteOrderMark), "${") || tokens.InString(template) {
		return "", false
	}
	parts := split(template)
	if len(parts) != 1 || !strings.HasSuffix(template, "}") {
		return "", false
	}
	inside := parts[0].source[2 : len(parts[0].source)-1]
	source = strings.TrimSpace(inside)
	if inner, nested := strings.CutPrefix(source, `"`); nested {
		if unwrapped, ok := unwrap(strings.TrimSuffix(inner, `"`)); ok {
			return unwrapped, true
		}
	}
	if strings.Contains(inside, "\n") {
		source = "(\n" + source + "\n)"
	}
	return source, true
}

// heredoc writes whole lines so that they stay readable. Terraform reads a heredoc as it reads a
// template in JSON, so the text needs no change.
func heredoc(template string) (source string, ok bool) {
	if strings.Count(template, "\n") < 2 || !strings.HasSuffix(template, "\n") {
		return "", false
	}
	// HCL's scanner can miss the end of a line that ends in one of these signs.
	if strings.Contains(template, "$\n") || strings.Contains(template, "%\n") ||
		strings.ContainsFunc(template, func(r rune) bool { return r != '\n' && r != '\t' && !unicode.IsPrint(r) }) {
		return "", false
	}
	marker := "EOT"
	for strings.Contains(template, marker) {
		marker += "_"
	}
	return "<<" + marker + "\n" + template + marker, true
}

package hcl

import (
	"fmt"
	"strings"
	"unicode"

	hashicorp "github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/kubesynth/kubesynth/internal/tokens"
)

// span is the bytes of one interpolation or directive, with its braces.
type span struct{ start, end int }

func sequences(template string) []span {
	if !strings.Contains(template, "${") && !strings.Contains(template, "%{") {
		return nil
	}
	// A token inside an expression does not lex, so lex text of the same length in its place.
	masked := tokens.Replace(template, func(token string, bare bool) string {
		if bare {
			return strings.Repeat("x", len(token))
		}
		return "${" + strings.Repeat("x", len(token)-3) + "}"
	})
	lexed, _ := hclsyntax.LexTemplate([]byte(masked), "", hashicorp.InitialPos)
	var spans []span
	depth, start := 0, 0
	for _, token := range lexed {
		switch token.Type {
		case hclsyntax.TokenTemplateInterp, hclsyntax.TokenTemplateControl:
			if depth++; depth == 1 {
				start = token.Range.Start.Byte
			}
		case hclsyntax.TokenTemplateSeqEnd:
			if depth--; depth == 0 {
				spans = append(spans, span{start, token.Range.End.Byte})
			}
		default:
		}
	}
	return spans
}

// quote writes a template of the JSON syntax as a quoted one. Only the text between
// expressions needs escaping.
func quote(template string) string {
	var out strings.Builder
	out.WriteByte('"')
	done := 0
	for _, sequence := range sequences(template) {
		escape(&out, template[done:sequence.start])
		out.WriteString(template[sequence.start:sequence.end])
		done = sequence.end
	}
	escape(&out, template[done:])
	out.WriteByte('"')
	return out.String()
}

func escape(out *strings.Builder, text string) {
	for _, r := range text {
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
	if !strings.HasPrefix(template, "${") || tokens.InString(template) {
		return "", false
	}
	spans := sequences(template)
	if len(spans) != 1 || spans[0] != (span{0, len(template)}) {
		return "", false
	}
	source = strings.TrimSpace(strings.Trim(template[2:len(template)-1], "~"))
	if inner, nested := strings.CutPrefix(source, `"`); nested {
		if unwrapped, ok := unwrap(strings.TrimSuffix(inner, `"`)); ok {
			return unwrapped, true
		}
	}
	if strings.Contains(source, "\n") {
		source = "(\n" + source + "\n)"
	}
	return source, true
}

// heredoc writes whole lines of plain text so that they stay readable.
func heredoc(template string) (source string, ok bool) {
	if strings.Count(template, "\n") < 2 || !strings.HasSuffix(template, "\n") || sequences(template) != nil {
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

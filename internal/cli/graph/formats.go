package graph

import (
	"fmt"
	"strings"
	"unicode"
)

// Mermaid returns the graph as a Mermaid flowchart.
func (g *Graph) Mermaid() []byte {
	out := []byte("flowchart LR\n  classDef outside stroke-dasharray:4\n")
	for i, b := range g.boxes {
		out = fmt.Appendf(out, "  subgraph b%d[\"%s\"]\n", i, g.title(b, mermaidText))
		for _, n := range b.nodes {
			out = fmt.Appendf(out, "    n%d[\"%s<br>%s\"]%s\n", n.index, mermaidText(n.kind), mermaidText(n.name), when(n.outside, ":::outside"))
		}
		out = append(out, "  end\n"...)
	}
	for i, e := range g.edges {
		if e.broken == "" {
			out = fmt.Appendf(out, "  n%d -->|\"%s\"| n%d\n", e.from.index, e.label(), e.to.index)
		} else {
			out = fmt.Appendf(out, "  n%d -.-x|\"%s\"| n%d\n  linkStyle %d stroke:red,color:red\n", e.from.index, e.label(), e.to.index, i)
		}
	}
	return out
}

// mermaidText writes all punctuation and spaces as character codes, since even a quoted label is
// searched for HTML, Markdown, comments and the keyword "direction".
func mermaidText(text string) string {
	var escaped strings.Builder
	for _, c := range visible(text) {
		if unicode.IsLetter(c) && c != 'ﬂ' || unicode.IsDigit(c) || c == '-' || c == '.' { // Mermaid marks its own codes with that ligature
			escaped.WriteRune(c)
		} else {
			fmt.Fprintf(&escaped, "#%d;", c)
		}
	}
	return strings.ReplaceAll(escaped.String(), "www.", "www#46;") // or Markdown makes it a link
}

// DOT returns the graph in Graphviz's language.
func (g *Graph) DOT() []byte {
	out := []byte("digraph {\n  rankdir=LR\n  node [shape=box]\n")
	for i, b := range g.boxes {
		out = fmt.Appendf(out, "  subgraph cluster_%d {\n    label=\"%s\"\n", i, g.title(b, dotText))
		for _, n := range b.nodes {
			out = fmt.Appendf(out, "    n%d [label=\"%s\\n%s\"%s]\n", n.index, dotText(n.kind), dotText(n.name), when(n.outside, " style=dashed"))
		}
		out = append(out, "  }\n"...)
	}
	for _, e := range g.edges {
		out = fmt.Appendf(out, "  n%d -> n%d [label=\"%s\"%s]\n", e.from.index, e.to.index, e.label(), when(e.broken != "", " style=dashed color=red fontcolor=red"))
	}
	return append(out, "}\n"...)
}

// Graphviz reads HTML entities in plain strings too.
var dotEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")

func dotText(text string) string { return dotEscapes.Replace(visible(text)) }

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

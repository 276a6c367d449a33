package diff

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/kubesynth/kubesynth/internal/base/diag"
)

func (e Entry) change() string {
	text := strings.Trim(string(e.Arrival+", "+e.Action), ", ")
	if e.LosesData {
		return text + ", loses data"
	}
	return text
}

const noChanges = "No changes.\n"

// Text returns a table of the entries, and then their fields.
func Text(entries []Entry) string {
	if len(entries) == 0 {
		return noChanges
	}
	var table, text strings.Builder
	columns := tabwriter.NewWriter(&table, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(columns, "OBJECT\tCHANGE\tADDRESS")
	for _, e := range entries {
		_, _ = fmt.Fprintf(columns, "%s\t%s\t%s\n", diag.Line(e.Object), e.change(), diag.Line(e.Address))
	}
	_ = columns.Flush()
	for line := range strings.Lines(table.String()) {
		text.WriteString(strings.TrimRight(line, " \n") + "\n")
	}
	return text.String() + details(entries, "  ")
}

// details starts with an empty line, unless it is empty.
func details(entries []Entry, indent string) string {
	var edits, drift strings.Builder
	write := func(section *strings.Builder, object string, lines []string) {
		if lines != nil {
			section.WriteString("\n" + diag.Line(object) + "\n")
		}
		for _, line := range lines {
			section.WriteString(indent + diag.Line(strings.ReplaceAll(line, "\t", "    ")) + "\n")
		}
	}
	for _, e := range entries {
		write(&edits, e.Object, e.Edits)
		write(&drift, e.Object, e.Drift)
	}
	if drift.Len() > 0 {
		edits.WriteString("\nDrift, which the apply undoes:\n" + drift.String())
	}
	return edits.String()
}

// Markdown is [Text] for a comment, in which each text stays text. Of the fields it gives about as many bytes as it may.
func Markdown(entries []Entry, mostBytes int) string {
	if len(entries) == 0 {
		return noChanges
	}
	var text strings.Builder
	text.WriteString("| Object | Change | Address |\n|---|---|---|\n")
	for i, e := range entries {
		row := fmt.Sprintf("| %s | %s | %s |\n", cell(e.Object), e.change(), cell(e.Address))
		if text.Len()+len(row) > mostBytes/2 {
			fmt.Fprintf(&text, "| and %d more | | |\n", len(entries)-i)
			break
		}
		text.WriteString(row)
	}
	if lines := details(entries, ""); lines != "" {
		text.WriteString("\n" + Fenced("diff", lines[1:], mostBytes-text.Len()))
	}
	return text.String()
}

func cell(name string) string { return strings.ReplaceAll(Code(name), "|", `\|`) }

// fenceFor returns more backticks than a text has in a row, and at least some.
func fenceFor(text string, least int) string {
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '`' }) {
		least = max(least, len(run)+1)
	}
	return strings.Repeat("`", least)
}

// Code returns a name as Markdown's code.
func Code(name string) string {
	if name = diag.Line(name); name == "" {
		return ""
	}
	fence := fenceFor(name, 1)
	if len(fence) > 1 {
		name = " " + name + " "
	}
	return fence + name + fence
}

// Fenced returns whole lines as a block of code, and leaves out those beyond some bytes.
func Fenced(language, lines string, mostBytes int) string {
	if mostBytes -= 2 * len(fenceFor(lines, 3)); len(lines) > mostBytes {
		lines = lines[:strings.LastIndexByte(lines[:max(mostBytes, 0)], '\n')+1] + "... kubesynth check prints the rest\n"
	}
	fence := fenceFor(lines, 3)
	return fence + language + "\n" + lines + fence + "\n"
}

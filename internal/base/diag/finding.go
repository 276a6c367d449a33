// Package diag holds the one form in which any part of kubesynth says that something is wrong.
package diag

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Severity says what follows from a finding.
type Severity uint8

const (
	// Error stops the work.
	Error Severity = iota
	// Warning marks what works, but probably not as meant.
	Warning
	// Notice needs no action.
	Notice
)

func (s Severity) String() string { return [...]string{"error", "warning", "notice"}[s] }

// Position is where something is written. Document and Line count from 1, and are 0 when unknown.
type Position struct {
	File           string
	Document, Line int
}

// String returns the position as in "main.go:12" or "app.yaml:12 (document 2)".
func (p Position) String() string {
	text := Printable(p.File)
	if p.Line > 0 {
		text += fmt.Sprintf(":%d", p.Line)
	}
	if p.Document > 0 {
		text += fmt.Sprintf(" (document %d)", p.Document)
	}
	return text
}

// Finding is one thing that a rule, a reader or a rewriter has to say. Only Message must be set.
type Finding struct {
	Severity Severity
	// Rule is the stable name by which a user can turn the finding off.
	Rule     string
	Position Position
	// Related are the other places that take part, such as an earlier declaration.
	Related []Position
	// Subject is what the finding is about: a construct's path, or an object as in "Deployment shop/web".
	Subject string
	// Path leads to a field of the subject, in the spelling that the user wrote.
	Path string
	// Field is the last name in Path. It is empty where Path leads to no value.
	Field string
	// Value is the field's value as source text. It is empty for a sensitive, unset or composite one.
	Value string
	// Message continues a sentence that starts with Path and Value.
	Message string
	// Suggestion is the allowed value that is closest to a misspelt one.
	Suggestion string
	// Remedy is a whole sentence.
	Remedy string
}

// String returns the finding on one line, without its severity.
func (f Finding) String() string {
	sentence := join(" ", f.Path, f.Value, strings.TrimSuffix(f.Message, ".")+".")
	if f.Suggestion != "" {
		sentence += fmt.Sprintf(" Did you mean %q?", f.Suggestion)
	}
	line := join(" ", join(": ", f.Position.String(), Printable(f.Subject), withEscapes(sentence)), withEscapes(f.Advice()))
	if f.Rule != "" {
		line += " [" + f.Rule + "]"
	}
	return line
}

// Brief returns the finding in a compiler's form, as in "app.yaml:12: Pod shop/web: spec.x: message".
// It suits a message that is whole without a value or a remedy.
func (f Finding) Brief() string {
	return join(": ", f.Position.String(), Printable(f.Subject), Printable(f.Path), withEscapes(f.Message))
}

// Advice returns the remedy and the related positions.
func (f Finding) Advice() string {
	if len(f.Related) == 0 {
		return f.Remedy
	}
	places := make([]string, len(f.Related))
	for i, position := range f.Related {
		places[i] = position.String()
	}
	return join(" ", f.Remedy, "See also "+strings.Join(places, ", ")+".")
}

func join(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}

// Only returns the findings of one severity, or nil.
func Only(severity Severity, findings []Finding) (selected []Finding) {
	for _, finding := range findings {
		if finding.Severity == severity {
			selected = append(selected, finding)
		}
	}
	return selected
}

// Printable quotes a name that would break its line, or steer the terminal.
func Printable(name string) string {
	if strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsPrint(r) }) {
		return strconv.Quote(name)
	}
	return name
}

// withEscapes writes the characters that would steer the terminal as Go's escapes. A sentence may have several lines.
func withEscapes(sentence string) string {
	var text strings.Builder
	for _, r := range sentence {
		if unicode.IsPrint(r) || r == '\n' || r == '\t' {
			text.WriteRune(r)
		} else {
			text.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return text.String()
}

// Line keeps text from a plan, a server or a log on one line, and from steering the terminal.
func Line(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(withEscapes(text), "\n", `\n`), "\t", `\t`)
}

package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
)

// RunError is a run that failed. It may hold secrets.
type RunError struct {
	// Said is what the program said, without the lines of source that it quoted.
	Program, Task, Said string
	// Errors are those of a plan or an apply. Plan is what show -json prints of the part that a failed plan covers, or nil.
	Errors []Diagnostic
	Plan   []byte
}

// Diagnostic is an error or a warning of Terraform's.
type Diagnostic struct {
	Severity, Summary, Detail, Address string
	Range                              struct {
		Filename string
		Start    struct{ Line int }
	}
	// Snippet has the line of source that it is about.
	Snippet struct{ Code string }
}

// String returns whole lines.
func (d Diagnostic) String() string {
	where := d.Address
	if where == "" && strings.Contains(d.Range.Filename, ".tfvars") {
		where = fmt.Sprintf("%s:%d", d.Range.Filename, d.Range.Start.Line)
	}
	return strings.TrimPrefix(where+": "+d.Summary, ": ") + "\n" + strings.TrimLeft(d.Detail+"\n", "\n")
}

func (f *RunError) Error() string {
	return fmt.Sprintf("%s could not %s:\n%s", f.Program, f.Task, f.Said)
}

// diagnostics returns the errors in the log that -json makes, and their text with the warnings about the same resources.
func diagnostics(log []byte) (errs []Diagnostic, _ string) {
	var said strings.Builder
	warnings := map[string]string{}
	for line := range bytes.Lines(log) {
		var entry struct{ Diagnostic Diagnostic }
		if json.Unmarshal(line, &entry) != nil {
			continue
		}
		d := entry.Diagnostic
		switch {
		case d.Severity == "error":
			said.WriteString("Error: " + d.String())
			errs = append(errs, d)
		case d.Severity == "warning" && d.Address != "":
			warnings[d.Address] += "Warning: " + d.String()
		}
	}
	// kubernetes_manifest gives the cause of an error as a warning.
	for _, d := range errs {
		said.WriteString(warnings[d.Address])
		delete(warnings, d.Address)
	}
	return errs, said.String()
}

var sourceLine = regexp.MustCompile(`(?m)^ *(?:\d+:(?: .*)?|[├│].*)\n`)

func withoutSource(printed string) string { return sourceLine.ReplaceAllString(printed, "") }

// Without returns the failure less some of its errors, or nil if none is left.
func (f *RunError) Without(leaveOut func(Diagnostic) bool) error {
	rest := *f
	rest.Errors = nil
	for _, d := range f.Errors {
		if leaveOut(d) {
			rest.Said = strings.TrimSpace(strings.Replace(rest.Said+"\n", "Error: "+d.String(), "", 1))
		} else {
			rest.Errors = append(rest.Errors, d)
		}
	}
	if rest.Errors == nil {
		return nil
	}
	return &rest
}

package check

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/k8s/updates"
)

// table has a row for each object that the plan touches.
func table(plan *updates.Plan) string {
	handovers, handedOver := plan.Handovers(), map[*updates.Change]bool{}
	for _, old := range handovers {
		handedOver[old] = true
	}
	var rows [][3]string
	for _, c := range plan.Changes {
		old, address := handovers[c], c.Address
		if old != nil {
			address = old.Address + " -> " + address
		} else if c.MovedFrom != "" {
			address = c.MovedFrom + " -> " + address
		}
		if what := effect(c, old); what != "" && (c.After != nil || !handedOver[c]) {
			rows = append(rows, [3]string{printable(c.Object().String()), what, printable(address)})
		}
	}
	if rows == nil {
		return "No Kubernetes object changes.\n"
	}
	slices.SortStableFunc(rows, func(a, b [3]string) int { return cmp.Compare(a[0], b[0]) })
	var text strings.Builder
	columns := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range slices.Insert(rows, 0, [3]string{"OBJECT", "CHANGE", "ADDRESS"}) {
		_, _ = fmt.Fprintln(columns, strings.Join(row[:], "\t"))
	}
	_ = columns.Flush()
	return text.String()
}

// effect says what a change does to its object, or "". old is the change that gives up the same object, or nil.
func effect(c, old *updates.Change) string {
	switch {
	case old != nil && old.Destroys() && !c.Creates(), c.Action == updates.Delete && !c.IsPatch():
		return "deleted"
	case old != nil && old.Destroys(), c.Action == updates.Replace && !c.IsPatch():
		return "replaced"
	case c.Creates():
		return "created"
	case c.RestartsPods():
		return "restarts its pods"
	case c.Action == updates.Forget:
		return "forgotten"
	case c.Action != updates.Keep:
		return "changed"
	case c.Imported:
		return "imported"
	case c.MovedFrom != "":
		return "moved"
	}
	return ""
}

func listing(findings []diag.Finding, allowed int) string {
	var text strings.Builder
	for _, f := range findings {
		fmt.Fprintf(&text, "\n%s: %s [%s]\n", f.Severity, printable(f.Subject), f.Rule)
		for line := range strings.SplitSeq(sentence(f)+"\n"+f.Remedy+"\n"+f.Position.String(), "\n") {
			if line != "" {
				text.WriteString("  " + printable(line) + "\n")
			}
		}
	}
	errors := len(diag.Only(diag.Error, findings))
	fmt.Fprintf(&text, "\n%s, %s", counted(errors, "error"), counted(len(findings)-errors, "warning"))
	if allowed > 0 {
		fmt.Fprintf(&text, ", %d allowed", allowed)
	}
	return text.String() + ".\n"
}

// sentence returns what is wrong, without where and without the remedy.
func sentence(f diag.Finding) string {
	return diag.Finding{Path: f.Path, Value: f.Value, Message: f.Message, Suggestion: f.Suggestion}.String()
}

func writeJSON(out io.Writer, findings []diag.Finding) error {
	type entry struct {
		Severity string `json:"severity"`
		Rule     string `json:"rule"`
		Address  string `json:"address"`
		Field    string `json:"field,omitempty"`
		Message  string `json:"message"`
		Source   string `json:"source,omitempty"`
	}
	entries := make([]entry, len(findings))
	for i, f := range findings {
		entries[i] = entry{min(f.Severity, diag.Warning).String(), f.Rule, f.Subject, f.Path, strings.TrimSpace(sentence(f) + " " + f.Remedy), f.Position.String()}
	}
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(entries)
}

func counted(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}

// printable keeps text from a plan or a server on one line, and from steering the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return unicode.ReplacementChar
	}, text)
}

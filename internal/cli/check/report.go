package check

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/cli/diff"
)

// Report is what a plan changes, and what is wrong with that.
type Report struct {
	// Stack is empty if the call can mean only one.
	Stack    string
	Changes  []diff.Entry
	Findings []diag.Finding
	// Allowed counts the findings that were accepted.
	Allowed int

	// unplanned is set if a guard has left no changes to show.
	unplanned bool
	// apply is the command that applies the plan, if that is kept.
	apply string
}

// Errors counts the findings that are errors.
func (r *Report) Errors() int { return len(diag.Only(diag.Error, r.Findings)) }

// Err returns an error if a finding is one.
func (r *Report) Err() error {
	if r.Errors() == 0 {
		return nil
	}
	return fmt.Errorf("the plan has %s; mend each, or accept it with --allow RULE:ADDRESS", Counted(r.Errors(), "error"))
}

func (r *Report) sort() {
	slices.SortStableFunc(r.Findings, func(a, b diag.Finding) int {
		return cmp.Or(cmp.Compare(a.Severity, b.Severity), cmp.Compare(a.Subject, b.Subject))
	})
}

// Text returns the changes and the findings.
func (r *Report) Text() string {
	if r.unplanned {
		return r.Listing()
	}
	return diff.Text(r.Changes) + r.Listing()
}

// Listing returns the findings alone.
func (r *Report) Listing() string {
	var text strings.Builder
	for _, f := range r.Findings {
		fmt.Fprintf(&text, "\n%s: %s [%s]\n", f.Severity, diag.Line(f.Subject), f.Rule)
		for line := range strings.SplitSeq(sentence(f)+"\n"+f.Remedy+"\n"+f.Position.String(), "\n") {
			if line != "" {
				text.WriteString("  " + diag.Line(line) + "\n")
			}
		}
	}
	return text.String()
}

func (r *Report) tally() string {
	text := Counted(r.Errors(), "error") + ", " + Counted(len(r.Findings)-r.Errors(), "warning")
	if r.Allowed > 0 {
		text += fmt.Sprintf(", %d allowed", r.Allowed)
	}
	return text + ".\n"
}

// kept says how to apply the plan.
func (r *Report) kept() string {
	despite := ""
	switch {
	case r.apply == "":
		return ""
	case r.Errors() > 0:
		despite = " in spite of the errors"
	}
	return fmt.Sprintf("\nThe plan is kept. To apply exactly that%s, run:\n  %s\n", despite, r.apply)
}

func writeText(out io.Writer, reports []*Report) error {
	sections := make([]string, len(reports))
	for i, r := range reports {
		if sections[i] = r.Text() + "\n" + r.tally() + r.kept(); r.Stack != "" {
			sections[i] = "Stack " + diag.Line(r.Stack) + "\n\n" + strings.TrimPrefix(sections[i], "\n")
		}
	}
	_, err := io.WriteString(out, strings.Join(sections, "\n"))
	return err
}

// writeMarkdown keeps to the 65,536 characters of a comment on GitHub. Each stack has a share, of which its findings may take half.
func writeMarkdown(out io.Writer, reports []*Report) error {
	const mostBytes, leastShare = 60_000, 1_000
	var sections []string
	left := mostBytes
	for i, r := range reports {
		share := max(left/(len(reports)-i), leastShare)
		section := strings.TrimSpace("### kubesynth check "+diff.Code(r.Stack)) + "\n\n" + r.tally()
		if r.Findings != nil {
			section += "\n" + diff.Fenced("text", r.Listing()[1:], share/2)
		}
		if !r.unplanned {
			section += "\n" + diff.Markdown(r.Changes, share-len(section))
		}
		if left -= len(section); left < -leastShare {
			sections = append(sections, "And "+Counted(len(reports)-i, "more stack")+", which kubesynth check prints.\n")
			break
		}
		sections = append(sections, section)
	}
	_, err := io.WriteString(out, strings.Join(sections, "\n"))
	return err
}

func writeJSON(out io.Writer, reports []*Report) error {
	type entry struct {
		Stack    string `json:"stack,omitempty"`
		Severity string `json:"severity"`
		Rule     string `json:"rule"`
		Address  string `json:"address"`
		Field    string `json:"field,omitempty"`
		Message  string `json:"message"`
		Source   string `json:"source,omitempty"`
	}
	entries := []entry{}
	for _, r := range reports {
		for _, f := range r.Findings {
			entries = append(entries, entry{r.Stack, min(f.Severity, diag.Warning).String(), f.Rule, f.Subject, f.Path, strings.TrimSpace(sentence(f) + " " + f.Remedy), f.Position.String()})
		}
	}
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(entries)
}

// sentence returns what is wrong, without where and without the remedy.
func sentence(f diag.Finding) string {
	return diag.Finding{Path: f.Path, Value: f.Value, Message: f.Message, Suggestion: f.Suggestion}.String()
}

// Counted returns a number with its noun.
func Counted(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}

package manifest

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/diag"
)

// A Place is where something is written.
type Place struct {
	File string
	// Document and Line count from 1, and are 0 when unknown. Empty documents are not counted.
	Document, Line int
}

// String returns the place as in "app.yaml:12 (document 2)".
func (p Place) String() string { return diag.Position(p).String() }

// A Notice is something to know about how an object was loaded. Its Place is the object's.
type Notice struct {
	Place Place
	// Object is as in "Deployment shop/web", and Field as in "spec.replicas". Either may be empty.
	Object, Field string
	Message       string
	// Important marks one that is about something lost, changed or run again.
	Important bool
}

func noticeOf(f diag.Finding) Notice {
	if f.Remedy != "" {
		f.Message += "; " + f.Remedy
	}
	return Notice{Place(f.Position), f.Subject, f.Path, f.Message, f.Severity == diag.Warning}
}

// String returns the notice on one line.
func (n Notice) String() string {
	return diag.Finding{Position: diag.Position(n.Place), Subject: n.Object, Path: n.Field, Message: n.Message}.Brief()
}

// PrintNotices writes a line for each notice, with the important ones marked and last. Those that say
// the same of the same field share a line, which counts them and names the other objects.
func (s *Set) PrintNotices(w io.Writer) {
	var firsts []Notice
	others := map[Notice][]string{}
	said := func(n Notice) Notice { return Notice{Field: n.Field, Message: n.Message, Important: n.Important} }
	for _, notice := range s.Notices {
		if names, repeated := others[said(notice)]; repeated {
			others[said(notice)] = append(names, cmp.Or(notice.Object, notice.Place.File))
		} else {
			firsts, others[said(notice)] = append(firsts, notice), nil
		}
	}
	var plain, important strings.Builder
	for _, notice := range firsts {
		line := "notice: " + notice.String() + repeats(others[said(notice)]) + "\n"
		if notice.Important {
			important.WriteString("important " + line)
		} else {
			plain.WriteString(line)
		}
	}
	_, _ = io.WriteString(w, plain.String()+important.String())
}

func repeats(others []string) string {
	const mostNames = 8
	if len(others) == 0 {
		return ""
	}
	names := strings.Join(others[:min(len(others), mostNames)], ", ")
	if len(others) > mostNames {
		names += fmt.Sprintf(" and %d more", len(others)-mostNames)
	}
	return fmt.Sprintf(" (%d times: also %s)", len(others)+1, names)
}

// An Error is one fault in the input. It never quotes a field's value.
type Error Notice

func (e *Error) Error() string { return Notice(*e).String() }

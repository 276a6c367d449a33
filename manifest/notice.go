package manifest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/k8s/load/object"
)

// A Place is where something is written.
type Place struct {
	File string
	// Document and Line count from 1, and are 0 when unknown. Empty documents are not counted.
	Document, Line int
}

// String returns the place as in "app.yaml:12 (document 2)".
func (p Place) String() string {
	text := p.File
	if p.Line > 0 {
		text += fmt.Sprintf(":%d", p.Line)
	}
	if p.Document > 0 {
		text += fmt.Sprintf(" (document %d)", p.Document)
	}
	return text
}

// A Notice is something to know about how an object was loaded. Its Place is the object's.
type Notice struct {
	Place Place
	// Object is as in "Deployment shop/web", and Field as in "spec.replicas". Either may be empty.
	Object, Field string
	Message       string
}

func noticeOf(remark object.Remark) Notice {
	return Notice{Place(remark.Place), remark.Object, remark.Field, remark.Message}
}

// String returns the notice on one line.
func (n Notice) String() string {
	parts := []string{n.Place.String(), n.Object, n.Field, n.Message}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ": ")
}

// An Error is one fault in the input. It never quotes a field's value.
type Error Notice

func (e *Error) Error() string { return Notice(*e).String() }

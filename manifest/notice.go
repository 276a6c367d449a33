package manifest

import "github.com/kubesynth/kubesynth/internal/base/diag"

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
}

func noticeOf(f diag.Finding) Notice { return Notice{Place(f.Position), f.Subject, f.Path, f.Message} }

// String returns the notice on one line.
func (n Notice) String() string {
	return diag.Finding{Position: diag.Position(n.Place), Subject: n.Object, Path: n.Field, Message: n.Message}.Brief()
}

// An Error is one fault in the input. It never quotes a field's value.
type Error Notice

func (e *Error) Error() string { return Notice(*e).String() }

// Package element is the plain Go behind each construct: its config, the setters and addresses
// in it, and the inspection of a stack. It calls no jsii, so its tests need no Node.js.
package element

import (
	"reflect"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/check"
	"github.com/kubesynth/kubesynth/internal/core/placeholder"
	"github.com/kubesynth/kubesynth/internal/core/schema"
	"github.com/kubesynth/kubesynth/internal/core/snapshot"
	"github.com/kubesynth/kubesynth/internal/core/tree"
)

// Keyword starts an element's block.
type Keyword string

// The keywords.
const (
	Resource   Keyword = "resource"
	DataSource Keyword = "data"
	Ephemeral  Keyword = "ephemeral"
	Provider   Keyword = "provider"
	Module     Keyword = "module"
)

// Element is one resource, data source, ephemeral resource, provider or module.
type Element struct {
	Keyword Keyword
	// Type follows the keyword. A module has none.
	Type string
	// The call of its constructor.
	caller
	// Restate makes a finding about a Go field one about the file that the config was loaded from. It may be nil.
	Restate func(diag.Finding) diag.Finding
	// Reword has the last word on a finding of the rules between objects, which Restate only locates. It may be nil.
	Reword func(diag.Finding) diag.Finding
	// OwnRule is a check that the config's type does not have. It may be nil.
	OwnRule *check.Rule
	// Ask has cdktf describe the element as it is now.
	Ask func() *Member
	// Resend has cdktf fetch the element's body again.
	Resend func()

	config    reflect.Value
	nilConfig bool
	root      *Place
	// member is as of the last inspection, and nil after a change.
	member *Member
	// correction is the last inspection's, if that drew on more than the config. It is nil after a change.
	correction *tree.Correction
	// misuses are what went wrong in calls that have no error to return.
	misuses []diag.Finding
	// keptEmpty tells whether a block outlasts its last field: one that was given empty does, and
	// one that a setter created does not. Any other does if it is required.
	keptEmpty map[any]bool
	// setters are the calls that Reconfigure repeats. They are kept only after KeepSetters.
	setters *[]func()
}

// New returns an element with a copy of a config, which points to a generated struct.
func New(keyword Keyword, typeName string, config any) *Element {
	e := &Element{Keyword: keyword, Type: typeName, Resend: func() {}, caller: recordCaller(), config: reflect.ValueOf(config)}
	if e.nilConfig = e.config.IsNil(); e.nilConfig {
		e.config = placeholder.Allocate(e.config.Type().Elem())
	}
	e.config = tree.Clone(e.config)
	e.root = &Place{element: e, typ: schema.TypeOf(e.config.Type())}
	return e
}

// Root returns the place of the whole config.
func (e *Element) Root() *Place { return e.root }

// Argument returns a field of the config by its Go name, or zero if this kind of config lacks it.
func Argument[T any](e *Element, name string) (value T) {
	if field := e.config.Elem().FieldByName(name); field.IsValid() {
		value, _ = field.Interface().(T)
	}
	return value
}

// Body returns the corrected config in Terraform's JSON syntax.
func (e *Element) Body(encoding tree.Encoding) map[string]any {
	root := tree.Build(e.config.Interface())
	defer root.Release()
	if e.correction == nil {
		return e.correct(root, snapshot.Context{}).Body(root, encoding)
	}
	e.correction.Apply(root, nil)
	return e.correction.Body(root, encoding)
}

// Changed must follow each change to the config or its overrides.
func (e *Element) Changed() { e.member, e.correction = nil, nil }

// place gives a finding about a Go field the position and the spelling that the user wrote.
func (e *Element) place(finding diag.Finding) diag.Finding {
	if e.Restate != nil {
		return e.Restate(finding)
	}
	finding.Position = e.Position()
	return finding
}

// Misuse records a mistake, for the stack's next inspection to report.
func (e *Element) Misuse(field, message, remedy string) {
	e.misuses = append(e.misuses, check.Misuse.Finding(field, message, remedy))
}

// OverrideValue returns the tree of an override's value, and records any part that cannot be written.
func (e *Element) OverrideValue(path string, value any) *tree.Node {
	root := tree.BuildDynamic(value)
	for n := range root.Faults {
		message, remedy := n.Fault()
		e.misuses = append(e.misuses, check.Encodable.Finding("the override "+path+n.Path(), message, remedy))
	}
	return root
}

// Package element is the plain Go behind each construct: its config, and the setters and addresses
// in it. It calls no jsii, so its tests need no Node.js.
package element

import (
	"reflect"

	"github.com/kubesynth/kubesynth/internal/core/caller"
	"github.com/kubesynth/kubesynth/internal/core/check"
	"github.com/kubesynth/kubesynth/internal/core/inspect"
	"github.com/kubesynth/kubesynth/internal/core/placeholder"
	"github.com/kubesynth/kubesynth/internal/core/schema"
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
	// Call is that of its constructor.
	caller.Call
	// Origin says where the config was written. It is the constructor's call, unless what made the config knows better.
	Origin *tree.Origin
	// Rules are checks that the config's type does not have.
	Rules []*check.Rule
	// Parts are what it installs. Files are those that it needs in its stack's folder, by their paths there.
	Parts []inspect.Part
	Files map[string][]byte
	// Ask has cdktf describe the element as it is now.
	Ask func() Description
	// Resend has cdktf fetch the element's body again.
	Resend func()

	// Refresh comes before a getter or a setter uses the config.
	Refresh func()

	config    reflect.Value
	nilConfig bool
	root      *Place
	// description is as of the last inspection, and nil after a change.
	description Description
	// correction is the last inspection's, if that drew on more than the config. It is nil after a change.
	correction *tree.Correction
	// misuses are what went wrong in calls that have no error to return. One without a path has its place already.
	misuses []check.Found
	// keptEmpty tells whether a block outlasts its last field: one that was given empty does, and
	// one that a setter created does not. Any other does if it is required.
	keptEmpty map[any]bool
	// setters are the calls that Reconfigure repeats. They are kept only after KeepSetters.
	setters *[]func()
}

// New returns an element with a copy of a config, which points to a generated struct.
func New(keyword Keyword, typeName string, config any) *Element {
	e := &Element{Keyword: keyword, Type: typeName, Resend: func() {}, Refresh: func() {}, Call: caller.Record(), config: reflect.ValueOf(config)}
	if e.nilConfig = e.config.IsNil(); e.nilConfig {
		e.config = placeholder.Allocate(e.config.Type().Elem())
	}
	e.config = tree.Clone(e.config)
	e.root = &Place{element: e, typ: schema.TypeOf(e.config.Type())}
	e.Rules = check.OwnRulesOf(config)
	e.Origin = tree.InGo(e.Position)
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

// Schema returns the fields of the config's type.
func (e *Element) Schema() *schema.Struct { return e.root.typ.Struct }

// Body returns the corrected config in Terraform's JSON syntax.
func (e *Element) Body(encoding tree.Encoding) map[string]any {
	root := e.Tree(nil)
	if e.correction == nil {
		return e.Correct(root, inspect.Context{}).Body(root, encoding)
	}
	e.correction.Apply(root, nil)
	return e.correction.Body(root, encoding)
}

// Correct changes a tree of the config where its provider would not do what it says.
func (e *Element) Correct(root *tree.Node, known inspect.Context) *tree.Correction {
	if e.Keyword != Resource {
		return &tree.Correction{}
	}
	return inspect.Registered.Correct(root, known)
}

// Corrected gives the body a correction that drew on more than the config, until the next change.
// An element that has such a correction already takes any.
func (e *Element) Corrected(correction *tree.Correction, drewOnMore bool) {
	if description := e.description; e.Keyword == Resource && (drewOnMore || e.correction != nil) {
		e.Resend()
		e.description, e.correction = description, correction
	}
}

// Changed must follow each change to the config or its overrides.
func (e *Element) Changed() { e.description, e.correction = nil, nil }

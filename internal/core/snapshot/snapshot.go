// Package snapshot is what a synth shows to the rules that look at several resources: each
// resource as aspects and overrides left it. It lets the runtime know nothing about any provider.
package snapshot

import (
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/tree"
)

// Resource is what is known about one resource beside its config.
type Resource struct {
	// Stack and Path are construct paths.
	Stack, Path, Address string
	// Provider is equal for two resources only if their providers have the same alias and settings.
	Provider string
	// Repeated is set by count and for_each.
	Repeated      bool
	IgnoreChanges []string
	// MovedFrom and MovedTo are the other address of its moved block, if it has one. With MovedTo, that block is all that is written.
	MovedFrom, MovedTo string
	// Faulty is set once its own rules have found an error.
	Faulty bool

	// Locate turns a Go field path into the one that the user wrote, and says where.
	Locate func(goPath string) (written string, at diag.Position)
	// Off reports whether a rule is turned off here.
	Off func(rule string) bool
	// Follows reports whether Terraform may create another resource first.
	Follows func(other *Resource) bool
}

// Object is a model's own form of a resource.
type Object interface {
	// Kind says what the resource makes, such as "Deployment".
	Kind() string
	// Address picks it among the Kind's objects, as in Deployment["shop/web"]. It is empty for a change to another object.
	Address() string
	// Body is what the provider will send, as JSON data. An unknown value is its template.
	Body() map[string]any
}

// Setting is something that a program told the model, for the constructs at and below a path.
type Setting struct {
	Path string
	// Rule is the name of the rule that it adds, if it does.
	Rule  string
	Value any
}

// Contains reports whether a construct's path is at or below another.
func Contains(outer, inner string) bool {
	below, ok := strings.CutPrefix(inner, outer)
	return ok && (outer == "" || below == "" || below[0] == '/')
}

// Context is what an inspection knows beside a resource's config.
type Context struct {
	Overrides []map[string]any
	// Facts is what [Model.Facts] gave the resource, or nil.
	Facts any
	// IsLiteral reports whether the program decides all that a template evaluates to. It may be nil.
	IsLiteral func(template string) bool
}

// Model understands one provider's resources.
type Model interface {
	// Correct changes the tree of a config or a block where the provider would not do what it says.
	Correct(config *tree.Node, known Context) *tree.Correction
	// Facts returns what other objects mean for Correct, for each object whose config they bear on.
	Facts(objects []Object) map[Object]any
	// Read returns the object of a resource, or nil, and what is wrong with it outside its config. It keeps nothing of the tree.
	Read(r *Resource, config *tree.Node) (Object, []diag.Finding)
	// Referent returns what a reference to a node of a config evaluates to, if the config decides that.
	Referent(n *tree.Node) (value any, decided bool)
	// StableID returns a logical id that depends only on what a config makes through a provider, such as "kubernetes.east", or "".
	StableID(provider string, config *tree.Node) string
	// Outline says what Guard reads of a resource.
	Outline() Outline
	// Guard returns the guards of all an app's stacks, by their paths. A finding's Subject is such a path.
	Guard(stacks []*Outlined, settings []Setting) (map[string]Guards, []diag.Finding)
	// Types returns each type that the provider has or had, after "data." or "ephemeral." where that applies.
	Types() []string
	// Kinds returns what its resources make.
	Kinds() []string
	// Check runs the rules between objects. A finding's Subject is a construct path.
	Check(objects []Object, settings []Setting) []diag.Finding
}

// Registered is set by an init function, in a program that has such resources.
var Registered Model = none{}

type none struct{}

func (none) Correct(*tree.Node, Context) *tree.Correction        { return &tree.Correction{} }
func (none) Facts([]Object) map[Object]any                       { return nil }
func (none) Read(*Resource, *tree.Node) (Object, []diag.Finding) { return nil, nil }
func (none) Referent(*tree.Node) (any, bool)                     { return nil, false }
func (none) StableID(string, *tree.Node) string                  { return "" }
func (none) Types() []string                                     { return nil }
func (none) Kinds() []string                                     { return nil }
func (none) Check([]Object, []Setting) []diag.Finding            { return nil }

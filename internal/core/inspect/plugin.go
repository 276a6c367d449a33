package inspect

import (
	"sync"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/check"
	"github.com/kubesynth/kubesynth/internal/core/schema"
	"github.com/kubesynth/kubesynth/internal/core/tree"
)

// Plugin is all that the runtime knows about one provider, beyond its schema.
type Plugin interface {
	// Rules lists every rule that it has, whichever command checks it.
	Rules() []check.Section
	// Judge runs its rules on one config or block. It returns the object of a resource, or nil.
	Judge(r *Resource, config *tree.Node, report *check.Reporter) Object
	// Between runs the rules between judged resources, the users' too. A finding has the Subject of one, or none.
	Between(resources []*Resource, settings Settings) []diag.Finding

	// Correct changes the tree of a config or a block where the provider would not do what it says.
	Correct(config *tree.Node, known Context) *tree.Correction
	// Facts returns what other resources mean for Correct, for each resource whose config they bear on.
	Facts(resources []*Resource) map[*Resource]any
	// Referent returns what a reference to a node of a config evaluates to, if the config decides that.
	Referent(n *tree.Node) (value any, decided bool)
	// StableID returns a logical id that depends only on what a config makes through a provider, such as "kubernetes.east", or "".
	StableID(provider string, config *tree.Node) string

	// Outline says what Guard reads of a resource.
	Outline() Outline
	// Guard returns the guards of all an app's stacks, by their paths. A finding's Subject is such a path.
	Guard(stacks []*Outlined, settings Settings) (map[string]Guards, []diag.Finding)

	// Schema returns the fields of a resource type, or nil.
	Schema(resourceType string) *schema.Struct
	// Types returns each type that the provider has or had, after "data." or "ephemeral." where that applies.
	Types() []string
	// Kinds returns what its resources make.
	Kinds() []string
}

// Object is a plugin's own form of a resource.
type Object interface {
	// Kind says what the resource makes, such as "Deployment".
	Kind() string
	// Address picks it among the Kind's objects, as in Deployment["shop/web"]. It is empty for a change to another object.
	Address() string
	// Sent is what the provider will send.
	Sent() *tree.Node
	// Typed shows a resource that takes any object as the typed one for its kind. It is nil for any other.
	Typed() *tree.Node
}

// Context is what a synth knows beside a resource's config.
type Context struct {
	Overrides []map[string]any
	// Facts is what [Plugin.Facts] gave the resource, or nil.
	Facts any
	// IsLiteral reports whether the program decides all that a template evaluates to. It may be nil.
	IsLiteral func(template string) bool
}

// Registered is set by an init function, in a program that has such resources.
var Registered Plugin = none{}

// Sections returns the one list of all rules.
func Sections() []check.Section { return append([]check.Section{check.General}, Registered.Rules()...) }

// Rules returns the rules of all Sections by name.
var Rules = sync.OnceValue(func() map[string]*check.Rule {
	byName := map[string]*check.Rule{}
	for _, section := range Sections() {
		for _, rule := range section.Rules {
			byName[rule.Name] = rule
		}
	}
	return byName
})

type none struct{}

func (none) Rules() []check.Section                                          { return nil }
func (none) Judge(*Resource, *tree.Node, *check.Reporter) Object             { return nil }
func (none) Between([]*Resource, Settings) []diag.Finding                    { return nil }
func (none) Correct(*tree.Node, Context) *tree.Correction                    { return &tree.Correction{} }
func (none) Facts([]*Resource) map[*Resource]any                             { return nil }
func (none) Referent(*tree.Node) (any, bool)                                 { return nil, false }
func (none) StableID(string, *tree.Node) string                              { return "" }
func (none) Outline() Outline                                                { return Outline{} }
func (none) Guard([]*Outlined, Settings) (map[string]Guards, []diag.Finding) { return nil, nil }
func (none) Schema(string) *schema.Struct                                    { return nil }
func (none) Types() []string                                                 { return nil }
func (none) Kinds() []string                                                 { return nil }

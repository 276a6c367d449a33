package element

import (
	"reflect"
	"strings"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/check"
	"github.com/kubesynth/kubesynth/internal/core/schema"
	"github.com/kubesynth/kubesynth/internal/core/tree"
)

// app is what we know about one construct tree.
type app struct {
	stacks   []*stack
	settings []setting
	// supervised is set during Synth, which completes the files however cdktf ends.
	supervised bool
	// hooked is set once cdktf will call a completion after the last stack.
	hooked bool
}

// setting changes the rules for the constructs at and below a path.
type setting struct {
	path     string
	disabled []string
	extra    *check.Rule
}

type stack struct {
	app       *app
	construct cdktf.TerraformStack
	node      constructs.Node
	path      string
	elements  []*Element

	null     string
	resolver cdktf.ITokenResolver
	// hasDependencies is as of the last validation.
	hasDependencies bool
	// probed is set once a preparation probe has been sent, and prepared holds the tokens sent since.
	probed   bool
	prepared map[string]bool
	// withholding is set from a synth's validation until its file is complete.
	withholding *withholding

	// errors are those of the last validation, and warned the warnings that are annotations already.
	errors    []diag.Finding
	validated bool
	warned    map[string]bool
}

type scope struct {
	stack *stack
	path  string
}

// These need no lock: only code that also calls jsii reaches them. jsii may give a construct
// several Go values, but gives its Node just one.
var (
	apps   = map[constructs.Node]*app{}
	stacks = map[constructs.Node]*stack{}
	scopes = map[constructs.Construct]*scope{}
)

func scopeOf(construct constructs.Construct) *scope {
	known := scopes[construct]
	if known == nil {
		s := stackOf(enclosingStack(construct))
		known = &scope{s, s.path}
		if construct != s.construct {
			known.path = *construct.Node().Path()
		}
		scopes[construct] = known
	}
	return known
}

// enclosingStack asks cdktf, unless the construct is a stack of its own making and not a user's struct around one.
func enclosingStack(construct constructs.Construct) cdktf.TerraformStack {
	itself, isStack := construct.(cdktf.TerraformStack)
	if isStack && reflect.Indirect(reflect.ValueOf(itself)).Type().PkgPath() == reflect.TypeFor[cdktf.TerraformStack]().PkgPath() {
		return itself
	}
	return cdktf.TerraformStack_Of(construct)
}

func stackOf(construct cdktf.TerraformStack) *stack {
	node := construct.Node()
	s := stacks[node]
	if s == nil {
		s = &stack{app: appOf(node), construct: construct, node: node, path: *node.Path(), warned: map[string]bool{}}
		stacks[node] = s
		s.app.stacks = append(s.app.stacks, s)
		node.AddValidation(&validation{s})
	}
	return s
}

func appOf(node constructs.Node) *app {
	root := node.Root().Node()
	if apps[root] == nil {
		apps[root] = &app{}
	}
	return apps[root]
}

// Configs returns the schema of each generated type in an app, by the start of its blocks'
// address: "kubernetes_pod_v1", "data.kubernetes_pod_v1" or "provider.kubernetes".
func Configs(root cdktf.App) map[string]*schema.Struct {
	configs := map[string]*schema.Struct{}
	for _, s := range appOf(root.Node()).stacks {
		for _, e := range s.elements {
			if e.typeName != "" {
				configs[strings.TrimPrefix(e.keyword+"."+e.typeName, "resource.")] = e.root.typ.Struct
			}
		}
	}
	return configs
}

// DisableRules turns rules off at and below a construct.
func DisableRules(construct constructs.IConstruct, names []string) {
	configure(construct.Node(), setting{disabled: names})
}

// AddRule adds a rule at and below a construct.
func AddRule(construct constructs.IConstruct, rule *check.Rule) {
	configure(construct.Node(), setting{extra: rule})
}

func configure(node constructs.Node, change setting) {
	change.path = *node.Path()
	a := appOf(node)
	a.settings = append(a.settings, change)
}

func (a *app) options(path string) (options check.Options) {
	for _, s := range a.settings {
		if below, ok := strings.CutPrefix(path, s.path); ok && (s.path == "" || below == "" || below[0] == '/') {
			options.Disabled = append(options.Disabled, s.disabled...)
			if s.extra != nil {
				options.Extra = append(options.Extra, s.extra)
			}
		}
	}
	return options
}

func (s *stack) encoding() tree.Encoding {
	return tree.Encoding{Null: func() any {
		if s.null == "" {
			s.null = *cdktf.Token_AsString(cdktf.Token_NullValue(), nil)
		}
		return s.null
	}}
}

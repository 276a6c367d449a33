// Package check runs rules over a config's tree and gathers what they find into one report.
// It holds the rules that hold for any provider: structure and templates.
package check

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/schema"
	"github.com/kubesynth/kubesynth/internal/core/tree"
)

// Rule checks every known object of the subjects that it is declared for. That includes the
// content of a dynamic block, which is unknown to the objects around it.
type Rule struct {
	// Name is stable, since users turn rules off by it. Several rules may share one.
	Name string
	// Summary is the rule's line in the docs.
	Summary string
	// Warning marks a rule whose findings do not stop a synth.
	Warning bool
	Check   func(object *tree.Node, report *Reporter)
}

// RuleSet is implemented by the type of a generated struct's blank field.
type RuleSet interface {
	// RulesFor is called once for each struct type.
	RulesFor(subject string) []*Rule
}

// Options are what a stack adds to the checks of a lone config.
type Options struct {
	// Disabled holds the names of rules that are turned off.
	Disabled []string
	// Extra rules run on every object.
	Extra []*Rule
	// Declared reports whether the stack has an address such as var.region. It may be nil.
	Declared func(address string) bool
}

// Builtin lists the rules that apply to every provider and module.
var Builtin = []*Rule{required, blockCount, encodable, templateSyntax, templateReference, Misuse, ProviderAlias, EphemeralInHCL}

// Run returns all errors and warnings in a tree.
func Run(root *tree.Node, options Options) Problems {
	report := &Reporter{options: options}
	root.Walk(func(n *tree.Node) {
		checkValue(n, report)
		plan := n.Plan()
		if plan == nil {
			return
		}
		for _, rule := range rulesOf(plan) {
			report.run(rule, n)
		}
		for _, rule := range options.Extra {
			report.run(rule, n)
		}
	})
	return report.problems
}

var rulesByPlan sync.Map // *schema.Struct to []*Rule

func rulesOf(plan *schema.Struct) []*Rule {
	if rules, ok := rulesByPlan.Load(plan); ok {
		return rules.([]*Rule)
	}
	rules := []*Rule{required, blockCount}
	if set, ok := plan.Marker.(RuleSet); ok {
		rules = append(rules, set.RulesFor(plan.Subject)...)
	}
	rulesByPlan.Store(plan, rules)
	return rules
}

// Reporter takes the findings of the rule that is running.
type Reporter struct {
	options  Options
	rule     *Rule
	problems Problems
	seen     map[Problem]bool
}

func (r *Reporter) run(rule *Rule, n *tree.Node) {
	if !slices.Contains(r.options.Disabled, rule.Name) {
		r.rule = rule
		rule.Check(n, r)
	}
}

// Report records a problem with a value; use Node.At for a field that is not set. The message
// continues a sentence that begins with the field and its value, as in "is not a port number",
// and so must not repeat the value, which may be sensitive. The remedy is a whole sentence.
func (r *Reporter) Report(at *tree.Node, message, remedy string) *Problem {
	problem := Problem{Rule: r.rule.Name, Warning: r.rule.Warning, Field: at.Path(), Value: at.Display(), Message: message, Remedy: remedy}
	if !r.seen[problem] {
		if r.seen == nil {
			r.seen = map[Problem]bool{}
		}
		r.seen[problem] = true
		r.problems = append(r.problems, &problem)
	}
	return &problem
}

// ReportChoice records that a known string is none of the allowed ones, and suggests the nearest.
func (r *Reporter) ReportChoice(at *tree.Node, allowed []string) {
	quoted := make([]string, len(allowed))
	for i, choice := range allowed {
		quoted[i] = fmt.Sprintf("%q", choice)
	}
	problem := r.Report(at, "is not an allowed value", "Use one of "+strings.Join(quoted, ", ")+".")
	if text, known := at.Text(); known && !at.IsSensitive() {
		problem.Suggestion = diag.Nearest(text, allowed)
	}
}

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

// RuleSet is implemented by the type of a generated struct's blank field.
type RuleSet interface {
	// RulesFor is called once for each struct type.
	RulesFor(subject string) []*Rule
}

// Advisor is a RuleSet that knows more of a required field than its schema says.
type Advisor interface {
	// RemedyFor returns how to fill a field that is missing, or "".
	RemedyFor(subject, field string) string
}

// Options are what a stack adds to the checks of a lone config.
type Options struct {
	// Disabled holds the names of rules that are turned off.
	Disabled []string
	// Extra rules run on every object.
	Extra []*Rule
	// Unmarked has the rules for blocks that have no generated struct to name them. It may be nil.
	Unmarked RuleSet
	// Own runs on the config alone, after its other rules. It may be nil.
	Own *Rule
	// Declared reports whether the stack has an address such as var.region. It may be nil.
	Declared func(address string) bool
	// Construct, Type and Kind tell a user's rule what it visits: a path, a Terraform type and what that makes.
	Construct, Type, Kind string
}

// Enables reports whether a rule runs.
func (o *Options) Enables(rule *Rule) bool {
	return rule.Mandatory || !slices.Contains(o.Disabled, rule.Name)
}

// Run returns all errors and warnings in a tree.
func Run(root *tree.Node, options Options) []diag.Finding {
	report := &Reporter{options: options}
	root.Walk(func(n *tree.Node) {
		checkValue(n, report)
		report.checkObject(n)
	})
	return report.findings
}

func (r *Reporter) checkObject(n *tree.Node) {
	plan := n.Plan()
	if plan == nil {
		return
	}
	for _, rule := range rulesOf(plan, r.options.Unmarked) {
		r.run(rule, n)
	}
	for _, rule := range r.options.Extra {
		r.run(rule, n)
	}
	if own := r.options.Own; own != nil && n.Parent() == nil && !n.InView() {
		r.run(own, n)
	}
}

// Inspect lets a rule run all rules, the user's too, on a view of one of its values.
func (r *Reporter) Inspect(view *tree.Node) {
	running := r.rule
	view.Walk(r.checkObject)
	r.rule = running
}

// AddFor is Add for another rule than the running one, unless that is turned off.
func (r *Reporter) AddFor(rule *Rule, at *tree.Node, finding diag.Finding) {
	if running := r.rule; r.options.Enables(rule) {
		r.rule = rule
		r.Add(at, finding)
		r.rule = running
	}
}

var rulesByPlan sync.Map // *schema.Struct to []*Rule

func rulesOf(plan *schema.Struct, unmarked RuleSet) []*Rule {
	if rules, ok := rulesByPlan.Load(plan); ok {
		return rules.([]*Rule)
	}
	rules := []*Rule{required, blockCount}
	if set, ok := plan.Marker.(RuleSet); ok {
		rules = append(rules, set.RulesFor(plan.Subject)...)
	} else if unmarked != nil {
		rules = append(rules, unmarked.RulesFor(plan.Subject)...)
	}
	rulesByPlan.Store(plan, rules)
	return rules
}

// Reporter takes the findings of the rule that is running.
type Reporter struct {
	options  Options
	rule     *Rule
	findings []diag.Finding
	seen     map[[3]string]bool
}

// Options returns those of the run.
func (r *Reporter) Options() Options { return r.options }

func (r *Reporter) run(rule *Rule, n *tree.Node) {
	if r.options.Enables(rule) {
		r.rule = rule
		rule.Check(n, r)
	}
}

// HasRefused reports whether a rule has found an error at a value.
func (r *Reporter) HasRefused(at *tree.Node) bool {
	path := at.Path()
	return slices.ContainsFunc(r.findings, func(f diag.Finding) bool { return f.Severity == diag.Error && f.Path == path })
}

// Report records a finding about a value; use Node.At for a field that is not set. The message
// continues a sentence that begins with the field and its value, as in "is not a port number",
// and so must not repeat the value, which may be sensitive. The remedy is a whole sentence.
func (r *Reporter) Report(at *tree.Node, message, remedy string) {
	r.Add(at, r.rule.Finding("", message, remedy))
}

// Suggest is Report for a string that may be a misspelling of one of some candidates.
func (r *Reporter) Suggest(at *tree.Node, message, remedy string, candidates []string) {
	finding := r.rule.Finding("", message, remedy)
	if text, known := at.Text(); known && text != "" && !at.IsSensitive() {
		finding.Suggestion = diag.Nearest(text, candidates)
	}
	r.Add(at, finding)
}

// ReportChoice records that a known string is none of the allowed ones, and suggests the nearest.
func (r *Reporter) ReportChoice(at *tree.Node, allowed []string) {
	quoted := make([]string, len(allowed))
	for i, choice := range allowed {
		quoted[i] = fmt.Sprintf("%q", choice)
	}
	r.Suggest(at, "is not an allowed value", "Use one of "+strings.Join(quoted, ", ")+".", allowed)
}

// Add records a finding under the running rule's name, with the path and the value of a node. A repeat is dropped.
func (r *Reporter) Add(at *tree.Node, finding diag.Finding) {
	finding.Rule, finding.Path, finding.Value = r.rule.Name, at.Path(), at.Display()
	key := [3]string{finding.Rule + finding.Severity.String(), finding.Path, finding.Message + finding.Remedy}
	if r.seen[key] {
		return
	}
	if r.seen == nil {
		r.seen = map[[3]string]bool{}
	}
	r.seen[key] = true
	r.findings = append(r.findings, finding)
}

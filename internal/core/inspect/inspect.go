// Package inspect is the one pipeline of rules. A synth, Validate and each command hand it their
// resources, and it applies the program's settings to all that it finds.
package inspect

import (
	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/check"
	"github.com/kubesynth/kubesynth/internal/core/tree"
)

// Resource is one block of a stack or one instance in a plan, as its reader knows it.
type Resource struct {
	// Stack tells stacks apart. Construct is the path, by which settings hold.
	Stack, Construct string
	// Subject names the resource in a finding: a construct's path, an address, or "Deployment shop/web".
	Subject string
	// Address and Type are Terraform's.
	Address, Type string
	// Cluster is equal for two resources only if their providers have the same alias and settings.
	Cluster string
	// Config returns its tree. [Run] asks for it once the resources before it have been judged.
	Config func() *tree.Node
	// Repeated is set when count or for_each makes any number of objects of it, or none.
	Repeated bool
	// Deployed is set if a plan says that it exists already.
	Deployed bool
	// Synthesized is set if the config is read from what a synth wrote, which had the whole app to correct it by.
	Synthesized bool
	// IsPart and Doubtful are for a [Part].
	IsPart, Doubtful bool
	IgnoreChanges    []string
	// MovedFrom and MovedTo are the other address of its moved block, if it has one. With MovedTo, that block is all that is written.
	MovedFrom, MovedTo string
	// Follows reports whether Terraform may create another resource first. It is nil where order is not the user's to set.
	Follows func(other *Resource) bool
	// Declared reports whether the stack has an address such as var.region. It may be nil.
	Declared func(address string) bool
	// Own are rules for this one config. They run last, and may be nil.
	Own []*check.Rule

	// Object is the plugin's form of the resource, or nil. Run sets it, and the rest.
	Object Object
	// Refused has the paths in the config at which there is an error.
	Refused []tree.Path
	// Faulty is set once the rules on this one resource have found an error.
	Faulty bool

	judged   bool
	findings []diag.Finding
}

// Fixed returns a [Resource]'s Config for a tree that is at hand.
func Fixed(config *tree.Node) func() *tree.Node { return func() *tree.Node { return config } }

// Run returns the findings about each resource, and then those between resources. One that an earlier
// run has judged keeps the findings that it had.
func Run(resources []*Resource, settings Settings) (findings []diag.Finding) {
	scopes := make(map[string]string, len(resources))
	for _, r := range resources {
		findings, scopes[r.Subject] = append(findings, r.Judge(settings)...), r.Construct
	}
	for _, finding := range Registered.Between(resources, settings) {
		findings = append(findings, settings.Apply(scopes[finding.Subject], finding)...)
	}
	return findings
}

// Judge is the part of [Run] that looks at one resource.
func (r *Resource) Judge(settings Settings) []diag.Finding {
	if r.judged {
		return r.findings
	}
	r.judged = true
	config, report := r.Config(), &check.Reporter{Declared: r.Declared, Construct: r.Construct, Type: r.Type}
	if r.Object = Registered.Judge(r, config, report); r.Object != nil {
		report.Kind = r.Object.Kind()
	}
	if !r.IsPart { // Terraform never reads it.
		check.Config(config, report)
	}
	for _, rule := range r.Own {
		report.Run(rule, config)
	}
	r.runUsersRules(settings.blockRules(r.Construct), config, report)

	for _, found := range report.Found() {
		if r.Doubtful && Rules()[found.Rule] != nil {
			found.Severity = diag.Notice
		}
		if found.Subject = r.Subject; found.Severity == diag.Error && !settings.Disables(r.Construct, found.Rule) {
			r.Faulty, r.Refused = true, append(r.Refused, found.At)
		}
		r.findings = append(r.findings, settings.Apply(r.Construct, found.Finding)...)
	}
	return r.findings
}

func (r *Resource) runUsersRules(rules []*check.Rule, config *tree.Node, report *check.Reporter) {
	if rules == nil {
		return
	}
	visit := func(n *tree.Node) {
		for _, rule := range rules {
			if n.Schema() != nil {
				report.Run(rule, n)
			}
		}
	}
	config.Walk(visit)
	if r.Object != nil && r.Object.Typed() != nil {
		r.Object.Typed().Walk(visit)
	}
}

// Alone returns a config or a block as a resource that is in no stack, with the corrections of a synth.
func Alone(config *tree.Node, own ...*check.Rule) *Resource {
	Registered.Correct(config, Context{})
	return &Resource{Config: Fixed(config), Own: own}
}

// Package check has what a rule is, what takes its findings, and the rules that hold for any provider.
package check

import (
	"sync"

	"github.com/kubesynth/kubesynth/internal/core/schema"
	"github.com/kubesynth/kubesynth/internal/core/tree"
)

// RuleSet is implemented by the type of a generated struct's blank field, if that has rules of its own.
type RuleSet interface {
	// RulesFor is called once for each struct type.
	RulesFor(subject string) []*Rule
}

// Advisor is the type of a blank field that knows more of a required field than its schema says.
type Advisor interface {
	// RemedyFor returns how to fill a field that is missing, or "".
	RemedyFor(subject, field string) string
}

// Config runs the rules that hold for any provider, and those that the config's types name.
func Config(config *tree.Node, report *Reporter) {
	config.Walk(func(n *tree.Node) {
		checkValue(n, report)
		if fields := n.Schema(); fields != nil {
			for _, rule := range rulesOf(fields) {
				report.Run(rule, n)
			}
		}
	})
}

var rulesByStruct sync.Map // *schema.Struct to []*Rule

func rulesOf(fields *schema.Struct) []*Rule {
	if rules, ok := rulesByStruct.Load(fields); ok {
		return rules.([]*Rule)
	}
	rules := []*Rule{required, blockCount}
	if set, ok := fields.Marker.(RuleSet); ok {
		rules = append(rules, set.RulesFor(fields.Subject)...)
	}
	rulesByStruct.Store(fields, rules)
	return rules
}

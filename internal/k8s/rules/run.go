package rules

import (
	"cmp"
	"slices"
	"sync"

	"github.com/kubesynth/kubesynth/internal/core/check"
	"github.com/kubesynth/kubesynth/internal/core/schema"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
)

// Check runs the rules on a config or a block, and on the body that is derived from it, which may be nil.
func Check(config, body *tree.Node, to *check.Reporter) {
	run(config, reporter{to: to})
	if body == nil {
		return
	}
	if config.Schema().Subject == fields.ManifestType {
		if !body.Lookup("apiVersion").IsKnown() || !body.Lookup("kind").IsKnown() {
			return
		}
		checkDecoded(config, body, to)
	}
	run(body, reporter{to: to, ofProvider: to.Found()})
}

// CheckBody runs only the API server's demands.
func CheckBody(body *tree.Node, to *check.Reporter) { run(body, reporter{to: to}) }

func run(root *tree.Node, r reporter) {
	root.Walk(func(block *node) {
		if block.Schema() == nil {
			return
		}
		for _, c := range clausesFor(block.Schema()) {
			if c.only != nil && !c.only(block) {
				continue
			}
			r.rule, r.judge = c.rule, c.judge
			for i := range c.requirements {
				c.requirements[i].run(block, r)
			}
		}
	})
}

type ruleClause struct {
	clause
	rule *rule
}

var clausesByStruct sync.Map // *schema.Struct to []*ruleClause

func clausesFor(block *schema.Struct) []*ruleClause {
	if known, ok := clausesByStruct.Load(block); ok {
		return known.([]*ruleClause)
	}
	var found []*ruleClause
	inTable, isBody := fields.BlockIn(block), fields.BlockIn(block) != nil
	if !isBody {
		inTable = fields.BlockOf(block.Subject)
	}
	kind := fields.Kind(block.Subject)
	// Another provider's structs have no marker of ours.
	_, isMarked := block.Marker.(check.Advisor)
	for _, s := range sections {
		for _, rule := range s.rules {
			for _, c := range rule.clauses {
				if block.Go != nil && !isMarked || isBody != (c.judge == apiServer) || !slices.Contains(c.kinds, kind) && c.kinds[0] != everyKind {
					continue
				}
				if c.derive != nil {
					c.requirements = c.derive(cmp.Or(inTable, &fields.Block{}))
				}
				if len(c.requirements) > 0 {
					found = append(found, &ruleClause{c, rule})
				}
			}
		}
	}
	clausesByStruct.Store(block, found)
	return found
}

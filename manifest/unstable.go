package manifest

import (
	"reflect"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/check"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/load/document"
)

var unstableRule = &check.Rule{Name: "unstable-chart", Severity: diag.Warning, Summary: "A chart renders the same each time, with no random password or date."}

func init() { check.Register("Charts", unstableRule) }

// unstable holds the fields of an object that differed between two renders, and its config as it was loaded.
type unstable struct {
	fields []document.Path
	loaded map[string]any
}

// ownRule returns the rule that the object's resource has beside those of its type, or nil.
func (o *Object) ownRule() *check.Rule {
	rule := check.OwnRuleOf(o.Config)
	// A program that has edited the config may have fixed the fields.
	if o.unstable.fields == nil || !reflect.DeepEqual(o.unstable.loaded, o.Config.ToTerraform()) {
		return rule
	}
	return &check.Rule{Mandatory: true, Check: func(config *tree.Node, to *check.Reporter) {
		if rule != nil {
			rule.Check(config, to)
		}
		for _, field := range o.unstable.fields {
			to.AddFor(unstableRule, config, unstableRule.Finding("", "gets another "+field.String()+" each time that the chart is rendered, so each apply would change it",
				"Give the chart a fixed value or a reference for it."))
		}
	}}
}

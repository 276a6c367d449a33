package manifest

import (
	"reflect"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/check"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/load/document"
)

var unstableRule = &check.Rule{
	Name:    "unstable-chart",
	Summary: "A chart renders a Secret the same each time, so that no apply overwrites a password. Of any other object it only warns.",
}

func init() { check.Register("Charts", unstableRule) }

// unstableField is a field of an object that differed between two renders.
type unstableField struct {
	name string
	// loaded has what the config held for it, by Go path.
	loaded map[string]any
}

// noteUnstable must precede the program's edits.
func (o *Object) noteUnstable(fields []document.Path) {
	if len(fields) == 0 || ignoredChanges(o.Config) == "all" {
		return
	}
	root := tree.Build(o.Config)
	defer root.Release()
	all := leavesOf(root)
	for _, path := range fields {
		field := unstableField{path.String(), map[string]any{}}
		for goPath, value := range all {
			below, isPrefix := strings.CutPrefix(o.origin.Restate(diag.Finding{Path: goPath}).Path, field.name)
			if isPrefix && (below == "" || below[0] == '.' || below[0] == '[') {
				field.loaded[goPath] = value
			}
		}
		if len(field.loaded) == 0 {
			field.loaded = all
		}
		o.unstable = append(o.unstable, field)
	}
	o.loadedIgnores = ignoredChanges(o.Config)
}

func leavesOf(config *tree.Node) map[string]any {
	leaves := map[string]any{}
	config.Walk(func(n *tree.Node) {
		if len(n.Items()) == 0 {
			leaves[n.Path()] = n.JSON(tree.Encoding{Templates: true})
		}
	})
	return leaves
}

func (f unstableField) isEdited(leaves map[string]any) bool {
	for goPath, loaded := range f.loaded {
		if !reflect.DeepEqual(loaded, leaves[goPath]) {
			return true
		}
	}
	return false
}

// ownRule returns the rule that the object's resource has beside those of its type, or nil.
func (o *Object) ownRule() *check.Rule {
	rule := check.OwnRuleOf(o.Config)
	// With ignore_changes, a program keeps the values of the first apply.
	if o.unstable == nil || !reflect.DeepEqual(o.loadedIgnores, ignoredChanges(o.Config)) {
		return rule
	}
	return &check.Rule{Mandatory: true, Check: func(config *tree.Node, to *check.Reporter) {
		if rule != nil {
			rule.Check(config, to)
		}
		leaves := leavesOf(config)
		for _, field := range o.unstable {
			if field.isEdited(leaves) {
				continue
			}
			finding := unstableRule.Finding("", "gets another "+field.name+" each time that the chart is rendered, so each apply would change it",
				"Give the chart a fixed value or a reference for it, or set it on the loaded config.")
			if o.APIVersion != "v1" || o.Kind != "Secret" {
				finding.Severity = diag.Warning
			}
			to.AddFor(unstableRule, config, finding)
		}
	}}
}

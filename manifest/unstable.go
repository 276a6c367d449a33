package manifest

import (
	"reflect"
	"slices"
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
	loaded map[string]leaf
}

// A leaf is a value of a config that holds no other.
type leaf struct {
	value any
	// steps are Terraform's names and the keys that lead to it.
	steps []string
}

// noteUnstable must precede the program's edits.
func (o *Object) noteUnstable(fields []document.Path) {
	if len(fields) == 0 {
		return
	}
	root := tree.Build(o.Config)
	defer root.Release()
	all := leavesOf(root)
	for _, path := range fields {
		field := unstableField{path.String(), map[string]leaf{}}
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
}

func leavesOf(config *tree.Node) map[string]leaf {
	leaves := map[string]leaf{}
	config.Walk(func(n *tree.Node) {
		if len(n.Items()) == 0 {
			leaves[n.Path()] = leaf{n.JSON(tree.Encoding{Templates: true}), stepsTo(n)}
		}
	})
	return leaves
}

func stepsTo(n *tree.Node) []string {
	switch parent := n.Parent(); {
	case parent == nil:
		return nil
	case parent.IsMap():
		key, _ := n.Key()
		return append(stepsTo(parent), key)
	case n.Field() != nil:
		return append(stepsTo(parent), n.Field().Name)
	default:
		return stepsTo(parent)
	}
}

// isIgnored reports whether ignore_changes keeps the value of the first apply.
func (f unstableField) isIgnored(ignored [][]string) bool {
	for _, loaded := range f.loaded {
		covers := func(path []string) bool {
			return len(path) <= len(loaded.steps) && slices.Equal(path, loaded.steps[:len(path)])
		}
		if !slices.ContainsFunc(ignored, covers) {
			return false
		}
	}
	return true
}

func (f unstableField) isEdited(leaves map[string]leaf) bool {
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
	if o.unstable == nil {
		return rule
	}
	ignored := ignoredChanges(o.Config)
	return &check.Rule{Mandatory: true, Check: func(config *tree.Node, to *check.Reporter) {
		if rule != nil {
			rule.Check(config, to)
		}
		leaves := leavesOf(config)
		for _, field := range o.unstable {
			if field.isEdited(leaves) || field.isIgnored(ignored) {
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

package manifest

import (
	"reflect"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/check"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/plugin"
)

// unstableField is a field of an object that differed between two renders.
type unstableField struct {
	path tree.Path
	// loaded has the values that the config held for it, each of which holds no other.
	loaded []*tree.Node
}

// noteUnstable must precede the program's edits.
func (o *Object) noteUnstable(fields []tree.Path) {
	if len(fields) == 0 {
		return
	}
	var leaves []*tree.Node
	tree.Build(o.Config).Walk(func(n *tree.Node) {
		if len(n.Items()) == 0 {
			leaves = append(leaves, n)
		}
	})
	for _, path := range fields {
		loaded := slices.DeleteFunc(slices.Clone(leaves), func(leaf *tree.Node) bool {
			written, _ := o.origin.Written(leaf.Path())
			return !written.HasPrefix(path)
		})
		if len(loaded) == 0 {
			loaded = leaves
		}
		o.unstable = append(o.unstable, unstableField{path, loaded})
	}
}

// isIgnored reports whether ignore_changes keeps the value of the first apply. It does not compare indexes.
func (f unstableField) isIgnored(ignoreChanges []string) bool {
	return slices.Contains(ignoreChanges, "all") || !slices.ContainsFunc(f.loaded, func(leaf *tree.Node) bool {
		return !slices.ContainsFunc(ignoreChanges, func(text string) bool {
			path, _ := tree.ParsePath(strings.Trim(text, "${}"))
			ignored, names := path.Names(), leaf.Path().Names()
			return ignored != nil && len(ignored) <= len(names) && slices.Equal(ignored, names[:len(ignored)])
		})
	})
}

func (f unstableField) isEdited(config *tree.Node) bool {
	asWritten := tree.Encoding{Templates: true}
	return slices.ContainsFunc(f.loaded, func(leaf *tree.Node) bool {
		return !reflect.DeepEqual(leaf.JSON(asWritten), config.Descend(leaf.Path()...).JSON(asWritten))
	})
}

// rules returns those that the object's resource has beside those of its type.
func (o *Object) rules() []*check.Rule {
	if o.unstable == nil {
		return check.OwnRulesOf(o.Config)
	}
	ignored := ignoredChanges(o.Config)
	return append(slices.Clip(check.OwnRulesOf(o.Config)), &check.Rule{Check: func(config *tree.Node, to *check.Reporter) {
		for _, field := range o.unstable {
			if field.isEdited(config) || field.isIgnored(ignored) {
				continue
			}
			finding := plugin.UnstableChart.Finding("gets another "+field.path.String()+" each time that the chart is rendered, so each apply would change it",
				"Let Helm install the chart, with manifest.NewRelease. Or give it a fixed value or a reference, or set the field on the loaded config.")
			if o.APIVersion != "v1" || o.Kind != "Secret" {
				finding.Severity = diag.Warning
			}
			to.Add(config, finding)
		}
	}})
}

package kube

import (
	"reflect"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/check"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/tokens"
)

// restate makes a finding about the generated config one about the call that gave the value.
func (o *object) restate(finding diag.Finding) diag.Finding {
	if finding.Position.File != "" {
		return finding
	}
	// What an edit wrote has the generated field names.
	later := o.construct.Root().Input()
	for i := len(o.stages) - 1; i >= 0 && finding.Path != ""; i-- {
		if !reflect.DeepEqual(valueAt(o.stages[i], finding.Path), valueAt(later, finding.Path)) {
			finding.Position = o.at
			if i < len(o.edits) {
				finding.Position = o.edits[i].at
			}
			return finding
		}
		later = o.stages[i]
	}
	longest, from := "", origin{o.at, finding.Path}
	for path, candidate := range o.origins {
		if rest, ok := strings.CutPrefix(finding.Path, path); ok && len(path) > len(longest) && (rest == "" || rest[0] == '.' || rest[0] == '[') {
			longest, from = path, candidate
			if strings.HasSuffix(rest, "]") && strings.LastIndex(rest, "[") == 0 {
				from.field += rest
			}
		}
	}
	finding.Position, finding.Path = from.at, from.field
	return reword(finding)
}

// reword mends what the rules say about generated fields that have another name here, or none.
func reword(finding diag.Finding) diag.Finding {
	if tokens.MayHoldNumberAsInteger(finding.Value) {
		finding.Value, finding.Message = "", check.IntOfReference
		finding.Remedy = "Set the generated field to the reference itself, in an Edit."
	}
	if strings.HasPrefix(finding.Path, "Spec.") { // An edit wrote it.
		return finding
	}
	switch {
	case finding.Rule == "autoscaler-replicas":
		finding.Message = strings.ReplaceAll(finding.Message, "MinReplicas", "Min")
	case finding.Rule == check.ComposedText.Name:
		finding.Remedy = "Write it in that form. To keep its bytes, put it in a Secret, with no reference in the same value, or in a file of a ConfigMap."
	case finding.Rule == "ingress-rules":
		finding.Message, finding.Remedy = "is empty", "Add a route."
	case finding.Rule == "pod-security" && strings.Contains(finding.Path, ".Allow."): // Some of these are the reverse of their fields.
		finding.Value, finding.Remedy = "", "Remove it, or give the namespace a lower level."
	case finding.Rule == "missing-key": // The rule lets an empty object pass, since something may fill it.
		finding.Severity, finding.Remedy = diag.Error, "Add the key there. If something else adds it, name the object in policy.External."
	}
	return finding
}

func valueAt(config any, path string) any {
	value, err := tree.Build(config).Follow(path)
	if err != nil || value.IsAbsent() {
		return nil
	}
	return value.JSON(tree.Encoding{Templates: true})
}

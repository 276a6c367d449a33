package custom

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/kubesynth/kubesynth/internal/core/check"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/k8s/rules"
)

// Report is [Version.Check] from within a rule, for the Manifest of a kubernetes_manifest. Each
// finding has its own rule's name, so that users can turn it off.
func (v *Version) Report(manifest *tree.Node, to *check.Reporter) {
	if object, known := Plain(manifest).(map[string]any); known {
		report(v.Check(object), manifest, to)
	}
}

func report(found []Finding, manifest *tree.Node, to *check.Reporter) {
	for _, finding := range found {
		at := manifest.Descend(finding.At...)
		if at.IsAbsent() && at.Field() != nil && at.Field().Required {
			continue // The rule "required" reports a generated field.
		}
		if strings.HasPrefix(finding.Message, failsApply) && rules.MayBeComputed(manifest.Parent(), stepsOf(finding.At)...) {
			continue
		}
		if to.HasRefused(at) && finding.Rule != celRule.Name { // One mistake is one error.
			continue
		}
		if _, isText := at.Text(); isText && finding.Suggestion == "" || finding.Rule == fieldRule.Name {
			at.Conceal()
		}
		to.AddFor(check.Lookup(finding.Rule), at, finding.Finding)
	}
}

func stepsOf(path []any) (steps []string) {
	for _, step := range path {
		steps = append(steps, fmt.Sprint(step))
	}
	return steps
}

// longInteger is how loading writes a number that a float64 would round.
var longInteger = regexp.MustCompile(`^\$\{(-?\d+)\}$`)

// Plain returns a value of dynamic type in the form that [Version.Check] takes.
func Plain(n *tree.Node) any {
	switch {
	case n.IsAbsent():
		return nil
	case n.IsUnknown():
		template, spread := n.Expression()
		if digits := longInteger.FindStringSubmatch(template); digits != nil {
			if number, err := strconv.ParseInt(digits[1], 10, 64); err == nil {
				return number
			}
		}
		return model.Unknown{Spread: spread}
	case n.IsList():
		items := make([]any, len(n.Items()))
		for i, item := range n.Items() {
			items[i] = Plain(item)
		}
		return items
	case n.IsMap():
		entries := make(map[string]any, len(n.Items()))
		for _, entry := range n.Items() {
			if key, known := entry.Key(); known {
				entries[key] = Plain(entry)
			} else {
				entries[model.UnknownKey] = model.Unknown{}
			}
		}
		return entries
	}
	if text, isText := n.Text(); isText {
		return text
	}
	if number, isNumber := n.Number(); isNumber {
		return number
	}
	truth, _ := n.Bool()
	return truth
}

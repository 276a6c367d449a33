package custom

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"

	celconfig "k8s.io/apiserver/pkg/apis/cel"

	"github.com/kubesynth/kubesynth/internal/core/check"
	"github.com/kubesynth/kubesynth/internal/core/tree"
)

// unevaluated matches the library's messages about a rule that gave an error, not false.
var unevaluated = regexp.MustCompile(`evaluating rule: |call arguments did not match`)

// evaluate runs the CEL rules, and with an old object those on oldSelf too.
//
// To CEL an unknown value is one of the wrong type, so reading it is an error. CEL's logic treats
// an error as "either": a rule that is false whatever the value is still gives false.
func (c *compiled) evaluate(rule *check.Rule, object, old map[string]any) (found findings) {
	if c.cel == nil {
		return nil
	}
	errs, _ := c.cel.Validate(context.Background(), nil, nil, rebuilt(object, closed), rebuilt(old, closed), celconfig.RuntimeCELCostBudget)
	for _, err := range errs {
		at := resolve(object, err.Field)
		if unevaluated.MatchString(err.Detail) && (holds(valueAt(object, at...), isUnknown) || holds(old, isUnknown)) {
			continue
		}
		message := strings.TrimPrefix(err.Detail, "failed rule: ")
		if !c.isWrittenOut(message, at) {
			message = withoutText(withoutText(message, object), old)
		}
		found.add(rule, at, strings.TrimSuffix("breaks a rule of its definition: "+oneLine(message), ": "), "")
	}
	return found
}

// closed makes a list or a map unknown if its size is.
func closed(value any) any {
	if entries, isMap := value.(map[string]any); isMap && entries == nil {
		return nil
	}
	if isOpen(value) {
		return tree.Unknown{}
	}
	return value
}

// isWrittenOut reports whether a message is the schema's own text, and so holds nothing of an object.
// A rule may report on a field below its own.
func (c *compiled) isWrittenOut(message string, at []any) bool {
	for depth := range len(at) + 1 {
		if n := c.root.at(at[:depth]...); n != nil {
			for _, rule := range n.XValidations {
				if message == strings.TrimSpace(rule.Message) || message == strings.TrimSpace(rule.Rule) {
					return true
				}
			}
		}
	}
	return false
}

// withoutText hides each of an object's strings in a message that a rule computed. Those shorter
// than four bytes stay, since they would match inside ordinary words.
func withoutText(message string, object map[string]any) string {
	var texts []string
	for key, section := range object {
		if key != "apiVersion" && key != "kind" && key != "metadata" {
			holds(section, func(value any) bool {
				if text, _ := value.(string); len(text) >= 4 {
					texts = append(texts, text)
				}
				return false
			})
		}
	}
	slices.SortFunc(texts, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	for _, text := range texts {
		quoted := strconv.Quote(text)
		message = strings.NewReplacer(text, "(hidden)", quoted[1:len(quoted)-1], "(hidden)").Replace(message)
	}
	return message
}

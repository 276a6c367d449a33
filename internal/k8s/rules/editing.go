package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/k8s/fields"
)

var editCosts = map[fields.Outcome]string{
	fields.Replaces: " On a deployed %s, %s this field replaces the object.",
	fields.Refused:  " On a deployed %s, %s this field fails unless you plan with -replace.",
	fields.Ignored:  " On a deployed %s, %s this field has no effect unless you plan with -replace.",
}

// costOfEditing returns the sentence that a remedy needs if a deployed object cannot simply take an edit of a field, or "".
func costOfEditing(at *node) string {
	root := at.Root().Schema()
	if root == nil {
		return ""
	}
	resource := fields.ResourceOf(root.Subject)
	var names []string
	for step := at; step != nil; step = step.Parent() {
		if step.IsAbsent() {
			names = nil // The edit adds the outermost block that is missing.
		}
		if field := step.Field(); field != nil {
			names = slices.Insert(names, 0, field.Name)
		}
	}
	update := fields.UpdateOf(root.Subject, strings.Join(names, "."))
	outcome, edit := update.Change, "changing"
	if at.IsAbsent() {
		outcome, edit = update.Set, "setting"
	}
	// A block may be mended by any of its fields.
	if resource == nil || resource.Kind == "" || at.Schema() != nil || editCosts[outcome] == "" {
		return ""
	}
	return fmt.Sprintf(editCosts[outcome], resource.Kind, edit)
}

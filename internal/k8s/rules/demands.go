package rules

// The methods here are the requirements of the same names, for one value. They say nothing of a value
// that is unknown, or of a field that this version lacks.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/k8s/fields"
)

func useOneOf(allowed []string) string {
	if len(allowed) == 1 {
		return `Set it to "` + allowed[0] + `".`
	}
	return `Use one of "` + strings.Join(allowed, `", "`) + `".`
}

const isRequired, isIncomplete, setIt = "is required", "is incomplete", "Set it."

// required takes its value from At, which gives an unset field a path.
func (r reporter) required(value *node, formats ...format) {
	r.demand(value, isRequired, setIt)
	if has(value) {
		r.optional(value, formats...)
	}
}

func (r reporter) forbid(value *node, problem, remedy string) {
	if has(value) {
		r.report(value, problem, remedy)
	}
}

func (r reporter) validKeys(entries *node, f format) {
	for _, entry := range entries.Items() {
		if key, known := entry.Key(); known && !f.accepts(key) {
			r.report(entry, "has a key that "+f.problem, f.remedy)
		}
	}
}

func (r reporter) atMostOne(block *node, names ...string) {
	var chosen *node
	for _, value := range block.Items() {
		switch {
		case !has(value) || value.Field() == nil || !slices.Contains(names, value.Field().Name):
		case chosen == nil:
			chosen = value
		default:
			r.conflict(value, chosen)
		}
	}
}

func (r reporter) unique(list *node, field string, more ...string) {
	for i, block := range list.Items() {
		r.differs(block, list.Items()[:i], field, more...)
	}
}

// differs is unique for one block, against blocks from anywhere.
func (r reporter) differs(block *node, others []*node, field string, more ...string) {
	value := block.Get(field)
	if !has(value) {
		return
	}
	for _, other := range others {
		if same(value, other.Get(field), "") &&
			!slices.ContainsFunc(more, func(name string) bool { return !same(block.Get(name), other.Get(name), keyDefaults[name]) }) {
			r.report(value, "is already used by "+other.Where(), "Give each its own, or remove one.")
			return
		}
	}
}

// keyDefaults holds what the further fields of unique mean when they are unset.
var keyDefaults = map[string]string{"protocol": "TCP", "whenUnsatisfiable": "DoNotSchedule"}

// demand takes its value from At. What a config's schema requires is left to package check.
func (r reporter) demand(value *node, problem, remedy string) {
	if value.Field() == nil || !lacks(value) {
		return
	}
	switch written := value.Written(); {
	case written.Field() != nil && (written.IsAbsent() && written.Field().Required || written.IsList() && written.Field().MinItems > 0):
	case written.IsAbsent():
		r.report(value, problem, remedy)
	default:
		r.report(value, problem+", and an empty value counts as none", remedy)
	}
}

// valid checks a scalar's text, or that of each item in a list or a map.
func (r reporter) valid(value *node, f format) {
	if text, known := value.AsText(); known && !f.accepts(text) {
		r.report(value, f.problem, f.remedy)
	}
	for _, item := range value.Items() {
		r.valid(item, f)
	}
}

func (r reporter) optional(value *node, formats ...format) {
	if text, known := value.AsText(); text != "" || known && isEmptyJudged(value) {
		for _, f := range formats {
			r.valid(value, f)
		}
	}
}

// takesEmpty has the optional strings in which the API server takes "".
var takesEmpty = []string{
	"core.PersistentVolumeClaimSpec.storageClassName", "core.PersistentVolumeClaimSpec.volumeAttributesClassName",
	"discovery.EndpointPort.name", "core.SeccompProfile.localhostProfile", "core.TypedObjectReference.apiGroup",
	"core.TypedObjectReference.namespace", "batch.SuccessPolicyRule.succeededIndexes",
}

// isEmptyJudged reports whether the API server tells "" in a body's field from no value, and holds it to the field's format.
func isEmptyJudged(value *node) bool {
	name, _ := value.Key()
	field, _ := fields.BlockIn(value.Parent().Schema()).APIField(name)
	return field != nil && field.API.Pointer && !slices.Contains(takesEmpty, kindOf(value.Parent())+"."+name)
}

func (r reporter) oneOf(value *node, allowed ...string) {
	if text, known := value.AsText(); known && !slices.Contains(allowed, text) {
		r.reportNotAmong(value, allowed)
	}
}

func (r reporter) inRange(value *node, b bounds) {
	if number, known := value.Number(); known && (number < b.least || number > b.most) {
		r.report(value, "is out of range", fmt.Sprintf("Use a number from %.0f to %.0f.", b.least, b.most))
	}
}

func (r reporter) atLeastOne(block *node, names ...string) {
	if slices.ContainsFunc(names, func(name string) bool { return !lacks(block.Get(name)) }) {
		return
	}
	var choices []string
	for _, name := range names {
		// The form that the user writes may lack a field.
		if value := block.At(name); value != block && value.Written().Path().Compare(block.Written().Path()) != 0 {
			choices = append(choices, value.Name())
		}
	}
	r.report(block, isIncomplete, "Set one of "+strings.Join(choices, ", ")+".")
}

// conflict reports a field that is set beside another, even if one of them is empty.
func (r reporter) conflict(value, other *node) {
	if value.IsKnown() && other.IsKnown() {
		r.report(value, "cannot be set together with "+other.Name(), "Keep one of them.")
	}
}

package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/core/check"
	"github.com/kubesynth/kubesynth/internal/k8s/rules/lowered"
)

// reporter takes a clause's findings. Most of its methods are the requirement of the same name for
// one value, and say nothing of a value that is unknown, or of a field that this version lacks.
type reporter struct {
	to       *check.Reporter
	origin   origin
	manifest bool
	// applies is set where the config may have been deployed as it is.
	applies bool
}

// report records a finding. The problem continues a sentence that starts with the field and its value.
func (r reporter) report(at *node, problem, remedy string) {
	r.suggest(at, problem, remedy, nil)
}

// suggest is report for a string that may be a misspelling of one of some candidates.
func (r reporter) suggest(at *node, problem, remedy string, candidates []string) {
	if !r.judges(at) {
		return
	}
	if r.manifest {
		if at.IsImplied() && at.Plan() == nil {
			problem = isRequired
		}
		problem, remedy = lowered.Respell("it "+problem, at)[len("it "):], lowered.Respell(remedy, at)
	} else if r.applies {
		remedy += costOfEditing(at)
	}
	r.to.Suggest(at, problem, remedy, candidates)
}

func (r reporter) reportNotAmong(at *node, allowed []string) {
	if at.IsImplied() {
		r.report(at, isRequired, useOneOf(allowed))
	} else if r.judges(at) {
		r.to.ReportChoice(at, allowed)
	}
}

func useOneOf(allowed []string) string {
	if len(allowed) == 1 {
		return `Set it to "` + allowed[0] + `".`
	}
	return `Use one of "` + strings.Join(allowed, `", "`) + `".`
}

const isRequired, setIt = "is required", "Set it."

// required takes its value from At, which gives an unset field a path.
func (r reporter) required(value *node, formats ...format) {
	r.demand(value, isRequired, setIt)
	if has(value) {
		r.optional(value, formats...)
	}
}

// demand takes its value from At. What the schema itself requires is left to package check.
func (r reporter) demand(value *node, problem, remedy string) {
	switch field := value.Field(); {
	case field == nil || !lacks(value):
	case value.IsAbsent() && field.Required || value.IsList() && field.MinItems > 0:
	case value.IsAbsent():
		r.report(value, problem, remedy)
	default:
		r.report(value, problem+", and an empty value counts as none", remedy)
	}
}

func (r reporter) forbid(value *node, problem, remedy string) {
	if has(value) {
		r.report(value, problem, remedy)
	}
}

// valid checks a string, or the strings in a list or a map.
func (r reporter) valid(value *node, f format) {
	if text, known := value.Text(); known && !f.accepts(text) {
		r.report(value, f.problem, f.remedy)
	}
	for _, item := range value.Items() {
		r.valid(item, f)
	}
}

func (r reporter) optional(value *node, formats ...format) {
	for _, f := range formats {
		if text, _ := value.Text(); text != "" || r.manifest && value.Field() != nil && value.Field().Nullable {
			r.valid(value, f)
		}
	}
}

func (r reporter) validKeys(entries *node, f format) {
	for _, entry := range entries.Items() {
		if key, known := entry.Key(); known && !f.accepts(key) {
			r.report(entry, "has a key that "+f.problem, f.remedy)
		}
	}
}

func (r reporter) oneOf(value *node, allowed ...string) {
	if text, known := value.Text(); known && !slices.Contains(allowed, text) {
		r.reportNotAmong(value, allowed)
	}
}

func (r reporter) inRange(value *node, b bounds) {
	if number, known := value.Number(); known && b.refuse(number) {
		r.report(value, "is out of range", fmt.Sprintf("Use a number from %.0f to %.0f.", b.least, b.most))
	}
}

func (r reporter) atLeastOne(block *node, names ...string) {
	if slices.ContainsFunc(names, func(name string) bool { return !lacks(block.Get(name)) }) {
		return
	}
	var goNames []string
	for _, name := range names {
		if field := block.Plan().Field(name); field != nil && field.GoName != "" {
			goNames = append(goNames, field.GoName)
		}
	}
	r.report(block, "is incomplete", "Set one of "+strings.Join(goNames, ", ")+".")
}

func (r reporter) atMostOne(block *node, names ...string) {
	var chosen *node
	for _, value := range block.Items() {
		switch {
		case !has(value) || !slices.Contains(names, value.Field().Name):
		case chosen == nil:
			chosen = value
		default:
			r.conflict(value, chosen)
		}
	}
}

// conflict reports a field that is set beside another, even if one of them is empty.
func (r reporter) conflict(value, other *node) {
	if value.IsKnown() && other.IsKnown() {
		r.report(value, "cannot be set together with "+other.Field().GoName, "Keep one of them.")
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
			r.report(value, "is already used by "+other.Path(), "Give each its own, or remove one.")
			return
		}
	}
}

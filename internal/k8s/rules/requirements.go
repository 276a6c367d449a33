package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/core/schema"
)

// A checkFunc looks at one known value, and allocates nothing until it has something to report.
type checkFunc func(n *node, r reporter)

// A requirement is one thing that must hold of a block, whatever else the block says. A "paths"
// argument holds names, with spaces between paths and dots between the steps of one.
type requirement struct {
	run checkFunc
	// The rest is what the test of names compares with the schemas.
	paths      []string
	calls      checkFunc     // with the value at each path or, without paths, the block
	perItem    bool          // calls gets the items of a list or a map
	takes      []schema.Kind // what calls may get; empty for anything
	itemFields []string
}

func (q requirement) taking(kinds ...schema.Kind) requirement {
	q.takes = kinds
	return q
}

func splitPaths(paths string) (split [][]string) {
	for path := range strings.FieldsSeq(paths) {
		split = append(split, strings.Split(path, "."))
	}
	return split
}

// checkBlock calls a function with the block. It is for whatever depends on a second field.
func checkBlock(check checkFunc) requirement { return requirement{run: check, calls: check} }

// checkField calls a function with the known value at each path.
func checkField(paths string, check checkFunc) requirement {
	split := splitPaths(paths)
	return requirement{paths: strings.Fields(paths), calls: check, run: func(block *node, r reporter) {
		for _, path := range split {
			if value := block.Get(path...); value.IsKnown() {
				check(value, r)
			}
		}
	}}
}

// checkEach is checkField, except that for a list or a map it passes each known item.
func checkEach(paths string, check checkFunc) requirement {
	q := checkField(paths, func(value *node, r reporter) {
		if !value.IsList() && !value.IsMap() {
			check(value, r)
			return
		}
		for _, item := range value.Items() {
			if item.IsKnown() {
				check(item, r)
			}
		}
	})
	q.calls, q.perItem = check, true
	return q
}

// required wants fields to be set and not empty and, if a format is given, to have it.
func required(paths string, formats ...format) requirement {
	set := demand(paths, isRequired, setIt)
	if len(formats) == 0 {
		return set
	}
	q := optional(paths, formats...)
	wellFormed := q.run
	q.run = func(block *node, r reporter) {
		set.run(block, r)
		wellFormed(block, r)
	}
	return q
}

// demand wants fields to be set and not empty, and says why in its own words.
func demand(paths, problem, remedy string) requirement {
	split := splitPaths(paths)
	return requirement{paths: strings.Fields(paths), run: func(block *node, r reporter) {
		for _, path := range split {
			r.demand(block.At(path...), problem, remedy)
		}
	}}
}

// present wants a field to be set. It leaves an empty value to the field's enum or format.
func present(field string) requirement {
	return requirement{paths: []string{field}, run: func(block *node, r reporter) {
		if value := block.At(field); value.IsAbsent() || value.Written().IsAbsent() {
			r.required(value)
		}
	}}
}

// forbid wants fields to be unset or empty.
func forbid(paths, problem, remedy string) requirement {
	return checkField(paths, func(value *node, r reporter) { r.forbid(value, problem, remedy) })
}

// valid wants strings to have a format, even if they are "".
func valid(paths string, f format) requirement {
	return checkEach(paths, func(value *node, r reporter) { r.valid(value, f) }).taking(schema.String, schema.Number)
}

// optional wants strings to have a format, unless they are "".
func optional(paths string, formats ...format) requirement {
	return checkEach(paths, func(value *node, r reporter) { r.optional(value, formats...) }).taking(schema.String, schema.Number)
}

// validKeys wants the keys of maps to have a format.
func validKeys(paths string, f format) requirement {
	return checkField(paths, func(entries *node, r reporter) { r.validKeys(entries, f) }).taking(schema.Map)
}

// oneOf wants strings to be among some values, where the field's own enum is wider.
func oneOf(paths string, allowed ...string) requirement {
	return checkEach(paths, func(value *node, r reporter) { r.oneOf(value, allowed...) }).taking(schema.String)
}

// inRange wants numbers to lie within bounds.
func inRange(paths string, b bounds) requirement {
	return checkEach(paths, func(value *node, r reporter) { r.inRange(value, b) }).taking(schema.Number)
}

// maxItems bounds the length of lists.
func maxItems(paths string, most int) requirement {
	return checkField(paths, func(list *node, r reporter) {
		if count, _ := list.Len(); count > most {
			r.report(list, fmt.Sprintf("has %d items", count), fmt.Sprintf("Give at most %d.", most))
		}
	}).taking(schema.List)
}

// unique wants the blocks of lists to differ in a field that is set, or else in one of more fields.
func unique(lists, field string, more ...string) requirement {
	q := checkField(lists, func(list *node, r reporter) { r.unique(list, field, more...) }).taking(schema.List)
	q.itemFields = append(slices.Clone(more), field)
	return q
}

// atLeastOne wants a block to set one or more of some fields.
func atLeastOne(among string) requirement {
	names := strings.Fields(among)
	return requirement{paths: names, run: func(block *node, r reporter) { r.atLeastOne(block, names...) }}
}

// atMostOne wants a block to set no two of some fields.
func atMostOne(among string) requirement {
	names := strings.Fields(among)
	return requirement{paths: names, run: func(block *node, r reporter) { r.atMostOne(block, names...) }}
}

// exactlyOne is atLeastOne and atMostOne.
func exactlyOne(among string) requirement {
	names := strings.Fields(among)
	return requirement{paths: names, run: func(block *node, r reporter) {
		r.atLeastOne(block, names...)
		r.atMostOne(block, names...)
	}}
}

// conditionMet is for a field that the provider sends only if another has some value.
func conditionMet(value *node, r reporter) {
	facts, block := factsOf(value), value.Owner()
	truth, isBool := value.Bool()
	if isBool && facts.Default == truth || !isBool && !has(value) {
		return
	}
	switch condition := block.Schema().Field(facts.OnlyIf); {
	case condition == nil:
	case facts.Is == "" && lacks(block.Get(condition.Name)):
		r.report(value, fmt.Sprintf("%s when it creates the object without a %s", dropped, block.At(condition.Name).Name()),
			"Declare the object as a kubernetes_manifest. An update does send it, so for a deployed object you may turn this rule off.")
	case facts.Is != "" && isNot(block.Get(condition.Name), facts.Is):
		r.report(value, fmt.Sprintf("%s unless %s is %q", dropped, block.At(condition.Name).Name(), facts.Is), "Set that, or remove this field.")
	}
}

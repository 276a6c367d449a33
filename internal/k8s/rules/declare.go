package rules

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// This file is the vocabulary of the declarations. Each function does its parsing once, and
// returns a check that allocates nothing until it has something to report. A "paths" argument
// holds Terraform names, with spaces between paths and dots between the steps of one.

func splitPaths(paths string) [][]string {
	var split [][]string
	for path := range strings.FieldsSeq(paths) {
		split = append(split, strings.Split(path, "."))
	}
	return split
}

func all(checks []checker) checker {
	if len(checks) == 1 {
		return checks[0]
	}
	return func(n *node, r reporter) {
		for _, run := range checks {
			run(n, r)
		}
	}
}

func when(holds condition, checks ...checker) checker {
	run := all(checks)
	return func(n *node, r reporter) {
		if holds(n) {
			run(n, r)
		}
	}
}

// whole checks the known value at each path.
func whole(paths string, checks ...checker) checker {
	split, run := splitPaths(paths), all(checks)
	return func(n *node, r reporter) {
		for _, path := range split {
			if value := n.Get(path...); value.IsKnown() {
				run(value, r)
			}
		}
	}
}

// each checks the known value at each path or, for a list or a map, its known items.
func each(paths string, checks ...checker) checker {
	run := all(checks)
	return whole(paths, func(value *node, r reporter) {
		if !value.IsList() && !value.IsMap() {
			run(value, r)
			return
		}
		for _, item := range value.Items() {
			if item.IsKnown() {
				run(item, r)
			}
		}
	})
}

// reject reports whatever it is given.
func reject(problem, remedy string) checker {
	return func(n *node, r reporter) { r.report(n, problem, remedy) }
}

// rejectAt reports a field, whether it is set or not.
func rejectAt(path, problem, remedy string) checker {
	steps := strings.Split(path, ".")
	return func(n *node, r reporter) { r.report(n.At(steps...), problem, remedy) }
}

// valid requires a format of strings that are set, even to "".
func valid(paths string, f format) checker { return each(paths, f.check) }

// optional requires a format of strings that are not "".
func optional(paths string, f format) checker { return each(paths, when(has, f.check)) }

// needed requires strings to be set, and to have a format.
func needed(paths string, f format) checker { return all([]checker{needs(paths), optional(paths, f)}) }

// keys requires a format of the keys of maps.
func keys(paths string, f format) checker {
	return whole(paths, func(entries *node, r reporter) {
		for _, entry := range entries.Items() {
			if key, known := entry.Key(); known && !f.accepts(key) {
				r.report(entry, "has a key that "+f.problem, f.remedy)
			}
		}
	})
}

func needs(paths string) checker { return demands(paths, "is required", "Set it.") }

// demands reports fields that are unset or empty, but for those that the engine reports as required.
func demands(paths, problem, remedy string) checker {
	split := splitPaths(paths)
	return func(n *node, r reporter) {
		for _, path := range split {
			if !lacks(n.Get(path...)) {
				continue
			}
			at := n.At(path...)
			switch field := at.Field(); {
			case field == nil || at.IsAbsent() && field.Required || at.IsList() && field.MinItems > 0:
			case at.IsAbsent():
				r.report(at, problem, remedy)
			default:
				r.report(at, problem+", and an empty value counts as none", remedy)
			}
		}
	}
}

// forbids reports fields that are set to other than a zero value.
func forbids(paths, problem, remedy string) checker {
	return whole(paths, when(has, reject(problem, remedy)))
}

// inRange bounds numbers as they are written.
func inRange(paths string, least, most float64) checker {
	return each(paths, bounds(least, most))
}

// between bounds numbers that the provider cuts to 32 bits before anything judges them. One that
// is cut to zero or to a number in range may apply, and is left to the warning about such cuts.
func between(paths string, least, most float64) checker {
	return each(paths, when(func(value *node) bool {
		number, _ := value.Number()
		cut := cutTo32Bits(number)
		return cut == number || cut != 0 && (cut < least || cut > most)
	}, bounds(least, most)))
}

func bounds(least, most float64) checker {
	return func(value *node, r reporter) {
		if number, known := value.Number(); known && (number < least || number > most) {
			r.report(value, "is out of range", fmt.Sprintf("Use a number from %.0f to %.0f.", least, most))
		}
	}
}

// atLeast bounds numbers that Kubernetes keeps in 32 bits.
func atLeast(paths string, least float64) checker { return between(paths, least, math.MaxInt32) }

// unlessZero checks a number whose 0 means that it is not set.
func unlessZero(path string, least, most float64) checker {
	return when(isSet(path), between(path, least, most))
}

// atMostItems bounds the length of lists.
func atMostItems(paths string, most int) checker {
	return whole(paths, func(list *node, r reporter) {
		if count, _ := list.Len(); count > most {
			r.report(list, fmt.Sprintf("has %d items", count), fmt.Sprintf("Give at most %d.", most))
		}
	})
}

// choice limits strings to values that suit one place, where the field's own set is wider.
func choice(paths string, allowed ...string) checker {
	return each(paths, func(value *node, r reporter) {
		if text, known := value.Text(); known && !slices.Contains(allowed, text) {
			r.reportChoice(value, allowed)
		}
	})
}

// atMostOne lets a block set only one of some fields.
func atMostOne(fields string) checker {
	names := strings.Fields(fields)
	return func(n *node, r reporter) {
		var chosen *node
		for _, value := range n.Items() {
			switch {
			case !has(value) || !slices.Contains(names, value.Field().Name):
			case chosen == nil:
				chosen = value
			default:
				r.report(value, "cannot be set together with "+chosen.Field().GoName, "Keep one of them.")
			}
		}
	}
}

// atLeastOne makes a block set one of some fields.
func atLeastOne(fields string) checker {
	names := strings.Fields(fields)
	return func(n *node, r reporter) {
		if slices.ContainsFunc(names, func(name string) bool { return !lacks(n.Get(name)) }) {
			return
		}
		var goNames []string
		for _, name := range names {
			if field := n.Plan().Field(name); field != nil {
				goNames = append(goNames, field.GoName)
			}
		}
		r.report(n, "is incomplete", "Set one of "+strings.Join(goNames, ", ")+".")
	}
}

func exactlyOne(fields string) checker { return all([]checker{atLeastOne(fields), atMostOne(fields)}) }

// conflicts is the provider's own exclusion, under which even an empty value counts as set.
func conflicts(field, other string) checker {
	return byProvider(func(n *node, r reporter) {
		if a, b := n.Get(field), n.Get(other); a.IsKnown() && b.IsKnown() {
			r.report(a, "cannot be set together with "+b.Field().GoName, "Keep one of them.")
		}
	})
}

// key is a field that tells blocks apart, with the value that it has when unset.
type key struct{ field, fallback string }

// unique requires the blocks of a list to differ in a field that is set, or else in one of more keys.
func unique(list, field string, more ...key) checker {
	return whole(list, func(blocks *node, r reporter) {
		items := blocks.Items()
		for i, block := range items {
			reportTwin(block, items[:i], field, more, r)
		}
	})
}

func reportTwin(block *node, others []*node, field string, more []key, r reporter) {
	value := block.Get(field)
	if !has(value) {
		return
	}
	for _, other := range others {
		differs := func(k key) bool { return !same(block.Get(k.field), other.Get(k.field), k.fallback) }
		if same(value, other.Get(field), "") && !slices.ContainsFunc(more, differs) {
			r.report(value, "is already used by "+other.Path(), "Give each its own, or remove one.")
			return
		}
	}
}

// noRepeats requires the items of a list to differ.
func noRepeats(paths string) checker {
	return whole(paths, func(list *node, r reporter) {
		items := list.Items()
		for i, item := range items {
			if slices.ContainsFunc(items[:i], func(earlier *node) bool { return same(earlier, item, "") }) {
				r.report(item, "is in the list twice", "Remove one.")
			}
		}
	})
}

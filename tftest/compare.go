package tftest

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
)

// absent stands for a member or an element that is not there.
type absent struct{}

// compare returns where a value departs from a pattern.
func compare(path string, pattern, got any) differences {
	wanted, wantsSecret := pattern.(sensitive)
	held, holdsSecret := got.(sensitive)
	if wantsSecret || holdsSecret {
		if !wantsSecret {
			wanted.value = pattern
		}
		if !holdsSecret {
			held.value = got
		}
		switch {
		case compare(path, wanted.value, held.value) == nil:
			return nil
		case got == absent{}:
			return differences{{path, wanted, got}}
		default:
			return differences{{path, wanted, held}}
		}
	}
	if known, ok := got.(reference); ok {
		if compare(path, pattern, known.template) == nil {
			return nil
		}
		got = known.literal
	}
	switch want := pattern.(type) {
	case map[string]any:
		if members := object(single(got)); members != nil {
			return compareMembers(path, want, members)
		}
	case set:
		if elements, ok := asList(got); ok && (isObjects(want) || len(elements) == len(want)) {
			return compareUnordered(path, want, elements)
		}
	case []any:
		elements, ok := asList(got)
		if ok && isObjects(want) {
			return compareUnordered(path, want, elements)
		}
		if ok && len(elements) == len(want) {
			return compareOrdered(path, want, elements)
		}
	default:
		if want == got {
			return nil
		}
	}
	return differences{{path, pattern, got}}
}

func compareMembers(path string, want, got map[string]any) (found differences) {
	for _, name := range slices.Sorted(maps.Keys(want)) {
		value, ok := got[name]
		if !ok {
			value = absent{}
		}
		found = append(found, compare(memberPath(path, name), want[name], value)...)
	}
	return found
}

func compareOrdered(path string, want, got []any) (found differences) {
	for i := range want {
		found = append(found, compare(fmt.Sprintf("%s[%d]", path, i), want[i], got[i])...)
	}
	return found
}

func isObjects(list []any) bool {
	return len(list) > 0 && !slices.ContainsFunc(list, func(element any) bool { return object(element) == nil })
}

// compareUnordered gives each wanted element one of its own. Those left without a match are
// compared with the closest of the spare elements.
func compareUnordered(path string, want, got []any) (found differences) {
	table := make([][]differences, len(want))
	for w := range want {
		for g := range got {
			table[w] = append(table[w], compare(fmt.Sprintf("%s[%d]", path, g), want[w], got[g]))
		}
	}
	unmatched, spare := pairUp(len(want), len(got), func(w, g int) bool { return table[w][g] == nil })
	for _, w := range unmatched {
		if len(spare) == 0 {
			found = append(found, difference{path + "[...]", want[w], absent{}})
			continue
		}
		closest := slices.MinFunc(spare, func(a, b int) int { return cmp.Compare(table[w][a].weight(), table[w][b].weight()) })
		spare = slices.DeleteFunc(spare, func(g int) bool { return g == closest })
		found = append(found, table[w][closest]...)
	}
	return found
}

// pairUp finds a maximum matching by augmenting paths, and returns what is left on each side.
// A greedy choice would let a loose pattern take the only element that a strict one fits.
func pairUp(wanted, available int, fits func(w, g int) bool) (unmatched, spare []int) {
	owner := map[int]int{}
	var place func(w int, tried []bool) bool
	place = func(w int, tried []bool) bool {
		for g := range available {
			if tried[g] || !fits(w, g) {
				continue
			}
			tried[g] = true
			if previous, taken := owner[g]; !taken || place(previous, tried) {
				owner[g] = w
				return true
			}
		}
		return false
	}
	for w := range wanted {
		if !place(w, make([]bool, available)) {
			unmatched = append(unmatched, w)
		}
	}
	for g := range available {
		if _, taken := owner[g]; !taken {
			spare = append(spare, g)
		}
	}
	return unmatched, spare
}

package apprules

import (
	"slices"
	"strings"
	"unicode"

	"github.com/agext/levenshtein"

	"github.com/kubesynth/kubesynth/internal/k8s/model"
)

// spellings finds the names that another may be a slip for, without comparing it to them all.
// Each name is filed under its skeleton, and under that with any one letter left out.
type spellings map[string][]string

// A spellingKey picks a group's names, its label keys, or its values of one label.
type spellingKey struct {
	group     *model.Group
	of, label string
}

// maxSpelt is the length of the longest name that Kubernetes allows.
const maxSpelt = 253

func newSpellings(names []string) spellings {
	s := spellings{}
	for _, name := range names {
		for _, variant := range variants(name) {
			// A few suggestions are enough, and keep the time for a look-up constant.
			if filed := s[variant]; len(filed) < 8 && !slices.Contains(filed, name) {
				s[variant] = append(filed, name)
			}
		}
	}
	return s
}

// near returns the names that text looks like a slip for.
func (s spellings) near(text string) (names []string) {
	if len(s) == 0 {
		return nil
	}
	for _, variant := range variants(text) {
		for _, name := range s[variant] {
			if !slices.Contains(names, name) && isSlip(text, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// variants never leaves out a digit, since db-1 and db-2 are two names.
func variants(name string) []string {
	if len(name) > maxSpelt {
		return nil
	}
	skeleton := make([]byte, 0, len(name))
	for _, c := range []byte(strings.ToLower(name)) {
		doubled := len(skeleton) > 0 && skeleton[len(skeleton)-1] == c && !isDigit(rune(c))
		if !doubled && !isSeparator(rune(c)) {
			skeleton = append(skeleton, c)
		}
	}
	all := append(make([]string, 0, len(skeleton)+1), string(skeleton))
	for i, c := range skeleton {
		if isDigit(rune(c)) {
			continue
		}
		all = append(all, all[0][:i]+all[0][i+1:])
		// Without the d, "adapter" has a doubled letter, which a skeleton never has.
		if i > 0 && i+1 < len(skeleton) && skeleton[i-1] == skeleton[i+1] && !isDigit(rune(skeleton[i-1])) {
			all = append(all, all[0][:i]+all[0][i+2:])
		}
	}
	return all
}

func isSeparator(c rune) bool { return strings.ContainsRune("-._:/", c) }

// words splits "db-east1a" into db, east, 1 and a.
func words(name string) (all []string) {
	for part := range strings.FieldsFuncSeq(strings.ToLower(name), isSeparator) {
		start := 0
		for i := 1; i <= len(part); i++ {
			if i == len(part) || isDigit(rune(part[i])) != isDigit(rune(part[i-1])) {
				all, start = append(all, part[start:i]), i
			}
		}
	}
	return all
}

// isSlip tells a misspelling from a sibling, which differs by a number, a short word or a whole word.
func isSlip(a, b string) bool {
	these, those := words(a), words(b)
	if strings.Join(these, "") == strings.Join(those, "") {
		return a != b && slices.Equal(numbers(these), numbers(those))
	}
	if len(these) != len(those) {
		return false
	}
	for i, word := range these {
		if word != those[i] && !isWordSlip(word, those[i]) {
			return false
		}
	}
	return true
}

func numbers(words []string) []string {
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return !isDigit(rune(word[0])) })
}

func isWordSlip(a, b string) bool {
	if strings.ContainsFunc(a+b, unicode.IsDigit) {
		return false
	}
	longer, distance := max(len(a), len(b)), levenshtein.Distance(a, b, nil)
	reordered := distance == 2 && slices.Equal(slices.Sorted(slices.Values([]byte(a))), slices.Sorted(slices.Values([]byte(b))))
	switch {
	case longer < 3:
		return false
	case longer == 3: // api and app are two words
		return reordered || distance == 1 && len(a) != len(b)
	case longer < 9: // so are east and west, or internal and external
		return reordered || distance == 1
	}
	return distance <= 3
}

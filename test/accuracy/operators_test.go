package accuracy

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// An edit puts a value at a site, or removes the site's value if it has none.
type edit struct {
	value    any
	replaces string // a sibling to remove as well
}

func edits[V any](values ...V) []edit {
	result := make([]edit, len(values))
	for i, value := range values {
		result[i].value = value
	}
	return result
}

// An operator lists its edits for a site. No operator knows the name of any field.
type operator struct {
	name  string
	edits func(site, corpus) []edit
}

// A corpus holds the values that the seeds give to each field name.
type corpus map[string][]any

var operators = slices.Concat([]operator{
	{"drop", drop},
	{"empty", empty},
	{"add", add},
	{"exchange", exchange},
	{"borrow", borrow},
	{"swap", swap},
	{"documented word", documentedWord},
	{"flip", flip},
	{"boundary", boundary},
	{"duplicate", duplicate},
	{"near duplicate", nearDuplicate},
	{"append", appendElement},
	{"map key", mapKey},
}, textOperators())

func drop(s site, _ corpus) []edit {
	if s.value == nil {
		return nil
	}
	return []edit{{}}
}

func empty(s site, _ corpus) []edit {
	switch {
	case s.repeated:
		return edits([]any{}, []any{object{}})
	case s.block != nil || s.typ.IsMapType():
		return edits(object{})
	case s.typ == cty.String:
		return edits("")
	case s.typ.IsCollectionType():
		return edits([]any{})
	}
	return nil
}

// add fills an unset field with an arbitrary value of its type.
func add(s site, _ corpus) []edit {
	switch {
	case s.value != nil:
		return nil
	case s.block == nil:
		return edits(arbitrary(s.typ)...)
	}
	required, all := object{}, object{}
	for name, attribute := range s.block.Attributes {
		if attribute.Required {
			required[name] = arbitrary(attribute.AttributeType)[0]
		}
		if attribute.Required || attribute.Optional {
			all[name] = arbitrary(attribute.AttributeType)[0]
		}
	}
	if s.repeated {
		return edits([]any{required}, []any{all})
	}
	return edits(required, all)
}

func arbitrary(typ cty.Type) []any {
	switch typ {
	case cty.String:
		return []any{"sample", "Sample Text", "/a/path", "a_b.c", "7", "-1"}
	case cty.Number:
		return []any{1.0, 0.0, -1.0, 100000.0}
	case cty.Bool:
		return []any{true, false}
	}
	var values []any
	for _, element := range arbitrary(typ.ElementType()) {
		if typ.IsMapType() {
			values = append(values, object{"sample": element})
		} else {
			values = append(values, []any{element})
		}
	}
	return values
}

// exchange puts an unset block in the place of a sibling block.
func exchange(s site, known corpus) []edit {
	if s.value != nil || s.block == nil {
		return nil
	}
	var result []edit
	siblings := s.path[:len(s.path)-1].in(s.seed.config).(object)
	for _, name := range sortedKeys(siblings) {
		if _, isBlock := siblings[name].(object); isBlock {
			for _, added := range append(add(s, known), borrow(s, known)...) {
				result = append(result, edit{added.value, name})
			}
		}
	}
	return result
}

// borrow takes what any seed gives to a field of the same name.
func borrow(s site, known corpus) []edit { return edits(known[s.field]...) }

// swap takes a string from elsewhere in the same config.
func swap(s site, _ corpus) []edit {
	if s.typ != cty.String {
		return nil
	}
	return edits(stringsIn(s.seed.config)...)
}

func stringsIn(value any) []string {
	var found []string
	switch value := value.(type) {
	case string:
		return []string{value}
	case []any:
		for _, element := range value {
			found = append(found, stringsIn(element)...)
		}
	case object:
		for _, key := range sortedKeys(value) {
			found = append(found, stringsIn(value[key])...)
		}
	}
	return found
}

// A quoted word, or a capitalised one inside a sentence, is often a value of the field described.
var notableWord = regexp.MustCompile("[\"'`]([\\w./%-]+)[\"'`]|[a-z,:] ([A-Z]\\w+)")

func documentedWord(s site, _ corpus) []edit {
	if s.typ != cty.String {
		return nil
	}
	var words []string
	for _, match := range notableWord.FindAllStringSubmatch(s.description, -1) {
		words = append(words, match[1]+match[2])
	}
	return edits(words...)
}

func flip(s site, _ corpus) []edit {
	if value, ok := s.value.(bool); ok {
		return edits(!value)
	}
	return nil
}

var digits = regexp.MustCompile(`\d+`)

// boundary changes a number, or any number inside a string.
func boundary(s site, _ corpus) []edit {
	around := func(n float64) []float64 {
		return []float64{-1, 0, 1, -n, n - 1, n + 1, n + 0.5, n * 10, n * 1000, 100, 101, 256, 65535, 65536, 1<<31 - 1, 1 << 31, 1 << 40}
	}
	if number, ok := s.value.(float64); ok {
		return edits(around(number)...)
	}
	text, _ := s.value.(string)
	var changed []string
	for _, span := range digits.FindAllStringIndex(text, -1) {
		number, _ := strconv.ParseFloat(text[span[0]:span[1]], 64)
		for _, other := range around(number) {
			changed = append(changed, text[:span[0]]+strconv.FormatFloat(other, 'f', -1, 64)+text[span[1]:])
		}
	}
	return edits(changed...)
}

func appended(list []any, element any) edit { return edit{value: append(slices.Clip(list), element)} }

func duplicate(s site, _ corpus) []edit {
	list, _ := s.value.([]any)
	var result []edit
	for _, element := range list {
		result = append(result, appended(list, element))
	}
	return result
}

// nearDuplicate repeats a block with one attribute changed, so that the others clash.
func nearDuplicate(s site, _ corpus) []edit {
	list, _ := s.value.([]any)
	var result []edit
	for _, element := range list {
		block, _ := element.(object)
		for _, name := range sortedKeys(block) {
			switch value := block[name].(type) {
			case string:
				result = append(result, appended(list, path{name}.set(block, value+"2")))
			case float64:
				result = append(result, appended(list, path{name}.set(block, value+1)))
			}
		}
	}
	return result
}

// appendElement extends a list or a map with what another seed has in it.
func appendElement(s site, known corpus) []edit {
	var result []edit
	for _, other := range known[s.field] {
		switch value := s.value.(type) {
		case []any:
			if _, isList := other.([]any); !isList {
				result = append(result, appended(value, other))
			}
		case object:
			if entries, ok := other.(object); ok {
				merged := maps.Clone(entries)
				maps.Copy(merged, value)
				result = append(result, edit{value: merged})
			}
		}
	}
	return result
}

// mapKey garbles one key of a map.
func mapKey(s site, _ corpus) []edit {
	entries, ok := s.value.(object)
	if !ok || s.block != nil {
		return nil
	}
	var result []edit
	for _, key := range sortedKeys(entries) {
		for _, garbled := range slices.Concat([]string{""}, changeCase(key), lengthen(key), insertOddCharacter(key), mistype(key)) {
			result = append(result, edit{value: path{garbled}.set(path{key}.set(entries, nil), entries[key])})
		}
	}
	return result
}

func textOperators() []operator {
	onText := func(name string, garble func(string) []string) operator {
		return operator{name, func(s site, _ corpus) []edit {
			if text, ok := s.value.(string); ok && text != "" {
				return edits(garble(text)...)
			}
			return nil
		}}
	}
	return []operator{
		onText("case", changeCase),
		onText("length", lengthen),
		onText("odd character", insertOddCharacter),
		onText("typo", mistype),
	}
}

func changeCase(text string) []string {
	return []string{strings.ToUpper(text), strings.ToLower(text), strings.ToUpper(text[:1]) + text[1:]}
}

func lengthen(text string) []string {
	var longer []string
	for _, length := range []int{16, 50, 60, 63, 64, 253, 254, 1100} {
		if length > len(text) {
			longer = append(longer, text+strings.Repeat("x", length-len(text)))
		}
	}
	return longer
}

func insertOddCharacter(text string) []string {
	var odd []string
	for _, insert := range []string{" ", "_", "-", ".", "/", "..", "../", "/..", "//", ":", "=", "*", "%", "@", ",", `\`, "é", "\n", "0", "${X}"} {
		for _, at := range []int{0, len(text) / 2, len(text)} {
			odd = append(odd, text[:at]+insert+text[at:])
		}
	}
	return odd
}

func mistype(text string) []string {
	middle := len(text) / 2
	return []string{text[1:], text[:len(text)-1], text[:middle], text[:middle] + text[middle+1:], text + "s", text + text}
}

package splice

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/kubesynth/kubesynth/internal/tokens"
)

// encoder writes the bytes that cdktf would. encoding/json escapes more characters, keeps the
// sign of zero, and closes an empty object on the line that opens it.
type encoder struct{ text []byte }

// value is false, and leaves the text unfinished, for anything that cdktf might change or refuse.
func (e *encoder) value(value any, depth int) (literal bool) {
	switch value := value.(type) {
	case bool:
		e.text = strconv.AppendBool(e.text, value)
		return true
	case float64:
		return e.number(value)
	case string:
		return e.string(value)
	case []any:
		return e.container("[]", len(value), depth, func(i int) bool { return e.value(value[i], depth+1) })
	case map[string]any:
		keys := make([]string, 0, 8)
		for key := range value {
			keys = append(keys, key)
		}
		slices.Sort(keys)
		return e.container("{}", len(keys), depth, func(i int) bool { return e.key(keys[i]) && e.value(value[keys[i]], depth+1) })
	default:
		return false
	}
}

func (e *encoder) container(brackets string, length, depth int, member func(i int) bool) bool {
	e.text = append(e.text, brackets[0])
	for i := range length {
		if i > 0 {
			e.text = append(e.text, ',')
		}
		if e.newLine(depth + 1); !member(i) {
			return false
		}
	}
	e.newLine(depth)
	e.text = append(e.text, brackets[1])
	return true
}

func (e *encoder) newLine(depth int) {
	e.text = append(e.text, '\n')
	for range depth {
		e.text = append(e.text, "  "...)
	}
}

// key is false beyond ASCII, which JavaScript sorts differently, and for an underscore in front,
// as in __proto__ and other keys that have a meaning there.
func (e *encoder) key(key string) bool {
	if strings.HasPrefix(key, "_") || utf8.RuneCountInString(key) != len(key) || !e.string(key) {
		return false
	}
	e.text = append(e.text, ": "...)
	return true
}

func (e *encoder) number(number float64) bool {
	if number == 0 {
		number = 0 // JavaScript writes no "-0".
	}
	text, err := json.Marshal(number)
	e.text = append(e.text, text...)
	return err == nil && tokens.IsInertNumber(number)
}

func (e *encoder) string(text string) bool {
	const escaped, letters = "\"\\\b\f\n\r\t", `"\bfnrt`
	e.text = append(e.text, '"')
	for _, c := range []byte(text) {
		if c >= ' ' && c != '"' && c != '\\' {
			e.text = append(e.text, c)
		} else if i := strings.IndexByte(escaped, c); i >= 0 {
			e.text = append(e.text, '\\', letters[i])
		} else {
			e.text = fmt.Appendf(e.text, `\u%04x`, c)
		}
	}
	e.text = append(e.text, '"')
	return tokens.IsInert(text)
}

// Package splice keeps literal JSON away from cdktf, which would decode it once and walk it twice
// to no effect. A marker travels in its place, and is replaced in the file that cdktf writes.
package splice

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
)

const markerEnd = " }"

// Stash holds the values that markers stand for.
type Stash struct {
	// markerStart is random, so that no text of a user's can match it. It opens a directive that
	// does not exist, so that Terraform refuses a file in which a marker is left.
	markerStart string
	values      []string
	scratch     encoder
}

// NewStash returns an empty stash.
func NewStash() *Stash {
	return &Stash{markerStart: fmt.Sprintf("%%{ interrupted_synth %d ", rand.Uint64())}
}

// Withhold puts a marker in place of each object and array below data that is literal throughout.
func (s *Stash) Withhold(data any) {
	switch data := data.(type) {
	case map[string]any:
		for key, member := range data {
			data[key] = s.abridge(member)
		}
	case []any:
		for i, element := range data {
			data[i] = s.abridge(element)
		}
	}
}

func (s *Stash) abridge(value any) any {
	object, _ := value.(map[string]any)
	array, _ := value.([]any)
	s.scratch.text = s.scratch.text[:0]
	if len(object)+len(array) == 0 || !s.scratch.value(value, 0) {
		s.Withhold(value)
		return value
	}
	s.values = append(s.values, string(s.scratch.text))
	return s.markerStart + strconv.Itoa(len(s.values)-1) + markerEnd
}

// Restore returns a file of cdktf's with each marker replaced.
func (s *Stash) Restore(file []byte) ([]byte, error) {
	var whole bytes.Buffer
	start := `"` + s.markerStart
	for line := range strings.Lines(string(file)) {
		before, rest, marked := strings.Cut(line, start)
		whole.WriteString(before)
		if !marked {
			continue
		}
		digits, after, _ := strings.Cut(rest, markerEnd+`"`)
		index, err := strconv.Atoi(digits)
		if err != nil || index < 0 || index >= len(s.values) {
			return nil, fmt.Errorf("the marker %q stands for nothing", digits)
		}
		indentation := line[:len(line)-len(strings.TrimLeft(line, " "))]
		whole.WriteString(strings.ReplaceAll(s.values[index], "\n", "\n"+indentation))
		whole.WriteString(after)
	}
	return whole.Bytes(), nil
}

package document

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A Path leads into a value. Each step is a key (string) or an index (int).
type Path []any

// With returns a longer path that shares no memory with p.
func (p Path) With(steps ...any) Path { return slices.Concat(p, steps) }

var plainKey = regexp.MustCompile(`^[\w-]+$`)

// String writes the path as in spec.containers[0].resources.limits["nvidia.com/gpu"].
func (p Path) String() string {
	var text strings.Builder
	for _, step := range p {
		key, isKey := step.(string)
		switch {
		case !isKey:
			fmt.Fprintf(&text, "[%d]", step)
		case plainKey.MatchString(key):
			text.WriteString("." + key)
		default:
			fmt.Fprintf(&text, "[%q]", key)
		}
	}
	return strings.TrimPrefix(text.String(), ".")
}

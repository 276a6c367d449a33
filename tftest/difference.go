package tftest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/textdiff"
)

// difference is one place where a value departs from its pattern.
type difference struct {
	path      string
	want, got any
}

type differences []difference

// weight counts the wanted values that were not found, so that a block which lacks
// a whole subtree is further away than one which has a single wrong value in it.
func (ds differences) weight() (total int) {
	for _, d := range ds {
		total += leaves(d.want)
	}
	return total
}

func leaves(pattern any) (count int) {
	if members := object(pattern); members != nil {
		for _, member := range members {
			count += leaves(member)
		}
	} else if elements, _ := pattern.([]any); isObjects(elements) {
		for _, element := range elements {
			count += leaves(element)
		}
	}
	return count + 1
}

func (ds differences) String() string {
	var out strings.Builder
	for _, d := range ds {
		fmt.Fprintf(&out, "  %s\n", cmp.Or(d.path, "(the whole block)"))
		want, _ := d.want.(string)
		got, _ := d.got.(string)
		if strings.Contains(want, "\n") && strings.Contains(got, "\n") {
			for line := range strings.Lines(lineDiff(want, got)) {
				out.WriteString("    " + line)
			}
		} else {
			fmt.Fprintf(&out, "    - %s\n    + %s\n", show(d.want), show(d.got))
		}
	}
	return strings.TrimSuffix(out.String(), "\n")
}

func show(value any) string {
	switch value := value.(type) {
	case absent:
		return "(not set)"
	case sensitive:
		return value.String()
	default:
		return render(value, "")
	}
}

// render writes JSON data with sorted keys, and leaves <, > and & readable.
func render(data any, indent string) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	_ = encoder.Encode(data) // JSON data always encodes
	return strings.TrimSuffix(out.String(), "\n")
}

func lineDiff(want, got string) string {
	return strings.TrimPrefix(textdiff.Unified("want", "got", want+"\n", got+"\n"), "--- want\n+++ got\n")
}

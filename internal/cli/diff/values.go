package diff

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/secret"
	"github.com/kubesynth/kubesynth/internal/base/textdiff"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/updates"
)

const (
	unknown = "(known after the apply)"
	// longest is the most characters of a value on one line, and mostLines the most lines about a text.
	longest, mostLines = 300, 60
)

// A printer writes values without their secrets.
type printer struct{ mask *strings.Replacer }

// lines returns one line about a difference, or several about a text of several. The note may be empty.
func (p printer) lines(d updates.Difference, note string) []string {
	if note != "" {
		note = " (" + note + ")"
	}
	path, hide := d.Path.String(), d.Old.IsSensitive() || d.New.IsSensitive() || isCredential(d.Old) || isCredential(d.New)
	oldText, _ := d.Old.Text()
	newText, _ := d.New.Text()
	switch old, now := p.value(d.Old, hide), p.value(d.New, hide); {
	case d.Reordered:
		return []string{"~ " + path + ": in another order" + note}
	case d.Old.IsAbsent():
		return []string{"+ " + path + ": " + now + note}
	case d.New.IsAbsent():
		return []string{"- " + path + ": " + old + note}
	case !hide && oldText != "" && newText != "" && strings.Contains(oldText+newText, "\n"):
		return append([]string{"~ " + path + ":" + note}, p.text(oldText, newText)...)
	case old == now:
		return []string{"~ " + path + ": changes, " + now + note}
	default:
		return []string{"~ " + path + ": " + old + " -> " + now + note}
	}
}

func (p printer) text(old, now string) (lines []string) {
	whole := func(text string) string { return strings.TrimSuffix(p.mask.Replace(text), "\n") + "\n" }
	const header = 2
	for i, line := range slices.Collect(strings.Lines(textdiff.Unified("old", "new", whole(old), whole(now)))) {
		if i >= header {
			lines = append(lines, "    "+cut(strings.TrimSuffix(line, "\n")))
		}
	}
	if more := len(lines) - mostLines; more > 0 {
		lines = append(lines[:mostLines], fmt.Sprintf("    ... and %d more lines", more))
	}
	return lines
}

var notInName = regexp.MustCompile(`\W`)

// isCredential reports whether a text's key, or the name of its variable, says that it is one.
func isCredential(value *tree.Node) bool {
	if text, _ := value.Text(); text == "" {
		return false
	}
	name, _ := value.Key()
	if name == "value" {
		name, _ = value.Parent().Lookup("name").Text()
	}
	return secret.IsName(notInName.ReplaceAllString(strings.ToLower(name), "_"))
}

// value writes one in YAML's flow style.
func (p printer) value(n *tree.Node, hide bool) string {
	if hide {
		return secret.Hidden
	}
	return cut(p.flow(n))
}

func (p printer) flow(n *tree.Node) string {
	var parts []string
	switch text, isText := n.Text(); {
	case n.IsAbsent():
		return "null"
	case n.IsSensitive() || isCredential(n):
		return secret.Hidden
	case n.IsUnknown():
		return unknown
	case isText:
		return p.mask.Replace(strconv.Quote(p.mask.Replace(text)))
	case n.IsList():
		for _, item := range n.Items() {
			parts = append(parts, p.flow(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case n.HasKeys():
		for _, entry := range n.Items() {
			if key, _ := entry.Key(); !entry.IsImplied() && !entry.IsAbsent() {
				parts = append(parts, key+": "+p.flow(entry))
			}
		}
		return "{" + strings.Join(parts, ", ") + "}"
	}
	text, _ := n.AsText()
	return p.mask.Replace(text)
}

func cut(text string) string {
	if runes := []rune(text); len(runes) > longest {
		return string(runes[:longest]) + "..."
	}
	return text
}

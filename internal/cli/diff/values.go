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
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/updates"
)

const (
	unknown = "(known after the apply)"
	// longest is the most characters of a value on one line, and widest the most of an object. mostLines is the most about a text.
	longest, widest, mostLines = 300, 120, 60
)

// A printer writes a plan's values without their secrets.
type printer struct {
	plan *updates.Plan
	mask *strings.Replacer
}

// lines returns one line about a difference, or several about a large value. The note may be empty.
func (p printer) lines(d updates.Difference, note string) (lines []string) {
	sign, only := "~ ", (*tree.Node)(nil)
	if d.Old.IsAbsent() {
		sign, only = "+ ", d.New
	} else if d.New.IsAbsent() {
		sign, only = "- ", d.Old
	}
	line := func(text string) []string {
		return []string{strings.TrimSpace(sign+d.Path.String()+": "+text) + strings.TrimSuffix(" ("+note+")", " ()")}
	}
	old, now := secret.Hidden, secret.Hidden
	if !isSecret(d.Old) && !isSecret(d.New) {
		if changed := p.text(d.Old, d.New); changed != nil {
			return append(line(""), changed...)
		}
		old, now = p.flow(d.Old), p.flow(d.New)
	}
	if d.New.IsAbsent() {
		now = old
	}
	switch {
	case d.Reordered:
		return line("in another order")
	case only != nil && len(now) > widest && (only.HasKeys() || slices.ContainsFunc(only.Items(), (*tree.Node).HasKeys)):
		for _, part := range d.Parts() {
			lines = append(lines, p.lines(part, note)...)
		}
		return lines
	case only != nil:
		return line(cut(now, 0))
	case old == now:
		return line("changes, " + cut(now, 0))
	}
	common := 0
	for common < min(len(old), len(now)) && old[common] == now[common] {
		common++
	}
	if max(len(old), len(now)) <= longest {
		common = 0
	}
	return line(cut(old, common) + " -> " + cut(now, common))
}

// text returns the lines that differ between two texts, or nil unless there are any to tell apart.
func (p printer) text(before, after *tree.Node) (lines []string) {
	old, wasText := before.Text()
	now, isText := after.Text()
	if !wasText && !before.IsAbsent() || !isText && !after.IsAbsent() || !strings.Contains(strings.TrimSpace(old)+strings.TrimSpace(now), "\n") {
		return nil
	}
	whole := func(text string) string {
		if text == "" {
			return ""
		}
		return strings.TrimSuffix(p.mask.Replace(text), "\n") + "\n"
	}
	const header = 2
	for i, line := range slices.Collect(strings.Lines(textdiff.Unified("old", "new", whole(old), whole(now)))) {
		if i >= header {
			lines = append(lines, "    "+cut(strings.TrimSuffix(line, "\n"), 0))
		}
	}
	if more := len(lines) - mostLines; more > 0 {
		lines = append(lines[:mostLines], fmt.Sprintf("    ... and %d more lines", more))
	}
	return lines
}

var (
	wordBreak = regexp.MustCompile(`([a-z\d])([A-Z])|\W`)
	// digest matches the annotations that restart pods when their data changes. A weak password can be guessed from one.
	digest = regexp.MustCompile(`^checksum/|^` + fields.DataDigest + `$`)
	// naming matches the end of a path to the name of an object, or of an image.
	naming = regexp.MustCompile(`(?:^|\.)(?:name|namespace|image|[a-z]\w*Name|(?:labels|matchLabels|selector)\..*)$`)
)

// isSecret reports whether a value is marked as one, or is a text whose key, or the name of whose variable, says that it is a credential.
func isSecret(value *tree.Node) bool {
	if text, _ := value.Text(); text == "" || value.IsSensitive() {
		return value.IsSensitive()
	}
	name, _ := value.Key()
	if name == "value" {
		name, _ = value.Parent().Lookup("name").Text()
	}
	return digest.MatchString(name) || secret.IsName(strings.ToLower(wordBreak.ReplaceAllString(name, "${1}_${2}")))
}

// flow writes a value in YAML's flow style. A name or a number that is also in a Secret is no secret for that.
func (p printer) flow(n *tree.Node) string {
	var parts []string
	switch text, isText := n.Text(); {
	case n.IsAbsent():
		return "null"
	case isSecret(n):
		return secret.Hidden
	case n.IsUnknown():
		return unknown
	case isText && naming.MatchString(strings.Join(n.Path().Names(), ".")):
		return strconv.Quote(text)
	case isText:
		return strconv.Quote(p.mask.Replace(text))
	case n.IsList():
		for _, item := range n.Items() {
			parts = append(parts, p.flow(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case n.HasKeys():
		for _, entry := range n.Items() {
			if key, _ := entry.Key(); !updates.IsDefault(entry) {
				parts = append(parts, key+": "+p.flow(entry))
			}
		}
		return "{" + strings.Join(parts, ", ") + "}"
	}
	text, _ := n.AsText()
	return text
}

// cut shortens a text to the part around one of its bytes.
func cut(text string, at int) string {
	const lead = 40
	if at > lead {
		text = "..." + strings.ToValidUTF8(text[at-lead:], "")
	}
	if runes := []rune(text); len(runes) > longest {
		return string(runes[:longest]) + "..."
	}
	return text
}

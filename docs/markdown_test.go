package docs

import (
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// page is what the checks need from a Markdown file.
type page struct {
	snippets []located
	links    []located
	anchors  map[string]bool
}

type located struct {
	line int
	text string
}

var (
	fenceLine   = regexp.MustCompile("^\\s*(```+|~~~+)\\s*(\\S*)")
	headingLine = regexp.MustCompile(`^#{1,6}\s+(.*)`)
	codeSpan    = regexp.MustCompile("``.*?``|`[^`]*`")
	linkTarget  = regexp.MustCompile(`\]\(([^)\s]+)[^)]*\)|^\[[^\]]+\]:\s+(\S+)`)
	notInAnchor = regexp.MustCompile(`\]\([^)]*\)|[^\pL\pN _-]`)
)

func parse(markdown string) page {
	p := page{anchors: map[string]bool{}}
	var fence string
	var inGo bool
	for i, line := range strings.Split(markdown, "\n") {
		marker := fenceLine.FindStringSubmatch(line)
		switch {
		case fence == "" && marker != nil:
			if fence, inGo = marker[1], marker[2] == "go"; inGo {
				p.snippets = append(p.snippets, located{line: i + 1})
			}
		case fence == "":
			p.addProse(i+1, line)
		case marker != nil && marker[2] == "" && strings.HasPrefix(marker[1], fence):
			fence = ""
		case inGo:
			p.snippets[len(p.snippets)-1].text += line + "\n"
		}
	}
	return p
}

func (p *page) addProse(number int, line string) {
	if heading := headingLine.FindStringSubmatch(line); heading != nil {
		// GitHub's rule, which numbers a heading's repeats.
		base := strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(strings.TrimSpace(heading[1])), ""), " ", "-")
		anchor := base
		for repeat := 1; p.anchors[anchor]; repeat++ {
			anchor = base + "-" + strconv.Itoa(repeat)
		}
		p.anchors[anchor] = true
	}
	for _, link := range linkTarget.FindAllStringSubmatch(codeSpan.ReplaceAllString(line, ""), -1) {
		p.links = append(p.links, located{number, link[1] + link[2]})
	}
}

func TestParse(t *testing.T) {
	assert.Equal(t, page{
		snippets: []located{{5, "f[T](x)\n"}},
		links:    []located{{2, "a.md#b"}, {3, "../c"}},
		anchors:  map[string]bool{"the-tfsynth-call": true, "the-tfsynth-call-1": true},
	}, parse(strings.Join([]string{
		"# The `tf.Synth` call",
		"See [`a`](a.md#b \"title\"), not `g[T](y)`.",
		"[c]: ../c",
		"## The tf.Synth call",
		"```go", "f[T](x)", "```",
		"````sh", "```", "# a comment", "````",
	}, "\n")))
}

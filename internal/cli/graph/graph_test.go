package graph

import (
	"bytes"
	"encoding/xml"
	"flag"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/kubesynth/kubesynth/internal/core/inspect"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/k8s/rules"
	"github.com/kubesynth/kubesynth/internal/testbed"
	"github.com/kubesynth/kubesynth/internal/testbed/testapp"
)

var update = flag.Bool("update", false, "rewrite the graphs that are pinned in testdata")

// graphOf turns off the rules on one object, since the objects have only what links them.
func graphOf(declarations []*model.Declaration, off ...string) *Graph {
	for _, section := range rules.Sections() {
		for _, rule := range section.Rules {
			off = append(off, rule.Name)
		}
	}
	var resources []*inspect.Resource
	for _, d := range declarations {
		resources = append(resources, d.Resource)
	}
	return New(resources, inspect.Settings{{Disable: off}})
}

func TestShop(t *testing.T) {
	const path = "testdata/shop.txtar"
	archive, err := txtar.ParseFile(path)
	require.NoError(t, err)
	declarations, _ := testapp.Read(t, "app.yaml", string(archive.Files[0].Data))
	if g := graphOf(declarations); *update {
		archive.Files[1].Data, archive.Files[2].Data = g.Mermaid(), g.DOT()
		require.NoError(t, os.WriteFile(path, txtar.Format(archive), 0o644))
	}
	for range 2 {
		g := graphOf(declarations)
		assert.Equal(t, string(archive.Files[1].Data), string(g.Mermaid()))
		assert.Equal(t, string(archive.Files[2].Data), string(g.DOT()))
		slices.Reverse(declarations)
	}
}

// awkward gives names, and how each must read in the picture.
var awkward = map[string]string{
	`a"] --> b["`: "", `back\slash \N \`: "", "end": "", "<b>bold</b> &amp; #35;": "", "%% comment": "", "%%{init: {}}%%": "",
	"`*mark*_down_`": "", "x direction TB": "", "{a|b} -> c;": "", "system:fa:fa-user": "", "größe 日本 ﬂ°°": "",
	"two\nlines\r\x00\u202e": `two\nlines\r\x00\u202e`, strings.Repeat("n", 20_000): strings.Repeat("n", maxShown) + "...",
}

func awkwardGraph() (g *Graph, want []string) {
	var declarations []*model.Declaration
	for name, shown := range awkward {
		if shown == "" {
			shown = name
		}
		want = append(want, "namespace "+shown, "Role", shown)
		declarations = append(declarations, testapp.Declare(map[string]any{"apiVersion": "rbac.authorization.k8s.io/v1", "kind": "Role", "metadata": map[string]any{"name": name, "namespace": name}}))
	}
	return graphOf(declarations), want
}

func TestNamesStayTextInMermaid(t *testing.T) {
	g, want := awkwardGraph()
	const text = `((?:[\pL\pN.-]|#\d+;)+)`
	line := regexp.MustCompile(`^  (?:end|subgraph b\d+\["(namespace )` + text + `"\]|  n\d+\["()Role<br>` + text + `"\])$`)
	code := regexp.MustCompile(`#\d+;`)
	var got []string
	for _, written := range strings.Split(strings.TrimSpace(string(g.Mermaid())), "\n")[2:] {
		parts := line.FindStringSubmatch(written)
		require.NotNil(t, parts, written)
		if parts[4] != "" {
			got = append(got, "Role")
		}
		if label := strings.Join(parts[1:], ""); label != "" {
			got = append(got, code.ReplaceAllStringFunc(label, func(code string) string {
				c, _ := strconv.Atoi(strings.Trim(code, "#;"))
				return string(rune(c))
			}))
		}
	}
	assert.ElementsMatch(t, want, got)
}

func TestNamesStayTextInGraphviz(t *testing.T) {
	g, want := awkwardGraph()
	dot := testbed.Command(t, "", "dot", "-Tsvg")
	dot.Stdin = bytes.NewReader(g.DOT())
	svg, err := dot.Output()
	require.NoError(t, err)
	var picture struct {
		Texts []string `xml:"g>g>text"`
	}
	require.NoError(t, xml.Unmarshal(svg, &picture))
	assert.ElementsMatch(t, want, picture.Texts)
}

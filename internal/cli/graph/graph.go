// Package graph draws an app's objects by namespace, and the links between them.
package graph

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/kubesynth/kubesynth/internal/core/inspect"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/k8s/plugin"
)

// Graph is a picture in no format yet. Its order does not depend on that of the declarations.
type Graph struct {
	boxes []box
	edges []*edge
}

// A box is a namespace, or the cluster-wide objects.
type box struct {
	location
	nodes []*node
}

type location struct{ cluster, namespace string }

type node struct {
	location
	kind, name string
	// outside marks what the app names but does not declare.
	outside bool
	// subject tells apart two declarations of one name.
	subject string
	index   int
}

type edge struct {
	from, to *node
	verb     model.Verb
	// broken is the rule that says why the link cannot work, or "".
	broken string
}

// New returns the graph of some resources. A link is broken if a rule between objects says so.
func New(resources []*inspect.Resource, settings inspect.Settings) *Graph {
	inspect.Run(resources, settings)
	app := plugin.App(resources)
	b := builder{declared: map[*model.Object]*node{}, outside: map[node]*node{}, edges: map[edge]*edge{}}
	for _, o := range app.Objects {
		name := o.Name.String()
		if prefix := o.Get("metadata.generateName").Text(); name == "" {
			name = prefix + "*"
		}
		if o.Repeated {
			name += " (repeated)"
		}
		b.declared[o] = b.add(node{location: location{o.Cluster, o.Namespace.String()}, kind: cmp.Or(o.Kind.Name, "(unknown)"), name: name, subject: o.Subject})
	}
	for link := range app.Links() {
		for _, to := range b.targets(app, link, link.BrokenBy != "") {
			b.connect(edge{from: b.declared[link.From], to: to, verb: link.Verb}, link.BrokenBy)
		}
	}
	return b.graph()
}

type builder struct {
	nodes    []*node
	declared map[*model.Object]*node
	outside  map[node]*node
	edges    map[edge]*edge
}

func (b *builder) add(n node) *node {
	b.nodes = append(b.nodes, &n)
	return &n
}

func (b *builder) targets(app *model.App, link *model.Link, broken bool) (nodes []*node) {
	lacked := node{location: location{link.Scope.Cluster, link.Scope.Namespace.String()}, kind: link.Scope.Kind.Name, name: link.Name.String(), outside: true}
	switch {
	case link.Verb == model.LivesIn && !broken: // the box says it
		return nil
	case link.Target != nil:
		return []*node{b.declared[link.Target]}
	case link.Selector != nil:
		for _, o := range app.Selected(link).Objects {
			nodes = append(nodes, b.declared[o])
		}
		lacked.name = describe(link.Selector)
	}
	if len(nodes) > 0 || link.Loose && !broken {
		return nodes
	}
	if lacked.namespace == model.Any {
		lacked.namespace = ""
	}
	if b.outside[lacked] == nil {
		b.outside[lacked] = b.add(lacked)
	}
	return []*node{b.outside[lacked]}
}

// describe writes a selector much as kubectl does.
func describe(selector *model.Selector) string {
	var parts []string
	for _, r := range selector.Requirements {
		values := make([]string, len(r.Values))
		for i, value := range r.Values {
			values[i] = value.String()
		}
		operator := map[string]string{"In": "=", "NotIn": "!=", "Exists": ""}[r.Operator]
		if r.Operator == "DoesNotExist" {
			r.Key = "!" + r.Key
		}
		parts = append(parts, r.Key+operator+strings.Join(values, "|"))
	}
	if selector.Partial {
		parts = append(parts, "...")
	}
	return cmp.Or(strings.Join(parts, ","), "*")
}

func (b *builder) connect(e edge, broken string) {
	if e.from == e.to && broken == "" {
		return
	}
	if b.edges[e] == nil {
		b.edges[e] = new(e)
	}
	b.edges[e].broken = cmp.Or(b.edges[e].broken, broken)
}

func (b *builder) graph() *Graph {
	slices.SortStableFunc(b.nodes, func(a, b *node) int {
		return cmp.Or(cmp.Compare(a.cluster, b.cluster), cmp.Compare(a.namespace, b.namespace),
			cmp.Compare(a.kind, b.kind), cmp.Compare(a.name, b.name), cmp.Compare(b.subject, a.subject))
	})
	g := &Graph{}
	for i, n := range b.nodes {
		if n.index = i; i == 0 || n.location != b.nodes[i-1].location {
			g.boxes = append(g.boxes, box{location: n.location})
		}
		last := &g.boxes[len(g.boxes)-1]
		last.nodes = append(last.nodes, n)
	}
	for _, e := range b.edges {
		g.edges = append(g.edges, e)
	}
	slices.SortFunc(g.edges, func(a, b *edge) int {
		return cmp.Or(cmp.Compare(a.from.index, b.from.index), cmp.Compare(a.to.index, b.to.index), cmp.Compare(a.verb, b.verb))
	})
	return g
}

// title returns a box's heading, with what the user wrote passed through escape.
func (g *Graph) title(b box, escape func(string) string) string {
	title := "cluster-wide"
	if b.namespace != "" {
		title = "namespace " + escape(b.namespace)
	}
	if b.cluster != "" && g.boxes[0].cluster != g.boxes[len(g.boxes)-1].cluster {
		title += " on " + escape(b.cluster)
	}
	return title
}

func (e *edge) label() string {
	if e.broken == "" {
		return string(e.verb)
	}
	return string(e.verb) + ", BROKEN: " + e.broken
}

// maxShown keeps a name well under the length at which Graphviz refuses a string.
const maxShown = 300

// visible writes line breaks and other characters that show nothing as Go's escapes.
func visible(text string) string {
	var shown strings.Builder
	for i, c := range []rune(text) {
		switch {
		case i == maxShown:
			return shown.String() + "..."
		case unicode.IsPrint(c):
			shown.WriteRune(c)
		default:
			shown.WriteString(strings.Trim(strconv.QuoteRune(c), "'"))
		}
	}
	return shown.String()
}

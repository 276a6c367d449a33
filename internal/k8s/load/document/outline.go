package document

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/kubesynth/kubesynth/internal/core/tree"
)

// An Outline has the line of a value and of each value in it, in far less memory than the parser's nodes.
type Outline struct {
	key  string
	line int
	// parts are a list's elements in order, or a mapping's entries by key.
	parts []Outline
}

// At returns the outline of the value at a path. If that is not written, it returns its nearest parent's, and false.
func (o Outline) At(path tree.Path) (_ Outline, written bool) {
	for _, step := range path {
		i, found := step.(int)
		if key, isKey := step.(string); isKey {
			i, found = slices.BinarySearchFunc(o.parts, key, func(part Outline, key string) int { return strings.Compare(part.key, key) })
		}
		if !found || i >= len(o.parts) {
			return o, false
		}
		o = o.parts[i]
	}
	return o, true
}

// Line returns the line on which the value at a path is written, or else that of its nearest parent.
func (o Outline) Line(path tree.Path) int {
	o, _ = o.At(path)
	return o.line
}

// An outliner has the parts of each anchor, which its aliases share.
type outliner map[*yaml.Node][]Outline

func (anchors outliner) outline(node *yaml.Node) Outline {
	o := Outline{line: node.Line}
	switch node.Kind {
	case yaml.AliasNode:
		o.parts = anchors[node.Alias]
	case yaml.SequenceNode:
		o.parts = make([]Outline, len(node.Content))
		for i, item := range node.Content {
			o.parts[i] = anchors.outline(item)
		}
	case yaml.MappingNode:
		o.parts = make([]Outline, len(node.Content)/2)
		for i := range o.parts {
			key := node.Content[2*i]
			o.parts[i] = Outline{key.Value, key.Line, anchors.outline(node.Content[2*i+1]).parts}
		}
		slices.SortFunc(o.parts, func(a, b Outline) int { return strings.Compare(a.key, b.key) })
	}
	if node.Anchor != "" {
		anchors[node] = o.parts
	}
	return o
}

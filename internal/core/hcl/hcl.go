// Package hcl writes Terraform's JSON syntax as formatted HCL that means the same.
//
// JSON does not tell a block from an object, or a reference from a string. The plan of the
// generated struct does, and so does a table of Terraform's meta-arguments.
package hcl

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/kubesynth/kubesynth/internal/core/schema"
)

// StaticIterator marks a static block that JSON holds as a dynamic one, to keep its place.
const StaticIterator = "static_block"

// Body returns the attributes and blocks of a config or a nested block.
func Body(body map[string]any, plan *schema.Struct) string {
	var w writer
	w.body(body, layout{plan: plan})
	return w.formatted()
}

// Block returns a top-level block, such as a resource, a provider, a module or an import. Its
// body may hold meta-arguments. The plan is nil when there is no schema.
func Block(keyword string, labels []string, body map[string]any, plan *schema.Struct) string {
	var w writer
	w.block(keyword, labels, body, layout{plan: plan, keywords: topLevel[keyword]})
	return w.formatted()
}

// layout tells how the members of one body are written.
type layout struct {
	plan     *schema.Struct
	keywords map[string]keyword
}

// member returns what a name is in this body. A name that nothing explains is an attribute.
func (l layout) member(name string) (keyword, *schema.Struct) {
	field := l.plan.Field(name)
	if field == nil {
		if name == "dynamic" {
			return keyword{block: true}, nil
		}
		return l.keywords[name], nil
	}
	return keyword{block: field.Block, labelled: field.Type.Kind == schema.Map}, field.Type.Innermost()
}

type writer struct {
	strings.Builder
	// needsGap is set where a blank line must come before anything more.
	needsGap bool
}

func (w *writer) formatted() string { return string(hclwrite.Format([]byte(w.String()))) }

func (w *writer) body(body map[string]any, l layout) {
	rank := func(name string) int {
		member, _ := l.member(name)
		if member.block && member.rank == 0 {
			return 1
		}
		return member.rank
	}
	names := slices.SortedFunc(maps.Keys(body), func(a, b string) int { return cmp.Or(rank(a)-rank(b), strings.Compare(a, b)) })
	for _, name := range names {
		member, plan := l.member(name)
		switch {
		case l.plan != nil && l.plan.Keyed:
			w.attribute(spacious.key(name), spacious.member(body[name]))
		case name == "//":
		case name == "dynamic" && l.plan.Field(name) == nil:
			w.dynamicBlocks(body[name], l)
		case member.block && isBlockData(body[name]):
			w.blocks(name, member.labelled, body[name], layout{plan, member.members})
		default:
			w.attribute(name, member.style.member(body[name]))
		}
	}
}

func (w *writer) attribute(name, source string) {
	if w.needsGap {
		w.WriteByte('\n')
		w.needsGap = false
	}
	w.WriteString(name + " = " + source + "\n")
}

func (w *writer) blocks(name string, labelled bool, data any, l layout) {
	for _, body := range Bodies(data) {
		if !labelled {
			w.block(name, nil, body, l)
			continue
		}
		for _, label := range slices.Sorted(maps.Keys(body)) {
			for _, inner := range Bodies(body[label]) {
				w.block(name, []string{label}, inner, l)
			}
		}
	}
}

func (w *writer) block(name string, labels []string, body map[string]any, l layout) {
	w.enclose(name, labels, len(body) == 0, func() { w.body(body, l) })
}

func (w *writer) enclose(name string, labels []string, empty bool, content func()) {
	if written := w.String(); written != "" && !strings.HasSuffix(written, "{\n") {
		w.WriteByte('\n')
	}
	w.WriteString(name)
	for _, label := range labels {
		w.WriteString(" " + quote(label))
	}
	w.WriteString(" {")
	if !empty {
		w.WriteByte('\n')
		w.needsGap = false
		content()
	}
	w.WriteString("}\n")
	w.needsGap = true
}

func (w *writer) dynamicBlocks(data any, l layout) {
	for _, byName := range Bodies(data) {
		for _, name := range slices.Sorted(maps.Keys(byName)) {
			_, plan := l.member(name)
			for _, dynamic := range Bodies(byName[name]) {
				w.dynamicBlock(name, dynamic, layout{plan: plan})
			}
		}
	}
}

func (w *writer) dynamicBlock(name string, dynamic map[string]any, content layout) {
	if dynamic["iterator"] == StaticIterator && dynamic["labels"] == nil {
		w.blocks(name, false, dynamic["content"], content)
		return
	}
	w.enclose("dynamic", []string{name}, false, func() {
		for _, argument := range slices.Sorted(maps.Keys(dynamic)) {
			if argument == "iterator" {
				w.attribute(argument, bare.value(dynamic[argument]))
			} else if argument != "content" {
				w.attribute(argument, spacious.value(dynamic[argument]))
			}
		}
		w.blocks("content", false, dynamic["content"], content)
	})
}

func isBlockData(data any) bool {
	_, isString := data.(string)
	return !isString
}

// Bodies returns the bodies in data, which JSON may give as one object or as an array.
func Bodies(data any) []map[string]any {
	list, isList := data.([]any)
	if !isList {
		list = []any{data}
	}
	var bodies []map[string]any
	for _, element := range list {
		if body, ok := element.(map[string]any); ok {
			bodies = append(bodies, body)
		}
	}
	return bodies
}

package hcl

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
)

// commentKey is the name in a body under which JSON holds a comment.
const commentKey = "//"

type writer struct {
	schemas Schemas
	// done has the finished top-level blocks, and text the rest. Formatting takes far more memory than its input.
	done, text strings.Builder
	depth      int
	// needsGap is set where a blank line must come before anything more, and opened where none may.
	needsGap, opened bool

	path     []string
	refusals []string
}

func (w *writer) flush() {
	w.done.Write(hclwrite.Format([]byte(w.text.String())))
	w.text.Reset()
}

func (w *writer) formatted() string {
	w.flush()
	return w.done.String()
}

func (w *writer) line(text string) {
	if w.needsGap {
		w.text.WriteByte('\n')
	}
	w.text.WriteString(text + "\n")
	w.needsGap, w.opened = false, false
}

// within runs write one step further down the path that refusals give.
func (w *writer) within(name string, write func()) {
	w.path = append(w.path, name)
	write()
	w.path = w.path[:len(w.path)-1]
}

func (w *writer) refuse(reason string) {
	steps := slices.Clone(w.path)
	for i, step := range steps {
		if !hclsyntax.ValidIdentifier(step) {
			steps[i] = strconv.Quote(step)
		}
	}
	w.refusals = append(w.refusals, strings.Join(steps, ".")+" "+reason)
}

func (w *writer) body(body map[string]any, l layout) {
	if l.plan != nil && l.plan.Keyed {
		for _, key := range slices.Sorted(maps.Keys(body)) {
			w.line(spacious.key(key) + " = " + spacious.member(body[key]))
		}
		return
	}
	w.comment(body[commentKey])
	for _, name := range l.order(body) {
		if name != commentKey {
			w.within(name, func() { w.member(name, body[name], l) })
		}
	}
}

func (w *writer) member(name string, data any, l layout) {
	m := l.member(name)
	_, isString := data.(string)
	_, isKeyword := l.keywords[name]
	if !isIdentifier(name) {
		w.refuse("has a name that is not an identifier")
	}
	switch {
	case l.isDynamic(name) && !isString:
		w.dynamicBlocks(data, l)
	case m.block && !isString:
		w.blocks(name, nil, data, m)
	case l.unknown && !isKeyword && mayBeBlocks(data):
		w.refuse("may be a block or an attribute, and no construct in the stack describes this type")
	default:
		if fault := m.style.fault(data); fault != "" {
			w.refuse(fault)
		}
		w.line(name + " = " + m.style.member(data))
	}
}

// comment writes a user's text, or else the construct's path from cdktf's metadata.
func (w *writer) comment(data any) {
	switch data := data.(type) {
	case string:
		for line := range strings.Lines(data) {
			words := strings.FieldsFunc(line, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) })
			w.line(strings.TrimSpace("# " + strings.Join(words, " ")))
		}
	case map[string]any:
		metadata, _ := data["metadata"].(map[string]any)
		if path, ok := metadata["path"].(string); ok {
			w.line("# construct = " + strconv.Quote(path))
		}
	}
}

// blocks writes those in data, which has a level of objects for each label that is still to come.
func (w *writer) blocks(name string, labels []string, data any, m member) {
	for _, object := range w.objects(data) {
		if len(labels) == m.labels {
			w.block(name, labels, object, m.body)
			continue
		}
		for _, label := range slices.Sorted(maps.Keys(object)) {
			labelled := m
			if m.typed && labels == nil {
				labelled.body = m.body.ofType(name, label, w.schemas)
			}
			w.within(label, func() { w.blocks(name, append(slices.Clip(labels), label), object[label], labelled) })
		}
	}
}

func (w *writer) block(name string, labels []string, body map[string]any, l layout) {
	for _, label := range labels {
		name += " " + quoteLiteral(label)
	}
	w.needsGap = !w.opened && w.text.Len()+w.done.Len() > 0
	if len(body) == 0 {
		w.line(name + " {}")
	} else {
		w.line(name + " {")
		w.opened = true
		w.depth++
		w.body(body, l)
		w.depth--
		w.needsGap = false
		w.line("}")
	}
	if w.needsGap = true; w.depth == 0 {
		w.flush()
	}
}

func (w *writer) dynamicBlocks(data any, l layout) {
	for _, byName := range w.objects(data) {
		for _, name := range slices.Sorted(maps.Keys(byName)) {
			content := member{block: true, body: l.member(name).body}
			for _, dynamic := range w.objects(byName[name]) {
				if dynamic["iterator"] == StaticIterator && dynamic["labels"] == nil {
					w.blocks(name, nil, dynamic["content"], content)
				} else {
					w.block("dynamic", []string{name}, dynamic, layout{keywords: keywords{"iterator": reference, "content": content}})
				}
			}
		}
	}
}

// objects returns the bodies in data, which JSON may give as one object or as an array.
func (w *writer) objects(data any) (bodies []map[string]any) {
	for _, element := range elements(data) {
		if body, ok := element.(map[string]any); ok {
			bodies = append(bodies, body)
		} else if element != nil {
			w.refuse("holds a plain value where Terraform takes a block")
		}
	}
	return bodies
}

func elements(data any) []any {
	if list, isList := data.([]any); isList {
		return list
	}
	return []any{data}
}

func mayBeBlocks(data any) bool {
	return slices.ContainsFunc(elements(data), func(element any) bool {
		_, isObject := element.(map[string]any)
		return isObject
	})
}

// isIdentifier spares the usual names HCL's lexer, which is slow.
func isIdentifier(name string) bool {
	return name != "" && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz_") == "" || hclsyntax.ValidIdentifier(name)
}

package tree

import (
	"github.com/kubesynth/kubesynth/internal/core/schema"
	"github.com/kubesynth/kubesynth/internal/tokens"
)

// Encoding says how to write the values that cdktf and Terraform spell differently.
type Encoding struct {
	// Null returns what stands for null, since jsii drops a nil. Unset, null is nil.
	Null func() any
	// Templates writes every token as a string, not in the encoding that it came in.
	Templates bool
	// ForJavaScript spells the key "__proto__", which an object would lose, as a template.
	ForJavaScript bool
	// masks writes what a Correction has masked as a call of sensitive.
	masks bool
}

// Body returns an object in Terraform's JSON syntax, and nil for any other value.
func (n *Node) Body(encoding Encoding) map[string]any {
	if n.isKeyed() {
		return n.JSON(encoding).(map[string]any)
	}
	if n.kind != objectKind {
		return nil
	}
	body := make(map[string]any, len(n.children))
	for _, child := range n.children {
		switch {
		case child.kind == faultKind:
		case child.field.Block:
			child.addBlocks(body, encoding)
		default:
			body[child.field.Name] = child.JSON(encoding)
		}
	}
	if n.typ.Struct.Complete {
		for _, field := range n.typ.Struct.Fields {
			if _, set := body[field.Name]; !set {
				body[field.Name] = encoding.null()
			}
		}
	}
	return body
}

// JSON returns the value of an attribute in Terraform's JSON syntax.
func (n *Node) JSON(encoding Encoding) any {
	if n.masked && encoding.masks {
		return "${sensitive(" + n.Inline() + ")}"
	}
	switch n.kind {
	case stringKind:
		return n.template
	case numberKind:
		return n.number
	case boolKind:
		return n.truth
	case expressionKind:
		if encoding.Templates {
			return n.template
		}
		return n.source
	case listKind:
		return n.listJSON(encoding)
	case mapKind:
		entries := make(map[string]any, len(n.children))
		for _, entry := range n.children {
			if entry.kind != faultKind {
				entries[encoding.key(entry.key)] = entry.JSON(encoding)
			}
		}
		return entries
	case objectKind:
		if n.typ.Struct.Tuple {
			return n.tupleJSON(encoding)
		}
		return n.Body(encoding)
	case repeatKind:
		return "${one(" + n.elementsSource() + ")}"
	default:
		return encoding.null()
	}
}

func (n *Node) listJSON(encoding Encoding) any {
	if n.hasDynamicItems() {
		return n.concatenation(encoding)
	}
	list := make([]any, 0, len(n.children))
	for _, element := range n.children {
		if element.kind != faultKind {
			list = append(list, element.JSON(encoding))
		}
	}
	return list
}

func (n *Node) tupleJSON(encoding Encoding) []any {
	tuple := make([]any, len(n.typ.Struct.Fields))
	for i, field := range n.typ.Struct.Fields {
		tuple[i] = n.At(field.Name).JSON(encoding)
	}
	return tuple
}

// addBlocks writes a block field into the body that holds it. A null block is no block.
func (n *Node) addBlocks(body map[string]any, encoding Encoding) {
	name := n.field.Name
	switch {
	case n.kind == nullKind:
	case n.kind == objectKind:
		body[name] = n.Body(encoding)
	case n.unknown || n.hasDynamicItems():
		addDynamic(body, name, n.dynamicBlocks(encoding))
	case n.typ.Kind == schema.Map:
		labelled := make(map[string]any, len(n.children))
		for _, block := range n.children {
			if block.kind == objectKind {
				labelled[block.key] = block.Body(encoding)
			}
		}
		body[name] = labelled
	default:
		blocks := make([]any, 0, len(n.children))
		for _, block := range n.children {
			if block.kind == objectKind {
				blocks = append(blocks, block.Body(encoding))
			}
		}
		body[name] = blocks
	}
}

func (e Encoding) key(key string) string {
	if e.ForJavaScript && key == "__proto__" {
		return tokens.Disguise(key)
	}
	return key
}

func (e Encoding) null() any {
	if e.Null == nil {
		return nil
	}
	return e.Null()
}

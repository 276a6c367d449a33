package tree

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/core/hcl"
	"github.com/kubesynth/kubesynth/internal/core/schema"
)

func (n *Node) hasDynamicItems() bool {
	return slices.ContainsFunc(n.children, func(item *Node) bool { return item.kind == repeatKind || item.kind == spreadKind })
}

func addDynamic(body map[string]any, name string, blocks any) {
	dynamic, _ := body["dynamic"].(map[string]any)
	if dynamic == nil {
		dynamic = map[string]any{}
		body["dynamic"] = dynamic
	}
	dynamic[name] = blocks
}

// dynamicBlocks writes every block of a field as a dynamic one. cdktf sorts JSON keys, so static
// blocks keep their place among dynamic ones only inside the same array.
func (n *Node) dynamicBlocks(encoding Encoding) any {
	items := n.children
	if n.unknown {
		items = []*Node{n}
	}
	var blocks []any
	for _, item := range items {
		var block map[string]any
		switch item.kind {
		case objectKind:
			block = map[string]any{"for_each": []any{true}, "iterator": hcl.StaticIterator, "content": item.Body(encoding)}
		case repeatKind:
			block = map[string]any{"for_each": item.collection.JSON(encoding), "iterator": item.template, "content": item.children[0].Body(encoding)}
		case spreadKind:
			block = filledBlock(item.typ, item.collection.Inline(), "from_"+n.field.Name)
		default:
			continue
		}
		if n.kind == mapKind {
			block["labels"] = []any{item.key}
		}
		blocks = append(blocks, block)
	}
	if len(blocks) == 1 {
		return blocks[0]
	}
	return blocks
}

// filledBlock copies an expression into blocks, member by member, since Terraform takes no
// expression in a block's place. The expression may be null, one object or a list of them, which
// is how a reference to another resource's block reads.
func filledBlock(typ *schema.Type, source, iterator string) map[string]any {
	content := map[string]any{}
	for _, field := range typ.Innermost().Fields {
		member := memberSource(iterator, field)
		if field.Block {
			addDynamic(content, field.Name, filledBlock(field.Type, member, "from_"+field.Name))
		} else {
			content[field.Name] = "${" + member + "}"
		}
	}
	block := map[string]any{"iterator": iterator, "content": content}
	if typ.Kind == schema.Map {
		block["for_each"], block["labels"] = "${merge("+source+")}", []any{"${" + iterator + ".key}"}
	} else {
		block["for_each"] = blocksIn(source)
	}
	return block
}

func memberSource(iterator string, field *schema.Field) string {
	return fmt.Sprintf("try(%s.value.%s, null)", iterator, field.Name)
}

func blocksIn(source string) string {
	return "${[for block in flatten([" + source + "]) : block if block != null]}"
}

// unfold turns a block that an expression fills into the dynamic block that filledBlock would write for it.
func (n *Node) unfold() {
	if n.kind != spreadKind {
		return
	}
	content := &Node{kind: objectKind, typ: n.typ, parent: n}
	n.kind, n.template, n.children = repeatKind, "from_"+cmp.Or(n.field, n.parent.field).Name, []*Node{content}
	source := n.collection.Inline()
	n.collection = &Node{parent: n}
	n.collection.fillDynamic(blocksIn(source))
	for _, field := range n.typ.Struct.Fields {
		member, template := content.adopt(content.At(field.Name)), "${"+memberSource(n.template, field)+"}"
		if field.Block {
			member.kind, member.unknown, member.collection = spreadKind, true, &Node{parent: member}
			member = member.collection
		}
		member.fillDynamic(template)
	}
}

// concatenation writes a list attribute with dynamic elements as one expression.
func (n *Node) concatenation(encoding Encoding) any {
	if only := n.children[0]; len(n.children) == 1 && only.kind == spreadKind {
		return only.collection.JSON(encoding)
	}
	parts := make([]string, len(n.children))
	for i, element := range n.children {
		parts[i] = element.elementsSource()
	}
	return "${concat(" + strings.Join(parts, ", ") + ")}"
}

// elementsSource returns HCL for the list of the elements that a node stands for.
func (n *Node) elementsSource() string {
	switch n.kind {
	case spreadKind:
		return n.collection.Inline()
	case repeatKind:
		return n.forEach(n.children[0])
	default:
		return "[" + n.Inline() + "]"
	}
}

// forEach returns HCL for the list of what a value in a dynamic block's content is in each repetition.
func (n *Node) forEach(value *Node) string {
	return fmt.Sprintf("[for %s in [for key, value in %s : { key = key, value = value }] : %s]", n.template, n.collection.Inline(), value.Inline())
}

// Content returns the block that a dynamic one repeats, and any other node as it is.
func (n *Node) Content() *Node {
	if n != nil && n.kind == repeatKind {
		return n.children[0]
	}
	return n
}

// InDynamicBlock reports whether the value may read an iterator.
func (n *Node) InDynamicBlock() bool {
	return n.parent != nil && (n.parent.kind == repeatKind || n.parent.InDynamicBlock())
}

// Attribute returns an attribute of a single block as JSON data that can stand anywhere beside that
// block, even if the block is dynamic. It is nil for one that is unset, or that only an override has.
func (n *Node) Attribute(name string) any {
	if n != nil && n.kind == spreadKind {
		return fmt.Sprintf("${try(flatten([%s])[0].%s, null)}", n.collection.Inline(), name)
	}
	switch value := n.Content().Get(name); {
	case value.IsAbsent() || value.kind == faultKind || value.kind == expressionKind && value.template == "":
		return nil
	case n.kind == repeatKind:
		return "${one(" + n.forEach(value) + ")}"
	default:
		return value.JSON(Encoding{Templates: true})
	}
}

// Expressions returns the template of each value and key, at or below the node, that only Terraform can tell.
func (n *Node) Expressions() (templates []string) {
	if _, known := n.Key(); !known {
		templates = append(templates, n.key)
	}
	if !n.unknown && (n.kind != listKind || !n.hasDynamicItems()) {
		for _, child := range n.children {
			templates = append(templates, child.Expressions()...)
		}
	} else if template, _ := n.JSON(Encoding{Templates: true}).(string); template != "" {
		templates = append(templates, template)
	}
	return templates
}

// Inline returns the value as HCL that can stand anywhere in an interpolation.
func (n *Node) Inline() string {
	return hcl.Inline(n.JSON(Encoding{Templates: true}))
}

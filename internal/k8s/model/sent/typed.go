package sent

import (
	"slices"

	"github.com/kubesynth/kubesynth/internal/core/schema"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
)

// The functions here return nil for what is not sent.

// appendFields adds the fields of a known block to the members of an object. That is its own, unless the block is an inline one.
func appendFields(members []*tree.Node, n *tree.Node, block, object *fields.Block) []*tree.Node {
	if isBlank(n, block) {
		return members
	}
	for _, field := range block.Fields {
		switch {
		case field.Terraform == nil:
			return members
		case field.Inline:
			if inner := n.Get(field.Terraform.Name); inner.IsUnknown() {
				members = append(members, tree.Opaque(inner).AsEntry(tree.UnknownKey))
			} else if inner.IsKnown() {
				members = appendFields(members, inner, field.Child, object)
			}
		case field.API.Name != "" && !field.NeverSent:
			value := conditional(n, field, block)
			if value != nil && object != block {
				members = append(members, value.AsField(object.Body.Struct.Field(field.API.Name)))
			} else if value != nil {
				members = append(members, value.AsField(field.Body))
			}
		}
	}
	return members
}

// conditional applies the conditions that a field's siblings put on it.
func conditional(owner *tree.Node, field *fields.Field, block *fields.Block) *tree.Node {
	n := owner.Get(field.Terraform.Name)
	if field.WriteOnly != "" {
		name := field.WriteOnly + "_revision"
		revision, known := attribute(owner.Get(name), block.Field(name)).(float64)
		if !known {
			return tree.Opaque(owner.At(field.WriteOnly))
		}
		if revision >= 1 {
			n = owner.Get(field.WriteOnly)
		}
	}
	value := valueOf(n, field)
	if field.OnlyIf == "" || value == nil {
		return value
	}
	switch holds, known := meets(owner.Get(field.OnlyIf), block.Field(field.OnlyIf), field.Is); {
	case !known:
		return tree.Opaque(n)
	case holds:
		return value
	default:
		return nil
	}
}

// meets reports whether an attribute has the wanted value, or a list has any block.
func meets(n *tree.Node, field *fields.Field, wanted string) (holds, known bool) {
	if field.Child != nil {
		count, known := n.Len()
		return count > 0, known || count > 0
	}
	value := attribute(n, field)
	return value == wanted, value != nil
}

func valueOf(n *tree.Node, field *fields.Field) *tree.Node {
	switch kind := field.Terraform.Type.Kind; {
	case n.Content() != n:
		return blocks([]*tree.Node{n}, n, field)
	case n.IsUnknown():
		return tree.Opaque(n)
	case kind == schema.String || kind == schema.Number || kind == schema.Bool:
		return scalar(n, field)
	case lacks(n) && field.SendsEmpty:
		return tree.Collect(field.Body.Type, n, nil)
	case lacks(n):
		return nil
	case field.Child != nil && n.IsList():
		return blocks(n.Items(), n, field)
	case field.Child != nil:
		return blocks([]*tree.Node{n}, n, field)
	case kind == schema.Map:
		return entries(n, field, func(entry *tree.Node) *tree.Node { return derived(converted(entry, schema.String), entry) })
	default:
		return list(n.Items(), n, field)
	}
}

// blocks takes one block or a list of them on either side.
func blocks(items []*tree.Node, n *tree.Node, field *fields.Field) *tree.Node {
	count, _ := n.Len()
	switch {
	case field.LostAfterBlank && isBlank(items[0], field.Child), field.LostIfSeveral && n.IsList() && count > 1:
		return nil
	case field.Split != nil:
		return split(items, n, field)
	case field.API.List:
		return list(items, n, field)
	default:
		return object(items[0], field.Child)
	}
}

// object takes an unknown block for any number of them, or none.
func object(n *tree.Node, block *fields.Block) *tree.Node {
	switch content := n.Content(); {
	case content != n:
		return tree.Repeated(n, object(content, block))
	case n.IsUnknown():
		return tree.Repeated(n, nil)
	}
	return tree.Collect(block.Body, n, appendFields(make([]*tree.Node, 0, len(n.Items())), n, block, block))
}

func list(items []*tree.Node, n *tree.Node, field *fields.Field) *tree.Node {
	if field.Terraform.Set {
		items = inSetOrder(items, field)
	}
	elements := make([]*tree.Node, 0, len(items))
	for _, item := range items {
		switch {
		case field.Child == nil:
			elements = append(elements, derived(inShape(converted(item, field.Terraform.Type.Elem.Kind), field.API.Shape), item))
		case !item.IsAbsent() && (!field.SkipsBlank || !isBlank(item, field.Child)):
			elements = append(elements, object(item, field.Child))
		}
	}
	return listOf(elements, n, field)
}

func listOf(elements []*tree.Node, n *tree.Node, field *fields.Field) *tree.Node {
	if len(elements) == 0 {
		return nil
	}
	return tree.Collect(field.Body.Type, n, elements)
}

// split makes an element of each block inside the sources.
func split(sources []*tree.Node, n *tree.Node, field *fields.Field) *tree.Node {
	var elements []*tree.Node
	for _, source := range sources {
		content := source.Content()
		if content.IsUnknown() {
			elements = append(elements, tree.Repeated(source, nil))
			continue
		}
		for _, name := range field.Split {
			parts, inner := []*tree.Node{content.Get(name)}, field.Child.Field(name)
			if parts[0].IsList() {
				parts = parts[0].Items()
			}
			for _, part := range parts {
				if part.IsAbsent() || isBlank(part, inner.Child) {
					continue
				}
				element := tree.Collect(field.Child.Body, content, []*tree.Node{object(part.Content(), inner.Child).AsField(inner.Body)})
				if source.IsUnknown() {
					element = tree.Repeated(source, element)
				} else if part.IsUnknown() {
					element = tree.Repeated(part, element)
				}
				elements = append(elements, element)
			}
		}
	}
	return listOf(elements, n, field)
}

// isBlank reports whether a block reaches the provider without any value, so that it sends no zeros for it.
func isBlank(n *tree.Node, block *fields.Block) bool {
	return !block.NeverBlank && n.IsKnown() && !slices.ContainsFunc(n.Items(), func(value *tree.Node) bool { return !lacks(value) })
}

// lacks reports whether a value is certainly unset, or an empty string, list or map.
func lacks(n *tree.Node) bool {
	text, isText := n.Text()
	return n.IsAbsent() || isText && text == "" || (n.IsList() || n.IsMap()) && len(n.Items()) == 0
}

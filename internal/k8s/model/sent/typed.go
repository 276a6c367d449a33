package sent

import (
	"slices"

	"github.com/kubesynth/kubesynth/internal/core/schema"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
)

// A translation is the walk of one typed config. Its methods return nil for what is not sent.
type translation struct {
	// path leads to the value in the body that is being made.
	path []step
	// moves has the Go path of each value that is not where the table of fields would put it.
	moves map[string]string
}

// fill adds the fields of a known block to a body.
func (t *translation) fill(body map[string]any, n *tree.Node, block *fields.Block) {
	if isBlank(n, block) {
		return
	}
	for _, field := range block.Fields {
		switch {
		case field.Terraform == nil:
			return
		case field.Inline:
			t.fillInline(body, n.Get(field.Terraform.Name), field.Child)
		case field.API.Name != "" && !field.NeverSent:
			t.enter(step{name: field.API.Name})
			if value := t.field(n, field, block); value != nil {
				body[field.API.Name] = value
			}
			t.leave()
		}
	}
}

func (t *translation) fillInline(body map[string]any, n *tree.Node, block *fields.Block) {
	if n.IsUnknown() {
		body[model.UnknownKey] = unknown(n)
	} else if n.IsKnown() {
		t.fill(body, n, block)
	}
}

// field applies the conditions that a field's siblings put on it.
func (t *translation) field(owner *tree.Node, field *fields.Field, block *fields.Block) any {
	n := owner.Get(field.Terraform.Name)
	if field.WriteOnly != "" {
		revision := field.WriteOnly + "_revision"
		switch number := attribute(owner.Get(revision), block.Field(revision)).(type) {
		case model.Unknown:
			return model.Unknown{Sensitive: true}
		case float64:
			if number >= 1 {
				n = owner.Get(field.WriteOnly)
				t.moved(owner.At(field.WriteOnly))
			}
		}
	}
	value := t.value(n, field)
	if field.OnlyIf == "" || value == nil {
		return value
	}
	switch holds, known := meets(owner.Get(field.OnlyIf), block.Field(field.OnlyIf), field.Is); {
	case !known:
		return model.Unknown{}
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
	return value == wanted, !isUnknown(value)
}

func (t *translation) value(n *tree.Node, field *fields.Field) any {
	switch kind := field.Terraform.Type.Kind; {
	case n.IsUnknown():
		return unknown(n)
	case kind == schema.String || kind == schema.Number || kind == schema.Bool:
		return scalar(n, field)
	case lacks(n) && field.SendsEmpty:
		return map[string]any{}
	case lacks(n):
		return nil
	case field.Child != nil:
		return t.blocks(n, field)
	case kind == schema.Map:
		return entries(n)
	default:
		return t.list(n.Items(), field)
	}
}

// blocks takes one block or a list of them on either side.
func (t *translation) blocks(n *tree.Node, field *fields.Field) any {
	blocks := []*tree.Node{n}
	if n.IsList() {
		blocks = n.Items()
	}
	count, _ := n.Len()
	switch {
	case field.LostAfterBlank && isBlank(blocks[0], field.Child), field.LostIfSeveral && n.IsList() && count > 1:
		return nil
	case field.Split != nil:
		return t.split(blocks, field)
	case field.API.List:
		return t.list(blocks, field)
	default:
		return t.object(blocks[0], field.Child)
	}
}

func (t *translation) object(n *tree.Node, block *fields.Block) any {
	if n.IsUnknown() {
		return unknown(n)
	}
	body := map[string]any{}
	t.fill(body, n, block)
	return body
}

func (t *translation) list(items []*tree.Node, field *fields.Field) any {
	written := items
	if field.Terraform.Set {
		items = inSetOrder(items, field)
	}
	list := make([]any, 0, len(items))
	for _, item := range items {
		if field.Child != nil && (item.IsAbsent() || field.SkipsBlank && isBlank(item, field.Child)) {
			continue
		}
		t.enter(step{index: len(list)})
		if item != written[len(list)] {
			t.moved(item)
		}
		switch {
		case item.IsUnknown():
			list = append(list, unknownElement(item, field.Child != nil))
		case field.Child != nil:
			list = append(list, t.object(item, field.Child))
		default:
			list = append(list, element(item, field))
		}
		t.leave()
	}
	if len(list) == 0 {
		return nil
	}
	return list
}

// split makes an element of each block inside the sources.
func (t *translation) split(sources []*tree.Node, field *fields.Field) any {
	var list []any
	for _, source := range sources {
		if source.IsUnknown() {
			list = append(list, unknownElement(source, true))
			continue
		}
		for _, name := range field.Split {
			parts, inner := []*tree.Node{source.Get(name)}, field.Child.Field(name)
			if parts[0].IsList() {
				parts = parts[0].Items()
			}
			for _, part := range parts {
				if part.IsUnknown() {
					list = append(list, unknownElement(part, true))
				} else if part.IsKnown() && !isBlank(part, inner.Child) {
					t.enter(step{index: len(list)})
					t.moved(source)
					t.enter(step{name: inner.API.Name})
					t.moved(part)
					list = append(list, map[string]any{inner.API.Name: t.object(part, inner.Child)})
					t.leave()
					t.leave()
				}
			}
		}
	}
	if list == nil {
		return nil
	}
	return list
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

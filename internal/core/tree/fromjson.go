package tree

import (
	"maps"
	"slices"

	"github.com/kubesynth/kubesynth/internal/core/hcl"
	"github.com/kubesynth/kubesynth/internal/core/schema"
)

// FromJSON returns the tree of a block in Terraform's JSON syntax, whose strings are templates. It
// leaves out what the plan has no field for. A value of a type that JSON lacks becomes an unknown
// one, whose Source it is. Such a tree has no Go structs, and serves only to be read.
func FromJSON(body map[string]any, plan *schema.Struct) *Node {
	root := &Node{typ: &schema.Type{Kind: schema.Object, Struct: plan}}
	root.readObject(body)
	return root
}

// dynamicBlock is one block under the key "dynamic".
type dynamicBlock map[string]any

func (n *Node) read(data any) {
	switch data := data.(type) {
	case nil, string, float64, bool:
		n.fillDynamic(data)
	case []any:
		n.readList(data)
	case map[string]any:
		if n.typ.Kind == schema.Object {
			n.readObject(data)
		} else {
			n.readMap(data)
		}
	case Unknown:
		n.fillUnknown(data)
	case int64:
		n.fillDynamic(Normalize(data))
	case dynamicBlock:
		n.kind, n.unknown, n.collection = spreadKind, true, &Node{typ: schema.Any, parent: n}
		n.collection.read(data["for_each"])
	default:
		n.fillToken("", data)
	}
}

func (n *Node) readList(list []any) {
	switch {
	case n.typ.Kind != schema.Object:
		n.kind = listKind
		for i, element := range n.makeChildren(len(list)) {
			element.index = int32(i)
			element.read(list[i])
		}
	case len(list) > 0:
		n.read(list[0])
	}
}

func (n *Node) readMap(entries map[string]any) {
	n.kind = mapKind
	keys := slices.Sorted(maps.Keys(entries))
	for i, entry := range n.makeChildren(len(keys)) {
		entry.key = keys[i]
		entry.read(entries[keys[i]])
	}
}

func (n *Node) readObject(body map[string]any) {
	n.kind = objectKind
	var set []*schema.Field
	var values []any
	for _, field := range n.typ.Struct.Fields {
		value := body[field.Name]
		if field.Block {
			value = blocksOf(body, field.Name)
		}
		if value != nil {
			set, values = append(set, field), append(values, value)
		}
	}
	for i, child := range n.makeChildren(len(set)) {
		child.typ, child.field = set[i].Type, set[i]
		child.read(values[i])
	}
}

// blocksOf returns a field's static and dynamic blocks in the order of their keys, or nil.
func blocksOf(body map[string]any, name string) any {
	var dynamic []any
	for _, group := range listed(body["dynamic"]) {
		byName, _ := group.(map[string]any)
		for _, block := range listed(byName[name]) {
			if block, _ := block.(map[string]any); block["iterator"] == hcl.StaticIterator {
				dynamic = append(dynamic, block["content"])
			} else {
				dynamic = append(dynamic, dynamicBlock(block))
			}
		}
	}
	static := listed(body[name])
	switch {
	case len(static)+len(dynamic) == 0:
		return nil
	case name < "dynamic":
		return slices.Concat(static, dynamic)
	default:
		return slices.Concat(dynamic, static)
	}
}

// listed undoes the short form in which one block stands for a list of one.
func listed(blocks any) []any {
	if list, isList := blocks.([]any); isList || blocks == nil {
		return list
	}
	return []any{blocks}
}

// Expression returns an unknown value as it was written, where that is one template. For a dynamic
// block it returns what that runs over, and spread.
func (n *Node) Expression() (template string, spread bool) {
	switch {
	case n.kind == faultKind:
		return "", true
	case n.collection != nil:
		template, _ = n.collection.Expression()
		return template, true
	default:
		return n.template, n.kind == spreadKind
	}
}

package tree

import (
	"maps"
	"slices"

	"github.com/kubesynth/kubesynth/internal/core/schema"
	"github.com/kubesynth/kubesynth/internal/tokens"
)

// Planned is a value in a plan, with the two trees that mark its parts. A mark of true holds for all below it.
type Planned struct{ Value, Unknown, Sensitive any }

// FromPlan returns the tree of a resource in a plan. It leaves out what the schema has no field for.
// A sensitive value is known, and marked.
func FromPlan(planned Planned, fields *schema.Struct) *Node {
	root := &Node{typ: &schema.Type{Kind: schema.Object, Struct: fields}}
	root.readPlanned(planned)
	return root
}

// Tree is [FromPlan] for a value whose schema is not at hand.
func (p Planned) Tree() *Node {
	root := &Node{typ: schema.Any}
	root.readPlanned(p)
	return root
}

func (p Planned) part(pick func(any) any) Planned {
	return Planned{pick(p.Value), pick(p.Unknown), pick(p.Sensitive)}
}

func (p Planned) entry(key string) Planned {
	return p.part(func(whole any) any {
		entries, _ := whole.(map[string]any)
		return entries[key]
	})
}

func (p Planned) element(index int) Planned {
	return p.part(func(whole any) any {
		if list, _ := whole.([]any); index < len(list) {
			return list[index]
		}
		return nil
	})
}

func (n *Node) readPlanned(p Planned) {
	n.sensitive = n.sensitive || p.Sensitive == true
	list, isList := p.Value.([]any)
	entries, isMap := p.Value.(map[string]any)
	switch {
	case p.Unknown == true:
		n.kind, n.unknown = expressionKind, true
	case isList && n.typ.Kind == schema.Object: // A plan has one block as a list.
		if len(list) > 0 {
			n.readPlanned(p.element(0))
		}
	case isList && n.typ.Kind != schema.List && n.typ.Kind != schema.Dynamic, isMap && n.typ.Kind == schema.List: // No provider plans that.
		n.kind, n.unknown = expressionKind, true
	case isList:
		n.kind = listKind
		for i, element := range n.makeChildren(len(list)) {
			element.index = int32(i)
			element.readPlanned(p.element(i))
		}
	case isMap:
		n.readPlannedEntries(p, entries)
	default:
		n.fillDynamic(Normalize(Escaped(p.Value)))
	}
}

func (n *Node) readPlannedEntries(p Planned, entries map[string]any) {
	// The value lacks the keys of unknown entries.
	unknown, _ := p.Unknown.(map[string]any)
	keys := slices.AppendSeq(slices.Collect(maps.Keys(entries)), maps.Keys(unknown))
	slices.Sort(keys)
	n.kind = mapKind
	if n.typ.Kind == schema.Object && !n.typ.Struct.Keyed {
		n.kind = objectKind
	}
	for _, key := range slices.Compact(keys) {
		entry := &Node{typ: elementType(n.typ), field: n.typ.Struct.Field(key), parent: n}
		if n.kind == mapKind {
			entry.key = tokens.Literal(key)
		}
		if entry.field != nil {
			entry.typ = entry.field.Type
		} else if n.kind == objectKind {
			continue
		}
		if entry.readPlanned(p.entry(key)); n.kind == mapKind || !entry.IsAbsent() {
			n.children = append(n.children, entry)
		}
	}
}

// Evaluate gives each unknown value the one that a plan of the same config has for it. A list whose
// items cannot be paired with the plan's is taken whole.
func (n *Node) Evaluate(planned *Node) {
	_, isCounted := n.Len()
	_, hasAllKeys := n.Keys()
	isPaired := !n.unknown && (n.kind == objectKind || isCounted && hasAllKeys && (n.field == nil || !n.field.Set))
	switch {
	case planned.IsUnknown() || !n.HoldsUnknown():
	case isPaired:
		for _, child := range n.children {
			if key, _ := child.Key(); n.kind == listKind {
				child.Evaluate(planned.Descend(int(child.index)))
			} else {
				child.Evaluate(planned.Descend(key))
			}
		}
	default:
		*n = Node{
			typ: n.typ, field: n.field, parent: n.parent, key: n.key, index: n.index, sensitive: n.sensitive || planned.IsSensitive(),
			kind: max(planned.kind, nullKind), template: planned.template, text: planned.text, number: planned.number, truth: planned.truth, children: planned.children,
		}
		for _, child := range n.children {
			child.parent = n
		}
	}
}

// HoldsUnknown reports whether the value, or any value or key in it, is unknown.
func (n *Node) HoldsUnknown() bool {
	return n.IsUnknown() || slices.ContainsFunc(n.Items(), func(member *Node) bool {
		_, known := member.Key()
		return !known || member.HoldsUnknown()
	})
}

// Secrets returns the text of each string and number that is marked as sensitive.
func (p Planned) Secrets() (texts []string) {
	if p.Sensitive == nil {
		return nil
	}
	p.Tree().Walk(func(n *Node) {
		if text, _ := n.AsText(); text != "" && n.kind != boolKind && n.IsSensitive() {
			texts = append(texts, text)
		}
	})
	return texts
}

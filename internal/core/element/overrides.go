package element

import (
	"maps"
	"reflect"
	"slices"
	"strconv"

	"github.com/kubesynth/kubesynth/internal/core/placeholder"
	"github.com/kubesynth/kubesynth/internal/core/schema"
	"github.com/kubesynth/kubesynth/internal/core/tree"
)

// Tree returns that of the config with some overrides merged in, as cdktf will merge them. One that
// the Go types cannot hold makes its place unknown.
func (e *Element) Tree(overrides []map[string]any) *tree.Node {
	if overrides == nil {
		return tree.Build(e.config.Interface()).SetOrigin(e.Origin)
	}
	scratch := &Element{config: tree.Clone(e.config)}
	merger := merger{}
	for _, each := range overrides {
		merger.mergeInto(&Place{element: scratch, typ: e.root.typ}, each, nil)
	}
	root := tree.Build(scratch.config.Interface()).SetOrigin(e.Origin)
	for _, path := range merger.unknown {
		root.OverrideSteps(path)
	}
	return root
}

func entriesOf(data any) map[string]any {
	entries, _ := data.(map[string]any)
	return entries
}

type merger struct{ unknown [][]string }

// mergeInto merges members into the block, the map or the list at a place.
func (m *merger) mergeInto(p *Place, members map[string]any, path []string) {
	for _, name := range slices.Sorted(maps.Keys(members)) {
		below := append(slices.Clip(path), name)
		switch index, err := strconv.Atoi(name); {
		case p.typ.Kind == schema.Map:
			m.merge(p.Key(&name), members[name], below)
		case p.typ.Kind == schema.List && err == nil && p.Index(new(float64(index))).read().IsValid():
			m.merge(p.Index(new(float64(index))), members[name], below)
		case p.typ.Struct.Field(name) != nil:
			m.merge(p.Attribute(name), members[name], below)
		case name == "dynamic" && len(entriesOf(members[name])) > 0:
			for block := range entriesOf(members[name]) {
				m.unknown = append(m.unknown, append(slices.Clip(below), block))
			}
		default:
			m.unknown = append(m.unknown, below)
		}
	}
}

func (m *merger) merge(p *Place, data any, path []string) {
	current := p.read()
	members, isObject := data.(map[string]any)
	switch {
	case p.typ.Kind == schema.Dynamic:
		var held any
		if current.IsValid() {
			held = tree.Normalize(current.Interface())
		}
		p.set(deepMerge(held, data))
		return
	case data == nil, isObject && len(members) == 0, current.IsValid() && placeholder.Lookup(current) != nil:
	case isObject && current.IsValid() && (p.typ.Elem != nil || p.typ.Kind == schema.Object):
		m.mergeInto(p, members, path)
		return
	default:
		value, err := tree.DecodeValue(data, p.typ)
		if err != nil {
			break
		}
		if list := reflect.Indirect(value); p.typ.Kind == schema.List && current.IsValid() {
			reflect.Indirect(current).Set(reflect.AppendSlice(reflect.Indirect(current), list))
		} else {
			p.write(value)
		}
		return
	}
	m.unknown = append(m.unknown, path)
}

// deepMerge joins objects member by member, and arrays end to end.
func deepMerge(target, source any) any {
	list, isList := target.([]any)
	switch source := source.(type) {
	case []any:
		return slices.Concat(list, source)
	case map[string]any:
		if isList {
			for name, member := range source {
				if index, err := strconv.Atoi(name); err == nil && index >= 0 && index < len(list) {
					list[index] = deepMerge(list[index], member)
				}
			}
			return list
		}
		merged := map[string]any{}
		maps.Copy(merged, entriesOf(target))
		for name, member := range source {
			merged[name] = deepMerge(merged[name], member)
		}
		return merged
	default:
		return source
	}
}

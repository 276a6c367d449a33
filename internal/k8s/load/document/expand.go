package document

import (
	"fmt"
	"reflect"

	"go.yaml.in/yaml/v3"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/tree"
)

// nodeBytes is what one value costs against MaxAliasBytes, on top of its text.
const nodeBytes = 16

var tooDeep = fmt.Sprintf("nested deeper than the limit of %d levels", MaxDepth)

// An expander turns parsed nodes into values, following aliases and merge keys.
type expander struct {
	aliasBudget  int
	lastKeyHolds bool
	// entries has the answers of kubectl's library.
	entries map[string]map[string]any
}

func faultAt(node *yaml.Node, path tree.Path, message string) *diag.Finding {
	return &diag.Finding{Position: diag.Position{Line: node.Line}, Path: path.String(), Message: message}
}

// spend counts a node against MaxAliasBytes if an alias led to it.
func (e *expander) spend(node *yaml.Node, aliased bool) *diag.Finding {
	if aliased {
		if e.aliasBudget -= nodeBytes + len(node.Value); e.aliasBudget < 0 {
			return faultAt(node, nil, fmt.Sprintf("aliases expand to more than the limit of %d MiB", MaxAliasBytes>>20))
		}
	}
	return nil
}

func (e *expander) expand(node *yaml.Node, path tree.Path, aliased bool) (any, *diag.Finding) {
	if len(path) > MaxDepth {
		return nil, faultAt(node, nil, tooDeep)
	}
	if fault := e.spend(node, aliased); fault != nil {
		return nil, fault
	}
	switch node.Kind {
	case yaml.AliasNode:
		return e.expand(node.Alias, path, true)
	case yaml.MappingNode:
		return e.mapping(node, path, aliased)
	case yaml.SequenceNode:
		items := make([]any, len(node.Content))
		for i, item := range node.Content {
			var fault *diag.Finding
			if items[i], fault = e.expand(item, append(path, i), aliased); fault != nil {
				return nil, fault
			}
		}
		return items, nil
	default:
		return e.scalar(node, path)
	}
}

func (e *expander) mapping(node *yaml.Node, path tree.Path, aliased bool) (any, *diag.Finding) {
	entries := make(map[string]any, len(node.Content)/2)
	var inherited map[string]bool
	for i := 0; i < len(node.Content); i += 2 {
		keyNode := node.Content[i]
		key, fault := e.key(keyNode, path, aliased)
		if fault != nil {
			return nil, fault
		}
		value, fault := e.expand(node.Content[i+1], append(path, key), aliased)
		if fault != nil {
			return nil, fault
		}
		if keyNode.Tag == "!!merge" {
			if inherited == nil {
				inherited = map[string]bool{}
			}
			if !merge(entries, inherited, value) {
				return nil, faultAt(keyNode, path, "<< takes a mapping or a list of mappings")
			}
			continue
		}
		// Charts often repeat a label, which is harmless while the values agree.
		if earlier, set := entries[key]; set && !inherited[key] && !e.lastKeyHolds && !reflect.DeepEqual(earlier, value) {
			return nil, faultAt(keyNode, append(path, key), "set twice with different values; remove one, or put --- between two objects")
		}
		delete(inherited, key)
		entries[key] = value
	}
	return entries, nil
}

// merge applies a << key as kubectl does: it replaces the keys above it, and the first mapping of
// a list wins.
func merge(entries map[string]any, inherited map[string]bool, value any) bool {
	sources, isList := value.([]any)
	if !isList {
		sources = []any{value}
	}
	for i := len(sources) - 1; i >= 0; i-- {
		source, ok := sources[i].(map[string]any)
		if !ok {
			return false
		}
		for key, value := range source {
			entries[key], inherited[key] = value, true
		}
	}
	return true
}

package tftest

import (
	"strings"

	"github.com/kubesynth/kubesynth/internal/core/inspect"
)

// WithGuards returns the stack with the blocks that a synth adds to guard its data and its cluster.
// Otherwise counts, golden files, plans and [Stack.JSON] leave those out.
func (s *Stack) WithGuards() *Stack {
	guarded := *s
	guarded.document, guarded.blocks = s.guarded, blocksOf(s.guarded)
	return &guarded
}

func removeGuards(document map[string]any, guards inspect.Guards) {
	for keyword, blocks := range map[string]map[string]any{"resource": guards.Resources, "data": guards.DataSources, "locals": guards.Locals} {
		for address := range blocks {
			prune(document, strings.Split(keyword+"."+address, "."))
		}
	}
	for _, edit := range guards.Edits {
		if typeName, id, _ := strings.Cut(edit.Address, "."); typeName == "provider" {
			restore(object(document, typeName)[id], edit.Path, edit.Written)
		} else {
			restore(object(document, "resource", typeName, id), edit.Path, edit.Written)
		}
	}
	for keyword, added := range guards.Lists {
		blocks, _ := document[keyword].([]any)
		if document[keyword] = blocks[:len(blocks)-len(added)]; len(blocks) == len(added) {
			delete(document, keyword)
		}
	}
}

// restore puts back the value at a path. For nil it deletes the member, and an object that held nothing else.
func restore(holder any, path []any, written any) {
	members := object(holder)
	key, isKey := path[0].(string)
	switch {
	case !isKey:
		restore(holder.([]any)[path[0].(int)], path[1:], written)
	case len(path) > 1:
		if restore(members[key], path[1:], written); object(members[key]) != nil && len(object(members[key])) == 0 {
			delete(members, key)
		}
	case written == nil:
		delete(members, key)
	default:
		members[key] = written
	}
}

// prune deletes the member at a path, and each object that held nothing else.
func prune(members map[string]any, path []string) {
	if inner := object(members, path[0]); len(path) > 1 {
		if prune(inner, path[1:]); inner == nil || len(inner) > 0 {
			return
		}
	}
	delete(members, path[0])
}

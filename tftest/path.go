package tftest

import (
	"errors"
	"fmt"
	"maps"
	"math/big"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// unsetError is a path that is sound, but leads to nothing in its block.
type unsetError struct{ error }

// split returns the block with the longest address that starts a path, and the steps after it.
func (b *Blocks) split(path string) (start block, steps hcl.Traversal, err error) {
	var rest string
	for _, candidate := range b.blocks {
		if after, ok := cutAddress(path, candidate.address); ok && len(candidate.address) > len(start.address) {
			start, rest = candidate, after
		}
	}
	if start.address == "" {
		return start, nil, errors.New(b.notFound(path))
	}
	steps, problems := hclsyntax.ParseTraversalAbs([]byte("block"+rest), "", hcl.InitialPos)
	if problems.HasErrors() {
		return start, nil, fmt.Errorf(`%s is not a path: after the address come only .name, [0] and ["key"]`, path)
	}
	return start, steps[1:], nil
}

// nest returns the pattern of an object that has a path's names inside one another.
func nest(steps hcl.Traversal) (pattern any) {
	for _, step := range slices.Backward(steps) {
		if key := keyOf(step); key.Type() == cty.String {
			pattern = map[string]any{key.AsString(): pattern}
		}
	}
	return pattern
}

func (b *Blocks) lookup(path string) (any, error) {
	start, steps, err := b.split(path)
	if err != nil {
		return nil, err
	}
	value, at := start.body, start.address
	for _, step := range steps {
		switch key := keyOf(step); key.Type() {
		case cty.String:
			value, err = member(at, value, key.AsString())
			at = memberPath(at, key.AsString())
		default:
			index, accuracy := key.AsBigFloat().Int64()
			if accuracy != big.Exact {
				return nil, fmt.Errorf("%s is not a path: an index is a whole number", path)
			}
			value, err = indexed(at, value, index)
			at = fmt.Sprintf("%s[%d]", at, index)
		}
		if err != nil {
			return nil, err
		}
	}
	return value, nil
}

// pathAt returns the valuePath of a path that a test wrote.
func (b *Blocks) pathAt(path string) valuePath {
	start, steps, _ := b.split(path)
	at, value := pathOf(start.address), start.body
	for _, step := range steps {
		if key := keyOf(step); key.Type() == cty.String {
			at, value = b.member(at, key.AsString(), value), object(single(value))[key.AsString()]
		} else {
			index, _ := key.AsBigFloat().Int64()
			value, _ = indexed("", value, index)
		}
	}
	return at
}

func keyOf(step hcl.Traverser) cty.Value {
	if attribute, ok := step.(hcl.TraverseAttr); ok {
		return cty.StringVal(attribute.Name)
	}
	return step.(hcl.TraverseIndex).Key
}

func member(at string, value any, name string) (any, error) {
	switch value := single(value).(type) {
	case map[string]any:
		if found, ok := value[name]; ok {
			return found, nil
		}
		if object(value, "dynamic", name) != nil {
			return nil, fmt.Errorf("%s is a dynamic block, which only a plan expands", memberPath(at, name))
		}
		return nil, unsetError{fmt.Errorf("%s has no %q. It has: %s", at, name, listed(slices.Sorted(maps.Keys(value))))}
	case nil:
		return nil, unsetError{fmt.Errorf("%s is null", at)}
	case []any:
		if len(value) == 0 {
			return nil, unsetError{fmt.Errorf("%s is empty", at)}
		}
		return nil, fmt.Errorf("%s is a list of %d: pick one with an index before %q", at, len(value), name)
	default:
		return nil, fmt.Errorf("%s is not an object, so it has no %q", at, name)
	}
}

func indexed(at string, value any, index int64) (any, error) {
	list, ok := asList(value)
	switch {
	case value == nil:
		return nil, unsetError{fmt.Errorf("%s is null", at)}
	case !ok:
		return nil, fmt.Errorf("%s is not a list, so it has no [%d]", at, index)
	case index >= int64(len(list)):
		return nil, unsetError{fmt.Errorf("%s has no [%d]: its length is %d", at, index, len(list))}
	default:
		return list[index], nil
	}
}

func memberPath(path, name string) string {
	switch {
	case !hclsyntax.ValidIdentifier(name):
		return fmt.Sprintf("%s[%q]", path, name)
	case path == "":
		return name
	default:
		return path + "." + name
	}
}

// single unwraps a list of one object. A lone block is an object in a stack and a list in a
// plan; single and asList let either spelling stand for the other.
func single(value any) any {
	if list, ok := value.([]any); ok && len(list) == 1 && object(list[0]) != nil {
		return list[0]
	}
	return value
}

func asList(value any) ([]any, bool) {
	if object(value) != nil {
		return []any{value}, true
	}
	list, ok := value.([]any)
	return list, ok
}

// object returns the object at a path in JSON data, or nil.
func object(data any, path ...string) map[string]any {
	found, _ := data.(map[string]any)
	if len(path) == 0 {
		return found
	}
	return object(found[path[0]], path[1:]...)
}

package updates

import (
	"maps"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
)

// A difference is a place, in the API's spelling, where an update changes an object.
type difference struct {
	// path has strings and ints, and field only the strings, joined by dots.
	path  []any
	field string
	// certain is false where the new value is unknown.
	certain bool
}

// differsIn returns a difference in a field such as "spec.selector", or nil. It prefers a certain one.
func (c *Change) differsIn(field string, except ...string) (found *difference) {
	if !c.compared {
		c.compared = true
		c.compareObjects(c.Before.Body, c.After.Body, rootOf(c.After), nil)
	}
	for i, d := range c.differences {
		within := func(outer string) bool { return strings.HasPrefix(d.field+".", outer+".") }
		if within(field) && !slices.ContainsFunc(except, within) && (found == nil || d.certain && !found.certain) {
			found = &c.differences[i]
		}
	}
	return found
}

// rootOf returns the fields of an object's kind, or nil.
func rootOf(o *model.Object) *fields.Block {
	if resource := fields.ResourceFor(o.Get("apiVersion").Text(), o.Kind.Name); resource != nil {
		return resource.Root()
	}
	return nil
}

func (c *Change) compareObjects(before, after map[string]any, block *fields.Block, path []any) {
	for _, key := range allKeys(before, after) {
		field, _ := block.APIField(key)
		if before[key] == nil && isImplied(after, key, block) || after[key] == nil && isImplied(before, key, block) {
			continue
		}
		c.compare(before[key], after[key], field, append(path, key))
	}
}

// isImplied reports whether an object means the same without one of its values.
func isImplied(holder map[string]any, key string, block *fields.Block) bool {
	field, _ := block.APIField(key)
	switch {
	case field == nil:
		return IsZero(holder[key])
	case field.API.Pointer && field.API.Shape == fields.Bool: // Here a default is usually the provider's alone.
		return holder[key] == nil || isServerDefault(block, field, holder[key], holder)
	default:
		return IsZero(holder[key]) && (!field.API.Pointer || field.Child != nil) || isDefault(block, field, holder[key], holder)
	}
}

func (c *Change) compare(before, after any, field *fields.Field, path []any) {
	oldList, wasList := before.([]any)
	newList, isList := after.([]any)
	oldMap, newMap := asMap(before), asMap(after)
	switch {
	case isUnknown(after):
		c.addDifference(path, false)
	case (wasList || isList) && len(oldList) != len(newList):
		c.addDifference(path, !slices.ContainsFunc(newList, isUnknown))
	case wasList || isList:
		for i := range newList {
			c.compare(oldList[i], newList[i], field, append(path, i))
		}
	case oldMap == nil && newMap == nil:
		if (before == nil) != (after == nil) || !sameScalar(before, after, field) {
			c.addDifference(path, true)
		}
	case field == nil:
		c.compareObjects(oldMap, newMap, nil, path)
	case field.API.Map:
		for _, key := range allKeys(oldMap, newMap) {
			c.compare(oldMap[key], newMap[key], field, append(path, key))
		}
	default:
		c.compareObjects(oldMap, newMap, field.Child, path)
	}
}

func (c *Change) addDifference(path []any, certain bool) {
	var names []string
	for _, step := range path {
		if name, isName := step.(string); isName {
			names = append(names, name)
		}
	}
	c.differences = append(c.differences, difference{slices.Clone(path), strings.Join(names, "."), certain})
}

func allKeys(a, b map[string]any) []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(keys)
	return slices.Compact(keys)
}

package element

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/kubesynth/kubesynth/internal/core/tree"
)

// declares reports whether the stack has an address such as var.region.
func (s *Stack) declares(address string) bool {
	path := strings.Split(address, ".")
	switch path[0] {
	case "var":
		path[0] = "variable"
	case "local":
		path[0] = "locals"
	case "module", "data", "ephemeral":
	default:
		path = slices.Insert(path, 0, "resource")
	}
	last := len(path) - 1
	_, declared := dig(s.Render(), path[:last]...)[path[last]]
	return declared || s.Render() == nil
}

// overriddenIn returns the paths in a member that the stack's own overrides changed.
// cdktf keeps those private, so they show only as a difference in the result.
func (s *Stack) overriddenIn(m *Member) []string {
	if m.Keyword == Provider || m.Keyword == Module {
		return nil
	}
	if overridden, _ := dig(s.Render(), "//", "metadata", "overrides")["stack"].([]any); !slices.Contains(overridden, any(string(m.Keyword))) {
		return nil
	}
	return differences("", m.Body(tree.Encoding{}), dig(s.Render(), string(m.Keyword), m.Type, m.LogicalID))
}

func differences(path string, ours, final any) (paths []string) {
	ourList, _ := ours.([]any)
	finalList, _ := final.([]any)
	switch {
	case dig(ours) != nil && dig(final) != nil:
		for key, member := range dig(final) {
			paths = append(paths, differences(path+key+".", dig(ours)[key], member)...)
		}
	case len(ourList) > 0 && len(ourList) == len(finalList):
		for i := range ourList {
			paths = append(paths, differences(path+strconv.Itoa(i)+".", ourList[i], finalList[i])...)
		}
	case !reflect.DeepEqual(ours, final):
		paths = []string{strings.TrimSuffix(path, ".")}
	}
	return paths
}

// dig returns the object at a path in JSON data, or nil.
func dig(data any, path ...string) map[string]any {
	object, _ := data.(map[string]any)
	for _, key := range path {
		object, _ = object[key].(map[string]any)
	}
	return object
}

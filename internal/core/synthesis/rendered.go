package synthesis

import (
	"slices"
	"strings"
)

// find returns the block or the local at an address such as var.region.
func (s *Stack) find(address string) (block any, declared bool) {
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
	block, declared = dig(s.Render(), path[:last]...)[path[last]]
	return block, declared
}

func (s *Stack) block(address string) any {
	block, _ := s.find(address)
	return block
}

func (s *Stack) declares(address string) bool {
	_, declared := s.find(address)
	return declared || s.Render() == nil
}

// dig returns the object at a path in JSON data, or nil.
func dig(data any, path ...string) map[string]any {
	object, _ := data.(map[string]any)
	for _, key := range path {
		object, _ = object[key].(map[string]any)
	}
	return object
}

// Package order tells, from a stack's JSON, which blocks Terraform may create before others.
package order

import (
	"regexp"
	"slices"
	"strings"
)

// Graph has the references between one stack's blocks.
type Graph struct {
	// Block returns the JSON of the block or the local at an address, or nil.
	Block func(address string) any

	mentions map[string][]string
}

// Follows reports whether a block may depend on another, directly or not. It stops at the first
// path that it finds, since most answers are one step away.
func (g *Graph) Follows(from, to string) bool {
	seen := map[string]bool{}
	for queue := []string{from}; len(queue) > 0; queue = queue[1:] {
		for _, step := range g.MentionedBy(queue[0]) {
			if step == to {
				return true
			}
			if !seen[step] {
				seen[step], queue = true, append(queue, step)
			}
		}
	}
	return false
}

var addressLike = regexp.MustCompile(`(?:data\.|ephemeral\.)?[A-Za-z_][\w-]*\.[\pL_][\pL\pN_-]*`)

// MentionedBy returns what may be an address in a block's expressions, or in its depends_on.
func (g *Graph) MentionedBy(address string) []string {
	mentions, known := g.mentions[address]
	if known {
		return mentions
	}
	collect := func(text string) { mentions = append(mentions, addressLike.FindAllString(text, -1)...) }
	block := g.Block(address)
	if body, ok := block.(map[string]any); ok {
		EachString(body["depends_on"], collect)
	}
	EachString(block, func(text string) {
		if strings.Contains(text, "${") || strings.Contains(text, "%{") {
			collect(text)
		}
	})
	if g.mentions == nil {
		g.mentions = map[string][]string{}
	}
	slices.Sort(mentions)
	g.mentions[address] = slices.Compact(mentions)
	return g.mentions[address]
}

// EachString visits the strings in a JSON value, keys included.
func EachString(value any, visit func(string)) {
	switch value := value.(type) {
	case string:
		visit(value)
	case []any:
		for _, element := range value {
			EachString(element, visit)
		}
	case map[string]any:
		for key, entry := range value {
			visit(key)
			EachString(entry, visit)
		}
	}
}

// In returns the graph of a stack's JSON.
func In(stack map[string]any) *Graph {
	return &Graph{Block: func(address string) any {
		block, _ := Find(stack, address)
		return block
	}}
}

// Find returns the block, the local or the variable at an address in a stack's JSON.
func Find(stack map[string]any, address string) (block any, declared bool) {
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
	for _, key := range path[:len(path)-1] {
		stack, _ = stack[key].(map[string]any)
	}
	block, declared = stack[path[len(path)-1]]
	return block, declared
}

package element

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/kubesynth/kubesynth/internal/core/check"
	"github.com/kubesynth/kubesynth/internal/core/hcl"
	"github.com/kubesynth/kubesynth/internal/core/schema"
)

var ephemeralInHCL = check.EphemeralInHCL.Finding("", "is an ephemeral resource, which cdktf's HCL output cannot carry", "Synthesize this stack as JSON.")

// HCLFragment turns the resolved JSON of the construct at a path into what cdktf renders as HCL.
// cdktf's renderer corrupts strings and misreads meta-arguments and overrides, so we write the HCL
// ourselves, and leave cdktf only the first and last line of each block.
func (e *Element) HCLFragment(path string, fragment map[string]any) (map[string]any, error) {
	if e.Keyword == Ephemeral {
		return nil, fmt.Errorf("%s: %v", path, ephemeralInHCL)
	}
	carryEach := func(keyword string, byName map[string]any) {
		for name, body := range byName {
			byName[name] = carry(path, keyword, body, e.root.typ.Struct)
		}
	}
	for keyword, data := range fragment {
		switch keyword {
		case "resource", "data":
			for _, byName := range dig(data) {
				carryEach(keyword, dig(byName))
			}
		case "module", "provider":
			carryEach(keyword, dig(data))
		case "moved", "import":
			fragment[keyword] = carry(path, keyword, data, nil)
		}
	}
	return fragment, nil
}

// HCLBlocks returns top-level blocks without labels, to be appended to a file. Each keyword has a body or a list of them.
func HCLBlocks(byKeyword map[string]any) string {
	var text strings.Builder
	for _, keyword := range slices.Sorted(maps.Keys(byKeyword)) {
		for _, body := range hcl.Bodies(byKeyword[keyword]) {
			text.WriteString("\n" + hcl.Block(keyword, nil, body, nil))
		}
	}
	return text.String()
}

// carry returns the attributes that cdktf renders as the given body, or list of bodies. It
// writes an attribute of type "reference" as "name = value", and escapes neither. The name opens
// a comment. The value, in an array so that it is not taken for a template, ends that comment
// and goes on with our text.
func carry(path, keyword string, data any, plan *schema.Struct) any {
	if bodies, ok := data.([]any); ok {
		for i, body := range bodies {
			bodies[i] = carry(path, keyword, body, plan)
		}
		return bodies
	}
	block := hcl.Block(keyword, nil, dig(data), plan)
	inside := block[strings.Index(block, "{")+1 : strings.LastIndex(block, "}")]
	text := strconv.Quote(path) + strings.TrimSuffix(inside, "\n")
	return map[string]any{
		"//":            dig(data)["//"],
		"  # construct": map[string]any{"type": "reference", "value": []any{text}},
	}
}

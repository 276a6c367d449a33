package element

import (
	"errors"
	"strconv"
	"strings"

	"github.com/kubesynth/kubesynth/internal/core/hcl"
	"github.com/kubesynth/kubesynth/internal/core/schema"
)

// HCL answers cdktf's toHclTerraform. cdktf's renderer corrupts strings and misreads
// meta-arguments and overrides, so we take the element's resolved JSON, write the HCL ourselves,
// and leave cdktf only the first and last line of each block.
func (e *Element) HCL() any {
	if e.keyword == "ephemeral" {
		return e.unresolvable(errors.New(ephemeralInHCL().String()))
	}
	var fragment map[string]any
	if err := attempt(func() { fragment = dig(e.stack.resolve(e.fragment())) }); err != nil {
		return e.unresolvable(err)
	}
	plan := schema.Of(e.config.Type())
	for keyword, data := range fragment {
		switch keyword {
		case "resource", "data":
			for _, byName := range dig(data) {
				e.carryEach(keyword, dig(byName), plan)
			}
		case "module", "provider":
			e.carryEach(keyword, dig(data), plan)
		case "moved", "import":
			fragment[keyword] = e.carry(keyword, data, nil)
		}
	}
	return fragment
}

func (e *Element) carryEach(keyword string, byName map[string]any, plan *schema.Struct) {
	for name, body := range byName {
		byName[name] = e.carry(keyword, body, plan)
	}
}

// carry returns the attributes that cdktf renders as the given body, or list of bodies. It
// writes an attribute of type "reference" as "name = value", and escapes neither. The name opens
// a comment. The value, in an array so that it is not taken for a template, ends that comment
// and goes on with our text.
func (e *Element) carry(keyword string, data any, plan *schema.Struct) any {
	if bodies, ok := data.([]any); ok {
		for i, body := range bodies {
			bodies[i] = e.carry(keyword, body, plan)
		}
		return bodies
	}
	block := hcl.Block(keyword, nil, dig(data), plan)
	inside := block[strings.Index(block, "{")+1 : strings.LastIndex(block, "}")]
	text := strconv.Quote(e.path) + strings.TrimSuffix(inside, "\n")
	return map[string]any{
		"//":            dig(data)["//"],
		"  # construct": map[string]any{"type": "reference", "value": []any{text}},
	}
}

// unresolvable returns a fragment on which cdktf fails with our message, outside any
// callback of ours: it refuses a key that resolves to no string, and prints the path to it.
func (e *Element) unresolvable(err error) any {
	return map[string]any{e.path + ": " + err.Error(): map[string]any{e.stack.encoding().Null().(string): true}}
}

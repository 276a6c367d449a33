package guard

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	ctyjson "github.com/zclconf/go-cty/cty/json"
)

// An address names a resource of the root module, or one of its instances.
type address struct {
	resource string
	// key is the instance's as jsonencode spells it, or empty.
	key string
}

// parseAddress reports false for anything else, such as the address of a module or of a resource in one.
func parseAddress(text string) (_ address, ok bool) {
	steps, problems := hclsyntax.ParseTraversalAbs([]byte(text), "", hcl.InitialPos)
	if problems.HasErrors() || len(steps) < 2 || len(steps) > 3 || steps.RootName() == "module" {
		return address{}, false
	}
	id, ok := steps[1].(hcl.TraverseAttr)
	parsed := address{resource: steps.RootName() + "." + id.Name}
	if !ok || len(steps) == 2 {
		return parsed, ok
	}
	index, ok := steps[2].(hcl.TraverseIndex)
	if !ok {
		return address{}, false
	}
	key, err := ctyjson.Marshal(index.Key, index.Key.Type())
	parsed.key = string(key)
	return parsed, err == nil
}

// String leaves out the index 0, since Terraform moves an object there and back by itself when count comes and goes.
func (a address) String() string {
	if a.key == "" || a.key == "0" {
		return a.resource
	}
	return a.resource + "[" + a.key + "]"
}

func typeOf(resource string) string {
	resourceType, _, _ := strings.Cut(resource, ".")
	return resourceType
}

func idOf(resource string) string {
	_, id, _ := strings.Cut(resource, ".")
	return id
}

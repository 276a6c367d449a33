package element

import (
	"fmt"
	"strings"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"
)

// fragment returns the element's JSON as cdktf merges it, unresolved, as plain data that can go back to cdktf.
func (e *Element) fragment() map[string]any {
	return dig(e.decode("", e.base.ToTerraform()))
}

// decode removes jsii's wire format, which jsii leaves in whatever lies inside a JavaScript object.
// A handle there cannot be turned into its object. AddOverride sends tokens for that reason, which
// leaves the handle of for_each.
func (e *Element) decode(key string, data any) any {
	switch data := data.(type) {
	case map[string]any:
		if wrapped := dig(data, "$jsii.map"); wrapped != nil {
			data = wrapped
		} else if _, isHandle := data["$jsii.byref"]; isHandle {
			return e.tokenFor(key)
		}
		for name, member := range data {
			data[name] = e.decode(name, member)
		}
		return data
	case []any:
		for i, element := range data {
			data[i] = e.decode(key, element)
		}
	}
	return data
}

func (e *Element) tokenFor(key string) string {
	repeated, ok := e.base.(interface {
		ForEach() cdktf.ITerraformIterator
	})
	if !ok || key != "for_each" || repeated.ForEach() == nil {
		panic(fmt.Errorf("%s holds a cdktf struct that cannot be read back; give the override as a map", key))
	}
	// Only meta-arguments give out an iterator's collection, and a module has no getter for them.
	return *cdktf.Token_AsString((*newHolder(repeated.ForEach()).TerraformMetaArguments())["forEach"], nil)
}

// newHolder returns a resource outside any app, whose meta-arguments give out what has no getter.
func newHolder(forEach cdktf.ITerraformIterator) cdktf.TerraformResource {
	return cdktf.NewTerraformResource(constructs.NewRootConstruct(nil), new("holder"),
		&cdktf.TerraformResourceConfig{TerraformResourceType: new("holder"), ForEach: forEach})
}

// resolve replaces the tokens in data that came from cdktf.
func (s *stack) resolve(data any) any {
	if s.resolver == nil {
		s.resolver = cdktf.NewDefaultTokenResolver(cdktf.NewStringConcat())
	}
	resolved := cdktf.Tokenization_Resolve(data, &cdktf.ResolveOptions{Scope: s.construct, Resolver: s.resolver})
	restoreNulls(data, resolved)
	return resolved
}

// restoreNulls puts back the members that resolved to null, which jsii drops on the way to Go.
func restoreNulls(before, after any) {
	switch before := before.(type) {
	case map[string]any:
		members, _ := after.(map[string]any)
		for key, member := range before {
			if resolved, kept := members[key]; kept {
				restoreNulls(member, resolved)
			} else if members != nil && !strings.Contains(key, "{") {
				members[key] = nil
			}
		}
	case []any:
		if elements, _ := after.([]any); len(elements) == len(before) {
			for i := range before {
				restoreNulls(before[i], elements[i])
			}
		}
	}
}

// dig returns the object at a path in JSON data, or nil.
func dig(data any, path ...string) map[string]any {
	object, _ := data.(map[string]any)
	for _, key := range path {
		object, _ = object[key].(map[string]any)
	}
	return object
}

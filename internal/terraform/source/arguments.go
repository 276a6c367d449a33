package source

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/kubesynth/kubesynth/internal/base/files"
	"github.com/kubesynth/kubesynth/internal/terraform/module/functions"
)

// Values returns the JSON of a variable, a resource or a data source by its address, or nil.
type Values func(address string) json.RawMessage

// ProviderArgument evaluates an argument, such as "host" or "exec.command", of the provider at an address
// such as "kubernetes.prod". The references are those that the plan gives for it, which tells
// whether these are its files. The error continues a sentence that starts with the argument, and quotes no value.
func (m *Module) ProviderArgument(address, name string, references []string, values Values) (any, error) {
	expression := m.providerExpression(address, name)
	if expression == nil || !refersTo(expression, references) {
		return nil, errors.New("is an expression, which a plan does not hold, and the root module that has it is not in the plan's folder or in this one")
	}
	return m.data(expression, values)
}

// ResourceArgument evaluates an argument of one of the root module's own resources. It is nil if it is not set.
func (m *Module) ResourceArgument(address, name string, values Values) (any, error) {
	if m.resources[address] == nil {
		return nil, errors.New("is not in the root module")
	}
	if expression := argument(m.resources[address].Body, name); expression != nil {
		return m.data(expression, values)
	}
	return nil, nil
}

func (m *Module) data(expression hcl.Expression, values Values) (any, error) {
	value, err := m.evaluate(expression, values, nil)
	if err != nil {
		return nil, err
	}
	text, err := ctyjson.SimpleJSONValue{Value: value}.MarshalJSON()
	if err != nil {
		return nil, err
	}
	var plain any
	err = json.Unmarshal(text, &plain)
	return plain, err
}

func (m *Module) providerExpression(address, name string) hcl.Expression {
	provider, alias, _ := strings.Cut(address, ".")
	// As in Terraform, an override file comes last.
	for _, block := range slices.Backward(m.blocks.OfType("provider")) {
		own := cty.StringVal("")
		if expression := argument(block.Body, "alias"); expression != nil {
			own, _ = expression.Value(nil)
		}
		if expression := argument(block.Body, name); expression != nil && block.Labels[0] == provider && own.RawEquals(cty.StringVal(alias)) {
			return expression
		}
	}
	return nil
}

func argument(body hcl.Body, path string) hcl.Expression {
	if block, name, nested := strings.Cut(path, "."); nested {
		content, _, _ := body.PartialContent(&hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: block}}})
		if len(content.Blocks) == 0 {
			return nil
		}
		return argument(content.Blocks[0].Body, name)
	}
	content, _, _ := body.PartialContent(&hcl.BodySchema{Attributes: []hcl.AttributeSchema{{Name: path}}})
	if attribute := content.Attributes[path]; attribute != nil {
		return attribute.Expr
	}
	return nil
}

// addressOf returns the names of the block or the value that a reference leads into.
func addressOf(reference hcl.Traversal) []string {
	names, length := []string{reference.RootName()}, 2
	if names[0] == "data" {
		length = 3
	}
	for _, step := range reference[1:min(length, len(reference))] {
		if attribute, isName := step.(hcl.TraverseAttr); isName {
			names = append(names, attribute.Name)
		}
	}
	return names
}

func refersTo(expression hcl.Expression, references []string) bool {
	own := expression.Variables()
	return (len(own) == 0) == (len(references) == 0) && !slices.ContainsFunc(own, func(reference hcl.Traversal) bool {
		return !slices.Contains(references, strings.Join(addressOf(reference), "."))
	})
}

// evaluate takes the locals that are being evaluated, to stop at a cycle.
func (m *Module) evaluate(expression hcl.Expression, values Values, within []string) (cty.Value, error) {
	scope := cty.EmptyObjectVal
	for _, reference := range expression.Variables() {
		names := addressOf(reference)
		value, err := m.lookup(strings.Join(names, "."), values, within)
		if err != nil {
			return cty.NilVal, err
		}
		scope = with(scope, names, value)
	}
	value, problems := expression.Value(&hcl.EvalContext{Variables: scope.AsValueMap(), Functions: m.functions()})
	switch {
	case problems.HasErrors():
		return cty.NilVal, fmt.Errorf("cannot be evaluated here: %s", strings.ToLower(problems[0].Summary))
	case !value.IsWhollyKnown():
		return cty.NilVal, errors.New("calls a function that only Terraform can evaluate")
	}
	return value, nil
}

func (m *Module) lookup(address string, values Values, within []string) (cty.Value, error) {
	if address == "path.module" || address == "path.root" {
		return cty.StringVal("."), nil
	}
	if name, isLocal := strings.CutPrefix(address, "local."); isLocal && !slices.Contains(within, name) {
		for _, block := range m.blocks.OfType("locals") {
			if expression := argument(block.Body, name); expression != nil {
				return m.evaluate(expression, values, append(within, name))
			}
		}
	}
	var value ctyjson.SimpleJSONValue
	if json.Unmarshal(values(address), &value) != nil {
		return cty.NilVal, fmt.Errorf("depends on %s, whose value the plan does not hold", address)
	}
	return value.Value, nil
}

// with returns an object that also has a value under some names.
func with(object cty.Value, names []string, value cty.Value) cty.Value {
	if len(names) == 0 {
		return value
	}
	entries := map[string]cty.Value{names[0]: cty.EmptyObjectVal}
	for name, entry := range object.Elements() {
		entries[name.AsString()] = entry
	}
	entries[names[0]] = with(entries[names[0]], names[1:], value)
	return cty.ObjectVal(entries)
}

func (m *Module) functions() map[string]function.Function {
	known := map[string]function.Function{
		"abspath":    onPath(func(path string) (string, error) { return filepath.Abs(m.Path(path)) }),
		"pathexpand": onPath(func(path string) (string, error) { return expandHome(path), nil }),
		"file": onPath(func(path string) (string, error) {
			text, err := files.Read(m.Path(path), maxFileMiB)
			return string(text), err
		}),
	}
	for name := range strings.FieldsSeq("base64decode base64encode coalesce concat element format join jsondecode lookup lower replace split tostring trimspace try") {
		known[name], _ = functions.Lookup(name)
	}
	return known
}

func onPath(call func(string) (string, error)) function.Function {
	return function.New(&function.Spec{
		Params: []function.Parameter{{Type: cty.String}},
		Type:   function.StaticReturnType(cty.String),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			text, err := call(args[0].AsString())
			return cty.StringVal(text), err
		},
	})
}

// Path returns the file that a path means to Terraform, when that runs in the module.
func (m *Module) Path(path string) string {
	if path = expandHome(path); filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(m.Dir, path)
}

func expandHome(path string) string {
	if home, err := os.UserHomeDir(); err == nil && (path == "~" || strings.HasPrefix(path, "~/")) {
		return filepath.Join(home, path[1:])
	}
	return path
}

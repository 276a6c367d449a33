package plan

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/k8s/model/synthesized"
)

// Provider returns the arguments that a provider's block sets, out of some names such as "host" or "exec.command".
func (p *Plan) Provider(address string, names []string) (map[string]any, error) {
	described := map[string]any{}
	maps.Copy(described, p.file.Configuration.Providers[address].Expressions)
	for block, expressions := range p.file.Configuration.Providers[address].Expressions {
		if blocks, isBlock := expressions.([]any); isBlock {
			inner, _ := synthesized.FirstBlock(blocks).(map[string]any)
			for name, expression := range inner {
				described[block+"."+name] = expression
			}
		}
	}
	arguments := map[string]any{}
	for _, name := range names {
		expression, isSet := described[name].(map[string]any)
		if !isSet {
			continue
		}
		// From JSON syntax, a plan gives even a template as a constant.
		constant, isConstant := expression["constant_value"]
		if arguments[name] = constant; isConstant && !slices.ContainsFunc(leaves(constant), func(text string) bool { return strings.Contains(text, "${") || strings.Contains(text, "%{") }) {
			continue
		}
		references, _ := expression["references"].([]any)
		value, err := p.root.ProviderArgument(address, name, leaves(references), p.valueOf)
		if err != nil {
			return nil, fmt.Errorf("its %s %w", name, err)
		}
		arguments[name] = value
	}
	return arguments, nil
}

// valueOf returns a variable, or a resource or data source of the root module as the plan found it, or nil.
func (p *Plan) valueOf(address string) json.RawMessage {
	if name, isVariable := strings.CutPrefix(address, "var."); isVariable {
		return p.file.Variables[name].Value
	}
	for _, resource := range p.file.PriorState.Values.RootModule.Resources {
		if resource.Address == address {
			return resource.Values
		}
	}
	return nil
}

// Ignores returns a test for the keys in a provider's ignore_labels and ignore_annotations. Its field is "labels" or "annotations".
func (p *Plan) Ignores(address string) func(field, key string) bool {
	arguments, _ := p.Provider(address, []string{"ignore_labels", "ignore_annotations"}) // Without them, a key's writer decides.
	return func(field, key string) bool {
		return slices.ContainsFunc(leaves(arguments["ignore_"+field]), func(pattern string) bool {
			matches, _ := regexp.MatchString(pattern, key)
			return matches
		})
	}
}

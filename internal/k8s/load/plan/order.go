package plan

import (
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/core/inspect"
	"github.com/kubesynth/kubesynth/internal/k8s/updates"
)

// orderResources says what each resource that is yet to be created follows, where the plan shows all
// that it depends on. Order matters only among those.
func (p *Plan) orderResources() {
	for _, r := range p.Resources {
		if block := updates.WithoutKeys(r.Address); !r.Deployed && p.isTraceable(block) {
			r.Follows = func(other *inspect.Resource) bool {
				return other.Deployed || p.order.Follows(block, updates.WithoutKeys(other.Address))
			}
		}
	}
}

// isTraceable is false of a block whose references lead through a local or a module.
func (p *Plan) isTraceable(address string) bool {
	if strings.HasPrefix(address, "module.") || strings.HasPrefix(address, "local.") {
		return false
	}
	traceable, known := p.traceable[address]
	if !known {
		p.traceable[address] = true // Only a broken plan has a cycle.
		traceable = !slices.ContainsFunc(p.references(address), func(reference any) bool {
			text, _ := reference.(string)
			return !p.isTraceable(updates.WithoutKeys(text))
		})
		p.traceable[address] = traceable
	}
	return traceable
}

// references returns what a block names. A plan lists each reference together with the block that it leads into.
func (p *Plan) references(address string) []any {
	config := p.configs[address]
	return slices.Concat(config.DependsOn, referencesIn([]any{config.Expressions, config.Count, config.ForEach}))
}

func referencesIn(expression any) (found []any) {
	switch expression := expression.(type) {
	case []any:
		for _, block := range expression {
			found = append(found, referencesIn(block)...)
		}
	case map[string]any:
		for key, part := range expression {
			if references, isList := part.([]any); isList && key == "references" {
				found = append(found, references...)
			} else if key != "constant_value" {
				found = append(found, referencesIn(part)...)
			}
		}
	}
	return found
}

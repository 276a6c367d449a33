package stacks

import (
	"fmt"

	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/k8s/updates"
	"github.com/kubesynth/kubesynth/internal/tokens"
)

// noteSecrets adds what a change holds to its Sensitive and to the plan's Secrets.
func (p *Plan) noteSecrets(c *updates.Change, sides ...planned) {
	for _, side := range sides {
		for _, argument := range c.Resource.Root().Plan.Fields {
			if c.Resource.Type == fields.ManifestType && argument.Name == "object" {
				continue // It is marked as a whole, for the sake of what is marked in the manifest.
			}
			for _, text := range side.entry(argument.Name).marked() {
				if p.Secrets = append(p.Secrets, text); argument.Sensitive {
					continue
				}
				if c.Sensitive == nil {
					c.Sensitive = map[string]bool{}
				}
				c.Sensitive[text], c.Sensitive[tokens.Literal(text)] = true, true
			}
		}
	}
	for _, o := range []*model.Object{c.Before, c.After} {
		if o != nil && o.Body["kind"] == model.Secret.Name {
			p.Secrets = append(p.Secrets, leaves([]any{o.Body["data"], o.Body["stringData"]})...)
		}
	}
}

// marked returns the text of each sensitive value in a planned one.
func (p planned) marked() (texts []string) {
	switch marks := p.sensitive.(type) {
	case bool:
		if marks {
			return leaves(p.value)
		}
	case []any:
		for _, element := range p.elements() {
			texts = append(texts, element.marked()...)
		}
	case map[string]any:
		for key := range marks {
			texts = append(texts, p.entry(key).marked()...)
		}
	}
	return texts
}

// leaves returns the strings and numbers in a value, without its keys.
func leaves(value any) (texts []string) {
	switch value := value.(type) {
	case nil, bool, model.Unknown:
	case []any:
		for _, element := range value {
			texts = append(texts, leaves(element)...)
		}
	case map[string]any:
		for _, entry := range value {
			texts = append(texts, leaves(entry)...)
		}
	default:
		if text := fmt.Sprint(value); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

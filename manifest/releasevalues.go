package manifest

import (
	"fmt"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	helmrelease "github.com/kubesynth/kubesynth/helm/release"
	"github.com/kubesynth/kubesynth/internal/core/bridge/resolvable"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/load/helm"
	"github.com/kubesynth/kubesynth/internal/tokens"
	"github.com/kubesynth/kubesynth/tf"
)

// giveValues has Terraform encode each reference in a document of its own, so that a sensitive one hides no other.
func (d *declaration) giveValues(plain *helm.Values, references []helm.Reference) {
	var documents []*string
	for _, text := range plain.Documents {
		documents = append(documents, new(tokens.Verbatim(tokens.Literal(text))))
	}
	var held, numbers []any
	for i, reference := range references {
		documents = append(documents, new(fmt.Sprintf("${yamlencode(local.%s.values[%d])}", d.id, i)))
		held = append(held, forTerraform(reference.Nested(reference.Value)))
		helm.Each(reference.Value, reference.Path, func(value any, path tree.Path) {
			if number, isNumber := value.(float64); isNumber && !tokens.IsNumberList(number) && !tokens.InString(helm.SetName(path)) {
				numbers = append(numbers, map[string]any{"name": tokens.Literal(helm.SetName(path)), "value": number})
			}
		})
	}
	if documents != nil {
		d.config.Values = &documents
	}
	for _, number := range plain.Numbers {
		if numbers == nil {
			d.config.Set = append(d.config.Set, &helmrelease.ReleaseSet{Name: tf.Literal(number.Name), Value: new(number.Value)})
		} else {
			numbers = append(numbers, map[string]any{"name": tokens.Literal(number.Name), "value": "${" + number.Value + "}"})
		}
	}
	if references == nil {
		return
	}
	local := map[string]any{"values": held}
	if numbers != nil {
		local["numbers"], d.numbers = numbers, fmt.Sprintf(
			`${[for n in local.%s.numbers : { name = n.name, value = tostring(n.value) } if try(floor(n.value) == n.value && abs(n.value) >= %d, false)]}`, d.id, helm.LeastMisprinted)
	}
	resolvable.Serially(func() { cdktf.NewTerraformLocal(d.scope, new(d.id+"-values"), local).OverrideLogicalId(&d.id) })
}

// forTerraform escapes the text around references.
func forTerraform(value any) any {
	return tree.MapLeaves(value, tokens.Literal, func(leaf any) any {
		switch text, isText := leaf.(string); {
		case leaf == nil: // jsii would drop it.
			return "${null}"
		case isText:
			if _, isWide := tree.WideInteger(text); !isWide {
				return tokens.Literal(text)
			}
		}
		return leaf
	})
}

// literalOf returns what a reference to text evaluates to, if the program decides that.
func literalOf(value any) (string, bool) {
	text, isText := value.(string)
	if !isText || tokens.HoldsCollection(text) {
		return "", false
	}
	return tf.Known(tf.Literal(text))
}

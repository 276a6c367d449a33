package plan

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/secret"
	"github.com/kubesynth/kubesynth/internal/core/tree"
)

// hideSensitive makes each sensitive value unknown, one by one, so that the keys around them stay. So does a manifest's type.
func hideSensitive(n *tree.Node, edits *tree.Correction) {
	for _, value := range n.Items() {
		hideSensitive(value, edits)
	}
	if !n.IsAbsent() && !n.IsList() && !n.HasKeys() && n.IsSensitive() && !isTypeOfManifest(n.Path()) {
		edits.Set(n, tree.Unknown{Sensitive: true})
	}
}

func isTypeOfManifest(path tree.Path) bool {
	return path.HasPrefix(tree.Path{"manifest", "apiVersion"}) || path.HasPrefix(tree.Path{"manifest", "kind"})
}

// markedTexts returns the text of each value that a plan marks as sensitive in some configs, and adds it to the
// plan's Secrets. It leaves out a typed Secret's data, whose texts are not secret in any other place.
func (p *Plan) markedTexts(configs ...*tree.Node) (marked map[string]bool) {
	for _, config := range configs {
		for _, argument := range config.Items() {
			argument.Walk(func(n *tree.Node) {
				if len(n.Items()) > 0 || !n.IsSensitive() {
					return
				}
				for _, text := range leaves(n.Data()) {
					if p.Secrets = append(p.Secrets, text); marked == nil {
						marked = map[string]bool{}
					}
					marked[text] = marked[text] || !argument.Field().Sensitive
				}
			})
		}
	}
	return marked
}

// markEqual marks each value that has one of some texts. A plan does not mark what the state carries over.
func markEqual(config *tree.Node, texts map[string]bool) {
	if config == nil || texts == nil {
		return
	}
	config.Walk(func(n *tree.Node) {
		if text, _ := n.AsText(); texts[text] {
			n.MarkSensitive()
		}
	})
}

// leaves returns the strings and numbers in a value, without its keys.
func leaves(value any) (texts []string) {
	switch value := value.(type) {
	case nil, bool, tree.Unknown:
	case []any:
		for _, element := range value {
			texts = append(texts, leaves(element)...)
		}
	case map[string]any:
		for _, entry := range value {
			texts = append(texts, leaves(entry)...)
		}
	case float64:
		texts = append(texts, strconv.FormatFloat(value, 'f', -1, 64))
	default:
		if text := fmt.Sprint(value); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

// Mask returns a replacer that hides the plan's secrets and some more, but not the names and addresses of its objects.
func (p *Plan) Mask(more ...string) *strings.Replacer {
	var public []string
	for _, c := range p.Changes {
		key := c.Object().Shown()
		public = append(public, c.Address, key.String(), key.Qualified())
		// A server quotes names, and a pod's starts with its workload's.
		for _, name := range []string{string(key.Name), string(key.Namespace)} {
			public = append(public, name, strconv.Quote(name), name+"-")
		}
	}
	return secret.Mask(slices.Concat(p.Secrets, more), public...)
}

package tftest

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/secret"
	"github.com/kubesynth/kubesynth/internal/tokens"
)

// sensitive is a wanted or an actual value that no message may show.
type sensitive struct {
	value any
	// changed marks one that differs from the golden file's.
	changed bool
}

func (s sensitive) String() string {
	if s.changed {
		return "(sensitive, changed)"
	}
	return secret.Hidden
}

func (s sensitive) MarshalJSON() ([]byte, error) { return json.Marshal(s.String()) }

// A valuePath leads into a block or a document. It has no indexes, since a list's elements are all alike.
type valuePath struct {
	// names start with the parts of the address.
	names  []string
	secret bool
}

func pathOf(address string) valuePath {
	return valuePath{names: strings.Split(instanceKey.ReplaceAllString(address, ""), ".")}
}

var (
	instanceKey   = regexp.MustCompile(`\[("[^"]*"|\d+)\]`)
	loneReference = regexp.MustCompile(`^\$\{[\w.\[\]-]+\}$`)
	// As in the argument of yamldecode.
	writtenSecret = regexp.MustCompile(`kind\W+Secret\b`)
)

// member returns the valuePath of a member. owners are the objects that hold it: one, or the two that are compared.
func (b *Blocks) member(at valuePath, name string, owners ...any) valuePath {
	below := valuePath{names: append(slices.Clip(at.names), name)}
	says := func(member string, value any) bool {
		return slices.ContainsFunc(owners, func(owner any) bool { return object(single(owner))[member] == value })
	}
	ofSecretType := slices.ContainsFunc(at.names, func(name string) bool { return strings.HasPrefix(name, "kubernetes_secret") })
	switch name {
	case "data", "stringData", "data_wo", "binary_data", "binary_data_wo":
		below.secret = ofSecretType || says("kind", "Secret")
	case "default", "value":
		below.secret = says("sensitive", true)
	}
	below.secret = below.secret || at.secret || secret.IsField(below.names[0], name) || b.isMarked(below.names)
	return below
}

// isMarked reports whether a schema marks the field that some names lead to.
func (b *Blocks) isMarked(names []string) bool {
	if names[0] == "resource" {
		names = names[1:]
	}
	for at := 1; at <= 2 && at < len(names); at++ {
		for _, config := range b.configs[strings.Join(names[:at], ".")] {
			for _, name := range names[at+1:] {
				if field := config.Field(name); field != nil && field.Sensitive {
					return true
				} else if field != nil {
					config = field.Type.Innermost()
				}
			}
		}
	}
	return false
}

// hide returns a value with each secret in it made sensitive. Keys stay. other is what the value is compared with.
func (b *Blocks) hide(at valuePath, value, other any) any {
	hideAll := func(list []any) []any {
		hidden := make([]any, len(list))
		for i, element := range list {
			hidden[i] = b.hide(at, element, other)
		}
		return hidden
	}
	switch value := value.(type) {
	case map[string]any:
		members := make(map[string]any, len(value))
		for name, member := range value {
			members[name] = b.hide(b.member(at, name, value, other), member, object(single(other))[name])
		}
		return members
	case []any:
		return hideAll(value)
	case set:
		return set(hideAll(value))
	case string:
		otherText, _ := other.(string)
		if at.secret && !loneReference.MatchString(value) || b.holdsSecret(value) || b.holdsSecret(otherText) {
			return sensitive{value: value}
		}
	case float64, reference:
		if at.secret {
			return sensitive{value: value}
		}
	}
	return value
}

func (b *Blocks) holdsSecret(text string) bool {
	return writtenSecret.MatchString(text) && strings.Contains(strings.ToLower(text), "data") || b.mask != nil && b.mask.Replace(text) != text
}

// secretsIn returns the texts that [Blocks.hide] has made sensitive.
func secretsIn(hidden any) (texts []string) {
	switch hidden := hidden.(type) {
	case sensitive:
		written := fmt.Sprint(hidden.value)
		evaluated, _ := tokens.Text(written)
		return []string{written, evaluated}
	case map[string]any:
		for _, member := range hidden {
			texts = append(texts, secretsIn(member)...)
		}
	case []any:
		for _, element := range hidden {
			texts = append(texts, secretsIn(element)...)
		}
	}
	return texts
}

// maskFor returns what hides the stack's secrets, and the values of its sensitive variables, in what Terraform says.
func (s *Stack) maskFor(variables map[string]any) *strings.Replacer {
	secrets := secretsIn(s.hide(valuePath{}, s.document, nil))
	for name, value := range variables {
		var data any
		if object(s.document, "variable", name)["sensitive"] == true && json.Unmarshal([]byte(render(value, "")), &data) == nil {
			secrets = append(secrets, secretsIn(s.hide(valuePath{secret: true}, data, nil))...)
		}
	}
	return secret.Mask(secrets)
}

// markChanged marks each secret of got that differs from the one at its place in want.
func markChanged(want, got any) any {
	switch got := got.(type) {
	case sensitive:
		got.changed = want != got
		return got
	case map[string]any:
		for name, member := range got {
			got[name] = markChanged(object(want)[name], member)
		}
	case []any:
		wanted, _ := want.([]any)
		for i := range min(len(got), len(wanted)) {
			got[i] = markChanged(wanted[i], got[i])
		}
	}
	return got
}

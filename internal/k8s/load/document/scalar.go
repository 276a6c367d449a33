package document

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	kubeyaml "sigs.k8s.io/yaml"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/tree"
)

// This file asks kubectl's library what a scalar means. The library cannot read whole documents for
// us: it knows no lines, takes a key that is set twice, and quotes values in its errors.

// shortWord matches what may be a boolean in YAML 1.1, which kubectl reads, such as "on" and "yes".
var shortWord = regexp.MustCompile(`^[A-Za-z]{1,3}$`)

// spelling returns a scalar as YAML, or false if it is certainly text.
func spelling(node *yaml.Node) (string, bool) {
	switch tag := node.ShortTag(); tag {
	case "!!null", "!!bool", "!!int", "!!float", "!!binary":
		if node.Style&yaml.TaggedStyle != 0 {
			return tag + " " + strconv.Quote(node.Value), true
		}
		return node.Value, true
	}
	return node.Value, node.Style == 0 && shortWord.MatchString(node.Value)
}

// entry returns the mapping that kubectl makes of one key and its value, or nil if it refuses them.
func (e *expander) entry(key, value string) map[string]any {
	source := key + ": " + value
	entry, asked := e.entries[source]
	if !asked {
		if data, err := kubeyaml.YAMLToJSON([]byte(source)); err == nil {
			_ = utiljson.Unmarshal(data, &entry) // The library wrote this JSON.
		}
		e.entries[source] = entry
	}
	return entry
}

func (e *expander) scalar(node *yaml.Node, path tree.Path) (any, *diag.Finding) {
	spelt, mayNotBeText := spelling(node)
	if !mayNotBeText {
		return node.Value, nil
	}
	// Asking is slow, and a file may hold many different numbers.
	if number, err := strconv.ParseInt(spelt, 10, 64); err == nil && strconv.FormatInt(number, 10) == spelt {
		return number, nil
	}
	value, fits := e.entry("value", spelt)["value"]
	text, _ := value.(string)
	switch {
	case !fits && node.Style&yaml.TaggedStyle != 0:
		return nil, faultAt(node, path, "the value does not fit its tag "+node.ShortTag())
	case !fits:
		return nil, faultAt(node, path, "not a finite number; put quotes around it if it is text")
	case strings.ContainsRune(text, utf8.RuneError):
		return nil, faultAt(node, path, "!!binary holds bytes that are not text; remove the tag to keep the base64")
	}
	return value, nil
}

func (e *expander) key(node *yaml.Node, path tree.Path, aliased bool) (string, *diag.Finding) {
	written := node
	if node.Kind == yaml.AliasNode {
		written, aliased = node.Alias, true
	}
	if written.Kind != yaml.ScalarNode {
		return "", faultAt(node, path, "a key must be text; if this is a template with {{ }}, render it first, as with helm template")
	}
	if fault := e.spend(written, aliased); fault != nil {
		return "", fault
	}
	spelt, mayNotBeText := spelling(written)
	if !mayNotBeText {
		return written.Value, nil
	}
	if keys := slices.Collect(maps.Keys(e.entry(spelt, "0"))); len(keys) == 1 {
		return keys[0], nil
	}
	return "", faultAt(node, path, "a key must be text; put quotes around it")
}

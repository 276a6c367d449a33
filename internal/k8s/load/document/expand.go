package document

import (
	"fmt"
	"math"
	"reflect"
	"strconv"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/kubesynth/kubesynth/internal/base/diag"
)

// nodeBytes is what one value costs against MaxAliasBytes, on top of its text.
const nodeBytes = 16

var tooDeep = fmt.Sprintf("nested deeper than the limit of %d levels", MaxDepth)

// An expander turns parsed nodes into values, following aliases and merge keys.
type expander struct {
	aliasBudget int
}

func faultAt(node *yaml.Node, path Path, message string) *diag.Finding {
	return &diag.Finding{Position: diag.Position{Line: node.Line}, Path: path.String(), Message: message}
}

func (e *expander) expand(node *yaml.Node, path Path, aliased bool) (any, *diag.Finding) {
	if len(path) > MaxDepth {
		return nil, faultAt(node, nil, tooDeep)
	}
	if aliased {
		if e.aliasBudget -= nodeBytes + len(node.Value); e.aliasBudget < 0 {
			return nil, faultAt(node, nil, fmt.Sprintf("aliases expand to more than the limit of %d MiB", MaxAliasBytes>>20))
		}
	}
	switch node.Kind {
	case yaml.AliasNode:
		return e.expand(node.Alias, path, true)
	case yaml.MappingNode:
		return e.mapping(node, path, aliased)
	case yaml.SequenceNode:
		items := make([]any, len(node.Content))
		for i, item := range node.Content {
			var fault *diag.Finding
			if items[i], fault = e.expand(item, append(path, i), aliased); fault != nil {
				return nil, fault
			}
		}
		return items, nil
	default:
		return scalar(node, path)
	}
}

func (e *expander) mapping(node *yaml.Node, path Path, aliased bool) (any, *diag.Finding) {
	entries := make(map[string]any, len(node.Content)/2)
	var inherited map[string]bool
	for i := 0; i < len(node.Content); i += 2 {
		keyNode := node.Content[i]
		key, fault := e.key(keyNode, path, aliased)
		if fault != nil {
			return nil, fault
		}
		value, fault := e.expand(node.Content[i+1], append(path, key), aliased)
		if fault != nil {
			return nil, fault
		}
		if keyNode.Tag == "!!merge" {
			if inherited == nil {
				inherited = map[string]bool{}
			}
			if !merge(entries, inherited, value) {
				return nil, faultAt(keyNode, path, "<< takes a mapping or a list of mappings")
			}
			continue
		}
		// Charts often repeat a label, which is harmless while the values agree.
		if earlier, set := entries[key]; set && !inherited[key] && !reflect.DeepEqual(earlier, value) {
			return nil, faultAt(keyNode, append(path, key), "set twice with different values; remove one, or put --- between two objects")
		}
		delete(inherited, key)
		entries[key] = value
	}
	return entries, nil
}

// merge applies a << key as kubectl does: it replaces the keys above it, and the first mapping of
// a list wins.
func merge(entries map[string]any, inherited map[string]bool, value any) bool {
	sources, isList := value.([]any)
	if !isList {
		sources = []any{value}
	}
	for i := len(sources) - 1; i >= 0; i-- {
		source, ok := sources[i].(map[string]any)
		if !ok {
			return false
		}
		for key, value := range source {
			entries[key], inherited[key] = value, true
		}
	}
	return true
}

func (e *expander) key(node *yaml.Node, path Path, aliased bool) (string, *diag.Finding) {
	if node.Kind == yaml.MappingNode || node.Kind == yaml.SequenceNode {
		return "", faultAt(node, path, "a key must be text; if this is a template with {{ }}, render it first, as with helm template")
	}
	key, fault := e.expand(node, append(path, "?"), aliased)
	switch key := key.(type) {
	case string:
		return key, nil
	case bool, int64:
		return fmt.Sprint(key), nil
	case float64:
		return strconv.FormatFloat(key, 'g', -1, 32), nil
	}
	if fault == nil {
		fault = faultAt(node, path, "a key must be text; put quotes around it")
	}
	return "", fault
}

// olderBools are the words that YAML 1.1, which kubectl reads, takes for booleans.
var olderBools = map[string]bool{
	"y": true, "Y": true, "yes": true, "Yes": true, "YES": true, "on": true, "On": true, "ON": true,
	"n": false, "N": false, "no": false, "No": false, "NO": false, "off": false, "Off": false, "OFF": false,
}

func scalar(node *yaml.Node, path Path) (any, *diag.Finding) {
	if value, ok := olderBools[node.Value]; ok && (node.Style == 0 || node.Tag == "!!bool") {
		return value, nil
	}
	switch node.ShortTag() {
	case "!!null", "!!bool", "!!int", "!!float", "!!binary":
	default:
		return node.Value, nil
	}
	var value any
	if node.Decode(&value) != nil {
		return nil, faultAt(node, path, "the value does not fit its tag "+node.ShortTag())
	}
	switch value := value.(type) {
	case int:
		return int64(value), nil
	case uint64:
		return float64(value), nil
	case float64:
		if math.IsInf(value, 0) || math.IsNaN(value) {
			return nil, faultAt(node, path, "not a finite number; put quotes around it if it is text")
		}
		if value == math.Trunc(value) && math.Abs(value) < 1<<53 {
			return int64(value), nil
		}
	case string:
		if !utf8.ValidString(value) {
			return nil, faultAt(node, path, "!!binary holds bytes that are not text; remove the tag to keep the base64")
		}
	}
	return value, nil
}

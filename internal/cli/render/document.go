package render

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/unicode/norm"

	"github.com/kubesynth/kubesynth/internal/k8s/model"
)

const (
	unknownMark = "(known after apply"
	mask        = "(masked)"
	// refusalKey is the annotation of an object with a mask or a mark. The server's refusal quotes it.
	refusalKey = "has masked or unknown values"
	// lastApplied is where kubectl keeps a copy of a whole object.
	lastApplied = "kubectl.kubernetes.io/last-applied-configuration"
)

// A document writes one object, and notes what it could not show.
type document struct {
	reveal                bool
	isSecret              bool
	hasUnknown, hasMasked bool
}

// A place is what the keys above a value say about it.
type place struct {
	depth  int
	key    string
	secret bool
	base64 bool
}

func (w *document) write(out *bytes.Buffer, d *model.Declaration) error {
	source := d.Address
	if d.Cluster != "" {
		source += ", provider " + d.Cluster
	}
	out.WriteString("---\n# Source: " + printable(source) + "\n")
	w.isSecret = d.Body["kind"] == "Secret"
	root := w.node(d.Body, place{})
	if w.hasUnknown || w.hasMasked {
		root = w.node(withRefusal(d.Body), place{})
	}
	encoder := yaml.NewEncoder(out)
	encoder.SetIndent(2)
	if err := encoder.Encode(root); err != nil {
		return err
	}
	return encoder.Close()
}

// withRefusal returns a copy of an object that no API server stores, whatever its kind. Metadata
// or annotations that are no map stay, since the server refuses those too.
func withRefusal(body map[string]any) map[string]any {
	body = maps.Clone(body)
	holder := body
	for _, key := range []string{"metadata", "annotations"} {
		entries, isMap := holder[key].(map[string]any)
		if !isMap && holder[key] != nil {
			return body
		}
		copied := map[string]any{}
		maps.Copy(copied, entries)
		holder[key], holder = copied, copied
	}
	holder[refusalKey] = "this key is invalid, so that the API server refuses the object"
	return body
}

func (w *document) enter(at place, key string) place {
	holdsData := at.depth == 0 && w.isSecret && (key == "data" || key == "stringData")
	return place{
		depth: at.depth + 1, key: key,
		secret: at.secret || holdsData || w.isSecret && key == lastApplied,
		base64: at.base64 || holdsData && key == "data" || key == "binaryData" || key == "caBundle",
	}
}

func (w *document) node(value any, at place) *yaml.Node {
	switch value := value.(type) {
	case nil:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: "null"}
	case map[string]any:
		node := &yaml.Node{Kind: yaml.MappingNode}
		for _, key := range sortedKeys(value) {
			keyNode := textNode(key)
			if key == model.UnknownKey {
				keyNode, w.hasUnknown = textNode(unknownMark+")"), true
			}
			node.Content = append(node.Content, keyNode, w.node(value[key], w.enter(at, key)))
		}
		return node
	case []any:
		node := &yaml.Node{Kind: yaml.SequenceNode}
		for _, element := range value {
			node.Content = append(node.Content, w.node(element, at))
		}
		return node
	default:
		return w.scalar(value, at)
	}
}

func (w *document) scalar(value any, at place) *yaml.Node {
	unknown, isUnknown := value.(model.Unknown)
	if !w.reveal && (at.secret || unknown.Sensitive || strings.Contains(unknown.Template, "sensitive(")) {
		w.hasMasked = true
		return masked(at)
	}
	if digits := wideInteger.FindStringSubmatch(unknown.Template); digits != nil {
		return &yaml.Node{Kind: yaml.ScalarNode, Value: digits[1]}
	}
	if w.hasUnknown = w.hasUnknown || isUnknown; isUnknown {
		return textNode(describe(unknown))
	}
	switch value := value.(type) {
	case float64:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: strconv.FormatFloat(value, 'f', -1, 64)}
	case bool:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: strconv.FormatBool(value)}
	default:
		return textNode(text(value))
	}
}

// wideInteger is how a config holds a number that a float64 would round.
var wideInteger = regexp.MustCompile(`^\$\{(-?[1-9]\d{15,})\}$`)

func describe(unknown model.Unknown) string {
	switch {
	case unknown.Template == "":
		return unknownMark + ")"
	case unknown.Spread:
		return unknownMark + ": one for each of " + unknown.Template + ")"
	default:
		return unknownMark + ": " + unknown.Template + ")"
	}
}

// masked returns a stand-in in the field's format, so that a linter or a dry run reports only the object's own faults.
func masked(at place) *yaml.Node {
	standIn := mask
	if at.key == ".dockerconfigjson" || at.key == ".dockercfg" {
		standIn = `{"` + mask + `":{}}`
	}
	if !at.base64 {
		return textNode(standIn)
	}
	node := textNode(base64.StdEncoding.EncodeToString([]byte(standIn)))
	node.LineComment = mask
	return node
}

// leadingKeys say what a thing is, and so come first.
var leadingKeys = []string{"apiVersion", "kind", "metadata", "name", "namespace"}

func sortedKeys(entries map[string]any) []string {
	rank := func(key string) uint { return uint(slices.Index(leadingKeys, key)) } //nolint:gosec // -1 is meant to rank last.
	return slices.SortedFunc(maps.Keys(entries), func(a, b string) int { return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a, b)) })
}

var (
	// plainText cannot be a number, a date or an operator. The encoder quotes it where YAML's syntax needs that.
	plainText = regexp.MustCompile(`^(?:[A-Za-z/(]|--?[A-Za-z]|\d+(?:m|[KMGT]i)$)`)
	// keywords are those of YAML 1.1, which kubectl reads.
	keywords = regexp.MustCompile(`^(?i:y|n|yes|no|on|off|true|false|null)$`)
)

// textNode chooses a style in which every YAML reader gets the same text back.
func textNode(text string) *yaml.Node {
	text = norm.NFC.String(text) // As Terraform sends it.
	node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text, Style: yaml.DoubleQuotedStyle}
	switch {
	case strings.ContainsFunc(text, func(r rune) bool { return r != '\n' && r != '\t' && !unicode.IsPrint(r) }):
	case strings.Contains(text, "\n"):
		if strings.TrimLeft(text, " \t\n") == text {
			node.Style = yaml.LiteralStyle
		}
	case plainText.MatchString(text) && !keywords.MatchString(text):
		node.Style = 0
	}
	return node
}

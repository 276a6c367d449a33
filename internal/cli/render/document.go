package render

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/unicode/norm"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
)

const (
	unknownMark = "(known after apply"
	mask        = "(masked)"
	// refusalKey is the annotation of an object with a mask or a mark. The server's refusal quotes it.
	refusalKey = "has masked or unknown values"
)

// A document writes one object, and notes what it could not show.
type document struct {
	reveal                bool
	hasUnknown, hasMasked bool
}

func (w *document) write(out *bytes.Buffer, d *model.Declaration) error {
	source := d.Address
	if d.Cluster != "" {
		source += ", provider " + d.Cluster
	}
	out.WriteString("---\n# Source: " + diag.Printable(source) + "\n")
	root := w.node(d.Body)
	if w.hasUnknown || w.hasMasked {
		// No API server stores the object then, whatever its kind. Nor does it one whose annotations are unknown.
		d.Body.Descend("metadata", "annotations").Put(tree.Scalar("this key is invalid, so that the API server refuses the object", nil).AsEntry(refusalKey))
		root = w.node(d.Body)
	}
	encoder := yaml.NewEncoder(out)
	encoder.SetIndent(2)
	if err := encoder.Encode(root); err != nil {
		return err
	}
	return encoder.Close()
}

func (w *document) node(value *tree.Node) *yaml.Node {
	switch {
	case value.IsAbsent():
		return &yaml.Node{Kind: yaml.ScalarNode, Value: "null"}
	case value.HasKeys():
		node := &yaml.Node{Kind: yaml.MappingNode}
		for _, entry := range sortedEntries(value) {
			key, known := entry.Key()
			if !known {
				key, w.hasUnknown = unknownMark+")", true
			}
			node.Content = append(node.Content, textNode(key), w.node(entry))
		}
		return node
	case value.IsList():
		node := &yaml.Node{Kind: yaml.SequenceNode}
		for _, element := range value.Items() {
			node.Content = append(node.Content, w.node(element))
		}
		return node
	case !w.reveal && value.IsSensitive():
		w.hasMasked = true
		return masked(value)
	}
	switch data := value.Data().(type) {
	case tree.Unknown:
		w.hasUnknown = true
		return textNode(describe(data))
	case string:
		return textNode(data)
	case int64:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: strconv.FormatInt(data, 10)}
	}
	text, _ := value.AsText()
	return &yaml.Node{Kind: yaml.ScalarNode, Value: text}
}

// masked returns a stand-in in the field's format, so that a linter or a dry run reports only the object's own faults.
func masked(value *tree.Node) *yaml.Node {
	standIn := mask
	if key, _ := value.Key(); key == ".dockerconfigjson" || key == ".dockercfg" {
		standIn = `{"` + mask + `":{}}`
	}
	if !isBase64(value) {
		return textNode(standIn)
	}
	node := textNode(base64.StdEncoding.EncodeToString([]byte(standIn)))
	node.LineComment = mask
	return node
}

func isBase64(value *tree.Node) bool {
	if key, _ := value.Key(); key == "caBundle" { // The table lacks some kinds that have one.
		return true
	}
	if value.Parent().IsMap() {
		value = value.Parent()
	}
	key, _ := value.Key()
	field, _ := fields.BlockIn(value.Parent().Schema()).APIField(key)
	return field != nil && field.API.Shape == fields.Bytes
}

func describe(unknown tree.Unknown) string {
	switch {
	case unknown.Template == "":
		return unknownMark + ")"
	case unknown.Spread:
		return unknownMark + ": one for each of " + unknown.Template + ")"
	default:
		return unknownMark + ": " + unknown.Template + ")"
	}
}

// leadingKeys say what a thing is, and so come first.
var leadingKeys = []string{"apiVersion", "kind", "metadata", "name", "namespace"}

// sortedEntries leaves out the zeros that only stand for what a manifest lacks.
func sortedEntries(object *tree.Node) []*tree.Node {
	rank := func(key string) uint { return uint(slices.Index(leadingKeys, key)) } //nolint:gosec // -1 is meant to rank last.
	entries := slices.DeleteFunc(slices.Clone(object.Items()), (*tree.Node).IsImplied)
	slices.SortStableFunc(entries, func(a, b *tree.Node) int {
		first, _ := a.Key()
		second, _ := b.Key()
		return cmp.Or(cmp.Compare(rank(first), rank(second)), cmp.Compare(first, second))
	})
	return entries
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

package sent

import (
	"encoding/base64"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kubesynth/kubesynth/internal/core/schema"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/tokens"
)

// OfManifest reads a manifest as the provider and the API server do. Each value has its field's
// type, and is unknown if it cannot be converted to that. An entry for which the API has no field has none.
func OfManifest(manifest *tree.Node) *tree.Node {
	apiVersion, _ := manifest.Lookup("apiVersion").Text()
	kind, kindKnown := manifest.Lookup("kind").Text()
	root := fields.RootFor(apiVersion, kind)
	if !manifest.IsMap() {
		return tree.Collect(root.Body, manifest, []*tree.Node{tree.Opaque(manifest).AsEntry(tree.UnknownKey)})
	}
	for _, entry := range manifest.Items() {
		if key, _ := entry.Key(); (kind == "Secret" || !kindKnown) && !slices.Contains([]string{"apiVersion", "kind", "metadata", "type"}, key) {
			entry.MarkSensitive()
		}
	}
	return decodeObject(manifest, root)
}

// decodeObject takes nil for an object that is implied.
func decodeObject(written *tree.Node, block *fields.Block) *tree.Node {
	var members []*tree.Node
	for _, entry := range written.Items() {
		key, _ := entry.Key()
		switch field, _ := block.APIField(key); {
		case entry.IsAbsent():
		case field == nil:
			_, template := entry.Templates()
			members = append(members, tree.Copy(entry).AsEntry(template))
		case field.API.Pointer || !isZero(entry, field.API) || isImplied(field, block):
			members = append(members, decodeField(entry, field).AsField(block.Body.Struct.Field(key)))
		}
	}
	for _, field := range block.Fields {
		if !isImplied(field, block) || !written.Lookup(field.API.Name).IsAbsent() {
			continue
		}
		zero := tree.Scalar(zeros[manifestKinds[field.API.Shape]], nil)
		if field.Child != nil {
			zero = decodeObject(nil, field.Child)
		}
		members = append(members, zero.AsImplied().AsField(field.Body))
	}
	return tree.Collect(block.Body, written, members)
}

// isImplied reports whether a typed resource always sends a field, and the server takes a missing one for zero.
func isImplied(field *fields.Field, block *fields.Block) bool {
	api := field.API
	return field.Terraform != nil && field.Body != nil && !api.Pointer && !api.List && !api.Map &&
		(field.Terraform.Required || api.KeepsZero && field.Default != nil) && (block.APIType != "rbac.RoleRef" || api.Name != "apiGroup")
}

// IsOmitted reports whether the API server takes a value for none, and leaves it out of its answer.
func IsOmitted(value *tree.Node, api fields.APIField) bool {
	if api.List || api.Map {
		return (api.List && value.IsList() || api.Map && value.IsMap()) && len(value.Items()) == 0
	}
	return !api.Pointer && !api.KeepsZero && isZero(value, api)
}

func isZero(value *tree.Node, api fields.APIField) bool {
	shape := api.Shape
	return !api.List && !api.Map && (shape == fields.String || shape == fields.Bool || shape == fields.Int32 || shape == fields.Int64) &&
		primitive(value) == zeros[manifestKinds[shape]]
}

func decodeField(n *tree.Node, field *fields.Field) *tree.Node {
	switch {
	case field.API.Map:
		return entries(n, field, func(entry *tree.Node) *tree.Node { return decode(entry, field) })
	case field.API.List && n.IsList():
		elements := make([]*tree.Node, len(n.Items()))
		for i, item := range n.Items() {
			elements[i] = decode(item, field)
		}
		return tree.Collect(field.Body.Type, n, elements)
	case field.API.List:
		return tree.Opaque(n)
	}
	return decode(n, field)
}

// decode reads one object or scalar.
func decode(n *tree.Node, field *fields.Field) *tree.Node {
	shape := field.API.Shape
	switch {
	case shape == fields.Opaque:
		return tree.Copy(n)
	case field.Child != nil && n.IsMap():
		return decodeObject(n, field.Child)
	case field.Child != nil:
		return tree.Opaque(n)
	case n.IsUnknown() && n.IsSensitive():
		return derived(unmasked(n), n)
	}
	value := asKind(primitive(n), manifestKinds[shape])
	text, _ := n.AsText()
	switch number, _ := value.(float64); shape {
	case fields.Bool:
		if truth, err := strconv.ParseBool(text); err == nil && primitive(n) == text {
			value = truth
		}
	case fields.Int32, fields.Octal, fields.Int64:
		if limit := math.Ldexp(1, shape.Bits()-1); number != math.Trunc(number) || number < -limit || number >= limit {
			value = nil
		}
	case fields.IntOrString:
		value = inShape(value, shape)
	case fields.Quantity:
		if value != nil {
			value = strings.Trim(text, " ")
		}
	case fields.Bytes:
		if _, err := base64.StdEncoding.DecodeString(text); err != nil && !field.API.Map {
			value = nil
		}
	default:
	}
	return derived(value, n)
}

var manifestKinds = [...]schema.Kind{
	fields.String: schema.String, fields.Quantity: schema.String, fields.IntOrString: schema.String, fields.Bytes: schema.String,
	fields.Int32: schema.Number, fields.Int64: schema.Number, fields.Octal: schema.Number, fields.Bool: schema.Bool,
}

// maskedText matches a call of Terraform's sensitive on plain text.
var maskedText = regexp.MustCompile(`^\$\{sensitive\(("(?:[^"\\]|\\.)*")\)\}$`)

// unmasked returns the text in such a call, or nil.
func unmasked(n *tree.Node) any {
	template, _ := n.Expression()
	if quoted := maskedText.FindStringSubmatch(template); quoted != nil {
		inner, err := strconv.Unquote(quoted[1])
		if text, known := tokens.Text(inner); known && err == nil {
			return text
		}
	}
	return nil
}

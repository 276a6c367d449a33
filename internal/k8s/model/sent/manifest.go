package sent

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/schema"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/tokens"
)

func declareManifest(d *model.Declaration, config *tree.Node, ignoreChanges []string) {
	manifest := config.Get("manifest")
	if manifest.IsMap() {
		d.Body = plainObject(manifest, blockOf(manifest))
		unwrapSecret(d.Body)
	} else {
		d.Body = map[string]any{"apiVersion": model.Unknown{}, "kind": model.Unknown{}, "metadata": model.Unknown{}, model.UnknownKey: model.Unknown{}}
		if manifest.IsUnknown() {
			d.Body[model.UnknownKey] = unknown(manifest)
		}
	}
	field := config.Plan().Field("manifest")
	d.Locate = func(path []any) (string, diag.Position) { return field.Type.GoPath(field.GoName, path...), d.Position }
	for _, path := range ignoreChanges {
		if names := namesIn(path); len(names) > 0 && (names[0] == "all" || names[0] == "manifest" || names[0] == "object") {
			d.Ignored = append(d.Ignored, strings.Join(names[1:], "."))
		}
	}
	for _, item := range config.Get("computed_fields").Items() {
		if path, _ := item.Text(); path != "" {
			d.Ignored = append(d.Ignored, strings.Join(namesIn(path), "."))
		}
	}
}

// maskedText is how synth keeps a Secret's value out of plans.
var maskedText = regexp.MustCompile(`^\$\{sensitive\(("(?:[^"\\]|\\.)*")\)\}$`)

// unwrapSecret makes such values known. A Secret's data is secret by its place, and needs no mark.
func unwrapSecret(body map[string]any) {
	if body["kind"] != "Secret" || body["apiVersion"] != "v1" {
		return
	}
	for _, field := range []string{"data", "stringData"} {
		data, _ := body[field].(map[string]any)
		for key, value := range data {
			masked, _ := value.(model.Unknown)
			if quoted := maskedText.FindStringSubmatch(masked.Template); quoted != nil {
				template, err := strconv.Unquote(quoted[1])
				if text, known := tokens.Text(template); known && err == nil {
					data[key] = text
				}
			}
		}
	}
}

// blockOf returns the fields of a manifest's kind, or nil if the table lacks it.
func blockOf(manifest *tree.Node) *fields.Block {
	apiVersion, _ := manifest.Lookup("apiVersion").Text()
	kind, _ := manifest.Lookup("kind").Text()
	if resource := fields.ResourceFor(apiVersion, kind); resource != nil {
		return resource.Root()
	}
	return nil
}

func plainObject(n *tree.Node, block *fields.Block) map[string]any {
	return mapOf(n, func(key string, entry *tree.Node) any {
		field, _ := block.APIField(key)
		return plain(entry, field)
	})
}

// plain returns a manifest's value. Where its field is known, it has the type that the provider converts it to.
func plain(n *tree.Node, field *fields.Field) any {
	switch {
	case n.IsUnknown():
		return unknown(n)
	case n.IsList():
		list := make([]any, len(n.Items()))
		for i, item := range n.Items() {
			if list[i] = plain(item, field); item.IsUnknown() {
				list[i] = unknownElement(item, false)
			}
		}
		return list
	case n.IsMap() && field != nil && field.API.Map:
		return mapOf(n, func(_ string, entry *tree.Node) any { return plain(entry, field) })
	case n.IsMap() && field != nil:
		return plainObject(n, field.Child)
	case n.IsMap():
		return plainObject(n, nil)
	}
	written := primitive(n)
	if field == nil {
		return written
	}
	switch value := asKind(written, manifestKinds[field.API.Shape]); {
	case value == nil:
		return written
	case field.API.Shape == fields.IntOrString:
		return inShape(value, fields.IntOrString)
	default:
		return value
	}
}

var manifestKinds = [...]schema.Kind{
	fields.String: schema.String, fields.Quantity: schema.String, fields.IntOrString: schema.String, fields.Bytes: schema.String,
	fields.Int32: schema.Number, fields.Int64: schema.Number, fields.Octal: schema.Number, fields.Bool: schema.Bool,
}

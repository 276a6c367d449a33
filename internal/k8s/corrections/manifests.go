package corrections

import (
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/core/tree"
)

// dropNulls leaves out an object's null fields, as kubectl does. With one, the provider fails or never settles.
func dropNulls(config *node, e *editor) {
	var drop func(*node)
	drop = func(value *node) {
		for _, item := range value.Items() {
			if key, _ := item.Key(); item.IsNull() && value.IsMap() {
				e.Remove(item)
			} else if key != "openAPIV3Schema" { // There a null may be a default's value, and gets an error.
				drop(item)
			}
		}
	}
	if manifest := config.Get("manifest"); manifest.Lookup("kind").IsKnown() {
		drop(manifest)
	}
}

// maskSecret keeps a Secret's values out of plans. The provider repeats them in the attribute
// object, which a sensitive null marks without setting it.
func maskSecret(config *node, e *editor) {
	manifest := config.Get("manifest")
	apiVersion, _ := manifest.Lookup("apiVersion").Text()
	if kind, _ := manifest.Lookup("kind").Text(); apiVersion != "v1" || kind != "Secret" {
		return
	}
	var values []*node
	for _, data := range manifest.Items() {
		if name, _ := data.Key(); name != "data" && name != "stringData" {
			continue
		}
		if values = append(values, data.Items()...); data.IsUnknown() {
			values = append(values, data)
		}
	}
	for _, value := range values {
		if template, _ := value.Templates(); !strings.HasPrefix(template, "${sensitive(") {
			e.Mask(value)
		}
	}
	if values != nil && config.Get("object").IsAbsent() {
		e.Arguments = map[string]any{"object": "${sensitive(null)}"}
	}
}

// maskObject hides the attribute object, in which the provider repeats the manifest without its marks.
// Only Terraform knows which expressions are sensitive. So the attribute gets a null that is
// computed from all of them, and is therefore sensitive exactly if one of them is.
func maskObject(config *node, e *editor) {
	manifest := config.Get("manifest")
	if manifest.IsAbsent() || !config.Get("object").IsAbsent() || e.Arguments != nil {
		return
	}
	templates := manifest.Expressions()
	for _, overrides := range e.known.Overrides {
		templates = append(templates, tree.BuildDynamic(overrides["manifest"]).Expressions()...)
	}
	var sources []string
	for _, template := range templates {
		if _, isNumber := tree.WideInteger(template); isNumber || e.known.IsLiteral != nil && e.known.IsLiteral(template) {
			continue
		}
		if source := inline(template); !slices.Contains(sources, source) {
			sources = append(sources, source)
		}
	}
	if sources != nil {
		e.Arguments = map[string]any{"object": "${[" + strings.Join(sources, ", ") + "] == [] ? null : null}"}
	}
}

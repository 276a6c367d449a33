package rules

import (
	"fmt"
	"slices"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/check"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/model/sent"
	"github.com/kubesynth/kubesynth/internal/k8s/syntax"
)

var (
	fieldType    = refuse("manifest-type", "A value in a manifest of a built-in kind has its field's type, or one that Terraform converts to it.")
	misspelt     = refuse("manifest-field", "A manifest of a built-in kind has no field that is a misspelling of one in the API, which the provider would refuse or drop.")
	unknownField = warn("manifest-unknown-field", "A manifest of a built-in kind has only fields that Kubernetes "+fields.KubernetesVersion+" has. Turn this off for a newer cluster's.")

	manifestRules = []*rule{
		refuse("manifest-object", "A manifest has an `apiVersion`, a `kind` and `metadata`, and no `status`. A built-in kind has a namespace unless it is cluster-wide. `ComputedFields` does not name the first two.",
			quirk("manifest", checkField("manifest", wholeObject), checkEach("computed_fields", typeNotComputed))),
		refuse("manifest-string-data", "A Secret's manifest has `stringData` only if `ComputedFields` lists it, since the API server never returns it.",
			quirk("manifest", checkBlock(stringDataComputed))),
		fieldType, misspelt, unknownField,
	}
)

// checkDecoded finds what in a manifest does not fit its kind, or would not come back as it is written.
func checkDecoded(config, body *node, to *check.Reporter) {
	body.Walk(func(object *node) {
		block := fields.BlockIn(object.Schema())
		if _, allKnown := object.Keys(); block == nil || !allKnown {
			return
		}
		for _, written := range object.From().Items() {
			key, _ := written.Key()
			if field, _ := block.APIField(key); field != nil {
				checkType(object.Lookup(key), field, to)
				checkEcho(config, written, field, to)
			} else if !written.IsAbsent() && block.APIType != fields.OtherKind && (object != body || !slices.Contains(envelope, key)) {
				to.Add(written, strayField(key, block))
			}
		}
	})
}

// envelope has the keys at the top of a manifest that wholeObject judges.
var envelope = []string{"apiVersion", "kind", "status"}

func strayField(key string, block *fields.Block) diag.Finding {
	finding := misspelt.Finding("is not a field here", "Spell it as the API does.")
	var names []string
	for _, field := range block.Body.Struct.Fields {
		names = append(names, field.Name)
	}
	if finding.Suggestion = diag.Nearest(key, names); block.Field(key) != nil && block.Field(key).Body != nil {
		finding.Suggestion = block.Field(key).API.Name
	}
	if finding.Suggestion == "" {
		return unknownField.Finding("is not a field in Kubernetes "+fields.KubernetesVersion, "Check its spelling and its level. Unless the cluster has it, the provider refuses or drops it.")
	}
	return finding
}

// checkType finds a value that was written out, and is unknown in the body since it cannot be converted.
func checkType(value *node, field *fields.Field, to *check.Reporter) {
	if value.IsList() && field.API.List || value.IsMap() && field.API.Map {
		for _, item := range value.Items() {
			checkType(item, &fields.Field{API: fields.APIField{Shape: field.API.Shape}}, to)
		}
	}
	if !value.IsUnknown() || !value.From().IsKnown() {
		return
	}
	want := "text"
	switch shape := field.API.Shape; {
	case field.API.List:
		want = "a list"
	case field.API.Map:
		want = "a map"
	case shape == fields.Object:
		want = "an object"
	case shape == fields.Bool:
		want = "true or false"
	case shape == fields.Int32 || shape == fields.Int64 || shape == fields.Octal:
		want = fmt.Sprintf("a whole number of at most %d bits", shape.Bits())
	case shape == fields.Bytes:
		want = "text in base64"
	}
	to.Add(value, fieldType.Finding("has the wrong type", "Give "+want+"."))
}

// checkEcho finds a value that the API server gives back in another form, or not at all.
func checkEcho(config, written *node, field *fields.Field, to *check.Reporter) {
	report := func(value *node, problem, remedy string) {
		// An empty name or namespace has its own finding, and computed_fields cannot name one entry of a map.
		if path := inManifest(written); !path.HasPrefix(tree.Path{"metadata", "name"}) && !path.HasPrefix(tree.Path{"metadata", "namespace"}) && !MayBeComputed(config, path) {
			to.Add(value, echoed.Finding(problem, remedy))
		}
	}
	values := []*node{written}
	if field.API.Map && written.IsMap() {
		values = written.Items()
	}
	if sent.IsOmitted(written, field.API) {
		report(written, leftOut, removeIt)
	}
	for _, value := range values {
		if value.IsNull() && value != written {
			report(value, leftOut, removeIt)
		}
		if field.API.Shape != fields.Quantity {
			continue
		}
		text, _ := value.AsText()
		if amount, ok := syntax.ParseQuantity(text); ok && amount.String() != text {
			report(value, "fails the apply, since the API server answers with another spelling", `Write it as "`+amount.String()+`".`)
		}
	}
}

func wholeObject(body *node, r reporter) {
	if !body.IsMap() {
		r.report(body, "is not an object", "Give a map or a struct. For YAML text, use the package manifest.")
		return
	}
	for _, key := range []string{"apiVersion", "kind", "metadata"} {
		if entry := body.Descend(key); entry.IsAbsent() && entry.Field() == nil { // A generated field is required.
			r.report(body, `has no "`+key+`"`, "Add it.")
		}
	}
	if status := body.Lookup("status"); status.IsKnown() {
		r.report(status, "is refused by the provider, since only the cluster writes it", "Remove it.")
	}
	apiVersion, _ := body.Lookup("apiVersion").Text()
	kind, _ := body.Lookup("kind").Text()
	metadata := body.Lookup("metadata")
	switch resource, namespace := fields.ResourceFor(apiVersion, kind), metadata.Lookup("namespace"); {
	case resource == nil || !metadata.IsMap():
	case resource.Namespaced() && lacks(namespace):
		r.report(metadata, `has no "namespace", for which a manifest has no default`, `Add it, as in "namespace": "default".`)
	case !resource.Namespaced() && namespace.IsKnown():
		r.report(namespace, "cannot be set, since a "+kind+" is cluster-wide", "Remove it.")
	}
}

func typeNotComputed(name *node, r reporter) {
	if is(name, "apiVersion", "kind") {
		r.report(name, "fails the apply, since the provider must know the object's type", "Remove it.")
	}
}

func stringDataComputed(config *node, r reporter) {
	if body := config.Get("manifest"); isKind(body, "v1", "Secret") && !MayBeComputed(config, tree.Path{"stringData"}) {
		r.forbid(body.Lookup("stringData"), "fails the apply, since the API server does not return it",
			`Use the package secretv1, or put base64 in "data", or add "stringData" to {computed_fields}.`)
	}
}

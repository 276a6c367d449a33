package rules

import (
	"slices"

	"github.com/kubesynth/kubesynth/internal/core/check"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/rules/lowered"
)

var (
	fieldType    = refuse("manifest-type", "A value in a manifest of a built-in kind has its field's type, or one that Terraform converts to it.")
	misspelt     = refuse("manifest-field", "A manifest of a built-in kind has no field that is a misspelling of one in the API, which the provider would refuse or drop.")
	unknownField = warn("manifest-unknown-field", "A manifest of a built-in kind has only fields that Kubernetes 1.34 has. Turn this off for a newer cluster's.")

	manifestRules = []rule{
		refuse("manifest-object", "A manifest has an `apiVersion`, a `kind` and `metadata`, and no `status`. A built-in kind has a namespace unless it is cluster-wide.",
			quirk("manifest", checkField("manifest", wholeObject))),
		refuse("manifest-string-data", "A Secret's manifest has `stringData` only if `ComputedFields` lists it, since the API server never returns it.",
			quirk("manifest", checkBlock(stringDataComputed))),
		fieldType, misspelt, unknownField,
	}

	// manifestBody is the way from a kubernetes_manifest to all other rules, and finds nothing under its own name.
	manifestBody = &check.Rule{Mandatory: true, Check: lowerManifest}
	lowerer      = &lowered.Lowerer{Rules: loweredRules{}}
)

type loweredRules struct{}

func (loweredRules) RulesFor(subject string) []*check.Rule { return rulesFor(subject, true) }

func lowerManifest(config *node, to *check.Reporter) {
	object := lowerer.Lower(config.Get("manifest"))
	if object.View == nil {
		return
	}
	for _, misfit := range object.Misfits {
		to.AddFor(&fieldType.Rule, misfit.Value, fieldType.Finding("", "has the wrong type", "Give "+misfit.Want+"."))
	}
	for _, stray := range object.Strays {
		if stray.Meant == "" {
			to.AddFor(&unknownField.Rule, stray.Entry, unknownField.Finding("", "is not a field in Kubernetes 1.34",
				"Check its spelling and its level. Unless the cluster has it, the provider refuses or drops it."))
			continue
		}
		finding := misspelt.Finding("", "is not a field here", "Spell it as the API does.")
		finding.Suggestion = stray.Meant
		to.AddFor(&misspelt.Rule, stray.Entry, finding)
	}
	for _, echo := range object.Echoes {
		finding := echoed.Finding("", leftOut, removeIt)
		if echo.As != "" {
			finding = echoed.Finding("", "fails the apply, since the API server answers with another spelling", `Write it as "`+echo.As+`".`)
		}
		// An empty name or namespace has its own finding.
		if steps := stepsTo(echo.Field); !MayBeComputed(config, steps...) && !slices.Contains([]string{"metadata.name", "metadata.namespace"}, computedPath(steps)) {
			to.AddFor(&echoed.Rule, echo.Value, finding)
		}
	}
	to.Inspect(object.View)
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

func stringDataComputed(config *node, r reporter) {
	if body := config.Get("manifest"); isKind(body, "v1", "Secret") && !MayBeComputed(config, "stringData") {
		r.forbid(body.Lookup("stringData"), "fails the apply, since the API server does not return it",
			`Use the package secretv1, or put base64 in "data", or add "stringData" to ComputedFields.`)
	}
}

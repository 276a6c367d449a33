package custom

import (
	"crypto/sha256"
	"encoding/json"
	"maps"
	"strings"
	"sync"

	"github.com/kubesynth/kubesynth/internal/core/check"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/plugin"
)

// DefinitionCheck is the rule for the config of a kubernetes_manifest that holds a definition.
var DefinitionCheck = &check.Rule{Check: func(config *tree.Node, to *check.Reporter) {
	_, found := readKnown(config.Get("manifest").Data())
	report(found, config.Get("manifest"), to)
}}

// ObjectCheck returns the rule for the config of a kubernetes_manifest that holds a custom
// resource. It asks for the definition only when it runs, and finds nothing if that is nil.
func ObjectCheck(definition func() *Definition) *check.Rule {
	return &check.Rule{Check: func(config *tree.Node, to *check.Reporter) {
		manifest := config.Get("manifest")
		if object, known := manifest.Data().(map[string]any); known {
			report(definition().Check(object), manifest, to)
		}
	}}
}

// DefinitionOf returns the definition in a manifest that may have unknown values. It is nil if the
// manifest is no valid definition, or if its schemas are not all known.
func DefinitionOf(manifest any) *Definition {
	definition, _ := readKnown(manifest)
	return definition
}

// Check is [Version.Check] for an object of any version. It finds nothing in one of another kind, or if d is nil.
func (d *Definition) Check(object map[string]any) []Finding {
	apiVersion, _ := object["apiVersion"].(string)
	if d == nil || object["kind"] != d.Spec.Names.Kind || !strings.HasPrefix(apiVersion, d.Spec.Group+"/") {
		return nil
	}
	var served []string
	for _, version := range d.Served {
		if version.APIVersion == apiVersion {
			return version.Check(object)
		}
		served = append(served, version.APIVersion)
	}
	remedy := "Use " + strings.Join(served, " or ") + "."
	if served == nil {
		remedy = "It serves none."
	}
	var found findings
	found.add(plugin.CustomVersion, tree.Path{"apiVersion"}, "is not a version that "+d.Name+" serves", remedy)
	return found
}

// CheckUpdate is [Version.CheckUpdate] for an object of any version. It finds nothing if d is nil, or if the version changes.
func (d *Definition) CheckUpdate(before, after map[string]any, status func() any) []Finding {
	if d != nil && before["apiVersion"] == after["apiVersion"] {
		for _, version := range d.Served {
			if version.APIVersion == after["apiVersion"] {
				return version.CheckUpdate(before, after, status)
			}
		}
	}
	return nil
}

// readings has a function for each digest of a definition, so that each is validated and compiled once.
var readings sync.Map

func readKnown(manifest any) (*Definition, []Finding) {
	known, _ := manifest.(map[string]any)
	spec, _ := known["spec"].(map[string]any)
	if spec == nil || known["kind"] != "CustomResourceDefinition" {
		return nil, nil
	}
	// References are common in these two, and no object's check depends on them.
	known, spec = maps.Clone(known), maps.Clone(spec)
	if known["spec"] = spec; holds(spec["conversion"], isUnknown) {
		delete(spec, "conversion")
	}
	if !isUnknown(valueAt(known, "metadata", "name")) {
		known["metadata"] = rebuilt(known["metadata"], withoutUnknowns)
	}
	text, err := json.Marshal(known)
	if err != nil || holds(known, isUnknown) {
		return nil, nil
	}
	read, _ := readings.LoadOrStore(sha256.Sum256(text), sync.OnceValues(func() (*Definition, []Finding) { return ReadDefinition(known) }))
	return read.(func() (*Definition, []Finding))()
}

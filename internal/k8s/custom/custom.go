// Package custom checks CustomResourceDefinitions and their objects with the API server's own
// library. That includes CEL, which is slow to compile, so no resource package may import it.
//
// An object is plain data in the API's spelling, in which a [model.Unknown] stands for what only
// Terraform can tell. A check that depends on one passes. No finding quotes an object's text,
// since nothing marks which of a custom kind's fields hold secrets.
package custom

import (
	"cmp"
	"slices"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/check"
	"github.com/kubesynth/kubesynth/internal/k8s/load/document"
)

var (
	definitionRule = &check.Rule{Name: "custom-definition", Summary: "A loaded CustomResourceDefinition passes the API server's validation."}
	versionRule    = &check.Rule{Name: "custom-version", Summary: "A custom resource has a version that its definition serves."}
	deprecatedRule = &check.Rule{Name: "custom-deprecated", Severity: diag.Warning, Summary: "A custom resource's version is not deprecated."}
	metadataRule   = &check.Rule{Name: "custom-metadata", Summary: "A custom resource has valid metadata, and a namespace unless its kind is cluster-wide."}
	fieldRule      = &check.Rule{Name: "custom-field", Summary: "A custom resource has only the fields that its schema declares or leaves open."}
	valueRule      = &check.Rule{Name: "custom-value", Summary: "A custom resource, with its defaults, fits its schema: required fields, types, formats, bounds and list keys."}
	conversionRule = &check.Rule{Name: "custom-conversion", Severity: diag.Warning,
		Summary: "A custom resource has no value that is valid only since Terraform converts it, such as `\"3\"` for a number."}
	providerRule = &check.Rule{Name: "custom-provider",
		Summary: "A custom resource has nothing that [the provider cannot send](yaml.md#what-the-provider-cannot-send), though kubectl can."}
	celRule    = &check.Rule{Name: "custom-cel", Summary: "A custom resource passes the CEL rules of its schema."}
	updateRule = &check.Rule{Name: "custom-update", Summary: "In `kubesynth check`, a change to a custom resource passes the CEL rules on `oldSelf`."}
)

func init() {
	check.Register("Custom resources", definitionRule, versionRule, deprecatedRule, metadataRule, fieldRule, valueRule, conversionRule, providerRule, celRule, updateRule)
}

// Finding is a finding whose Path is At in the API's spelling. At may lead to a field that is not set.
type Finding struct {
	diag.Finding
	At document.Path
}

type findings []Finding

// add returns the new finding, which may be changed until the next call.
func (f *findings) add(rule *check.Rule, at document.Path, message, remedy string) *Finding {
	*f = append(*f, Finding{rule.Finding(at.String(), message, remedy), slices.Clone(at)})
	return &(*f)[len(*f)-1]
}

// sorted gives an order that does not depend on how the library walks a map.
func (f findings) sorted() []Finding {
	slices.SortFunc(f, func(a, b Finding) int { return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Message, b.Message)) })
	return slices.CompactFunc(f, func(a, b Finding) bool { return a.Path == b.Path && a.Message == b.Message })
}

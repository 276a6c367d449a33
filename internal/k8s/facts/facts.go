// Package facts holds what the Kubernetes provider's JSON schema leaves out
// about a field: its closed set of values, its default, and whether changing
// it replaces the resource. The generator turns these into constants and field
// docs, and the rules read the same tables.
package facts

import (
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/gen/profile"
)

// Of returns the facts about a field, given its block's subject and its Terraform name.
func Of(subject, field string) profile.Facts {
	kind := Kind(subject)
	facts := profile.Facts{Default: defaults[kind][field], Replaces: lists(alwaysReplaces[kind], field)}
	for _, enum := range Enums {
		if slices.Contains(strings.Fields(enum.Kinds), kind) && slices.Contains(strings.Fields(enum.Fields), field) {
			facts.Enum = enum.Values
		}
	}
	for _, group := range sometimesReplaces {
		if lists(group.fields[kind], field) {
			facts.ReplacesIn = append(facts.ReplacesIn, group.in...)
		}
	}
	return facts
}

func lists(row, field string) bool {
	names := strings.Fields(row)
	return slices.Contains(names, field) || slices.Contains(names, "*") && !slices.Contains(names, "-"+field)
}

// Kind returns the name under which tables list a subject. All versions of a resource share it:
// "kubernetes_service_v1.spec" and "kubernetes_service.spec" are both "service.spec". The subject
// of a shared type, such as "podspec.Container", is its own kind.
func Kind(subject string) string {
	mode, typed, found := strings.Cut(subject, "kubernetes_")
	if !found {
		return subject
	}
	resource, _, _ := strings.Cut(typed, ".")
	below := typed[len(resource):]
	for _, version := range []string{"_v1", "_v2", "_v2beta2"} {
		resource = strings.TrimSuffix(resource, version)
	}
	if resource == "daemonset" {
		resource = "daemon_set"
	}
	return mode + resource + below
}

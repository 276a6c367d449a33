// Package facts holds what the Kubernetes provider's JSON schema leaves out
// about a field: its closed set of values, its default, and whether changing
// it replaces the resource. The generator turns these into constants and field
// docs, and the rules read the same tables.
package facts

import (
	"slices"
	"strings"
)

// Field is what is known about one field of a block.
type Field struct {
	// Enum is the closed set of values, or nil.
	Enum []string
	// Default is the provider's default, as it is written in HCL.
	Default string
	// Replaces is set when a change replaces the resource wherever the block is used.
	Replaces bool
	// ReplacesIn lists the resource types that a change replaces, when it is only some of the block's users.
	ReplacesIn []string
}

// Of returns the facts about a field, given its block's subject and its Terraform name.
func Of(subject, field string) Field {
	kind := Kind(subject)
	facts := Field{Default: defaults[kind][field], Replaces: lists(alwaysReplaces[kind], field)}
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

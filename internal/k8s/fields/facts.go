package fields

import (
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/gen/profile"
)

// Facts returns a field's enum and default, given its block's subject and its
// Terraform name. It serves data sources and other versions of the provider too.
func Facts(subject, field string) profile.Facts {
	return profile.Facts{Default: defaults[Kind(subject)][field], Enum: EnumOf(subject, field).Values}
}

// EnumOf returns the closed set of such a field, which has no values if there is none.
func EnumOf(subject, field string) Enum {
	kind := Kind(subject)
	for _, enum := range slices.Backward(Enums) {
		if has(enum.Kinds, kind) && has(enum.Fields, field) {
			return enum
		}
	}
	return Enum{}
}

// has reports whether a name is among some that spaces separate.
func has(names, name string) bool {
	return strings.Contains(names, name) && slices.Contains(strings.Fields(names), name)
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

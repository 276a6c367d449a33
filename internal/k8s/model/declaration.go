// Package model holds the Kubernetes objects that an app declares, as the provider will send them.
// Typed resources, kubernetes_manifest, YAML and plans all give the same objects, so that whatever
// looks at several objects is written once.
package model

import "github.com/kubesynth/kubesynth/internal/base/diag"

// Declaration is one object as a source hands it to the model.
type Declaration struct {
	// Body is the whole object in the API's spelling, with apiVersion and kind. It holds bool,
	// float64, string (as Terraform evaluates it), []any, map[string]any and [Unknown].
	// A namespaced object has its metadata.namespace.
	Body map[string]any
	// Cluster tells providers apart: objects meet only where it is equal.
	Cluster string
	// Stack is the stack's id, and Address the resource's Terraform address. Either may be empty.
	Stack, Address string
	// Subject names the declaration in a finding: a construct's path, an address, or "Deployment shop/web".
	Subject string
	// Repeated is set when count or for_each makes any number of objects of it, or none.
	Repeated bool
	// Position is where the object was written.
	Position diag.Position
	// Locate returns how the user spelt the field at a path of Body, whose steps are strings and
	// ints, and where. If it is nil, the path is written as in YAML, at Position.
	Locate func(path []any) (written string, at diag.Position)
	// Follows reports whether Terraform certainly or possibly creates the other object first,
	// through references, depends_on or a dependency between stacks. It is nil where order is not the user's to set.
	Follows func(other *Declaration) bool
	// Waits is set when the apply goes on only once the object's pods run, or the claim is bound.
	Waits bool
	// LeavesTokenToAccount is set for a typed workload that does not say whether its pods get a token. The provider
	// gives them one, where Kubernetes asks their account. Only a source that has the whole app sets it.
	LeavesTokenToAccount bool
	// Ignored has the fields, such as "spec.replicas", whose later changes Terraform leaves alone. "" is all of them.
	Ignored []string
}

// Unknown stands in a body for what only Terraform can tell. A map whose keys are not all known
// has an Unknown under [UnknownKey].
type Unknown struct {
	// Template is the value as written, such as "nginx:${var.tag}". It may be empty, and is for a sensitive one.
	Template string
	// Spread marks a list element that stands for any number of elements, or none.
	Spread bool
	// Sensitive marks a value that must not be shown, even if its source knows it.
	Sensitive bool
}

// UnknownKey stands for any number of further keys in a map.
const UnknownKey = "${...}"

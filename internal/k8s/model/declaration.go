// Package model holds the Kubernetes objects that an app declares, as the provider will send them.
// Typed resources, kubernetes_manifest, YAML and plans all give the same objects, so that whatever
// looks at several objects is written once.
package model

import (
	"github.com/kubesynth/kubesynth/internal/core/inspect"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
)

// Declaration is a resource, and what it has the provider send.
type Declaration struct {
	*inspect.Resource
	// Body is the whole object in the API's spelling, with apiVersion and kind. Each value leads back to
	// the one that the user wrote. A patch's body has only the parts that it sets.
	Body   *tree.Node
	Effect fields.Effect
	// Waits is set when the apply goes on only once the object's pods run, or the claim is bound.
	Waits bool
	// LeavesTokenToAccount is set for a typed workload that does not say whether its pods get a token. The provider
	// gives them one, where Kubernetes asks their account.
	LeavesTokenToAccount bool
	// Ignored has the names that lead to each field whose later changes Terraform leaves alone. No names stand for all fields.
	Ignored [][]string
}

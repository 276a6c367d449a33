// Package rules ties generated Kubernetes packages to the checks that kubesynth runs on them.
// Programs have no need to import it.
package rules

import (
	_ "github.com/kubesynth/kubesynth/internal/k8s/plugin" // It registers itself.
	"github.com/kubesynth/kubesynth/internal/k8s/rules"
)

// Kubernetes is the type of the blank field in every struct generated from hashicorp/kubernetes.
type Kubernetes struct{}

// RemedyFor says how to fill a required field. Only the runtime calls it.
func (Kubernetes) RemedyFor(subject, field string) string { return rules.RemedyFor(subject, field) }

// Package rules ties generated Kubernetes packages to the checks that kubesynth runs on them.
// Programs have no need to import it.
package rules

import (
	"github.com/kubesynth/kubesynth/internal/core/check"
	_ "github.com/kubesynth/kubesynth/internal/k8s/atsynth" // registers the rules between objects
	"github.com/kubesynth/kubesynth/internal/k8s/rules"
)

// Kubernetes is the type of the blank field in every struct generated from hashicorp/kubernetes.
type Kubernetes struct{}

// RulesFor returns the rules for one kind of block. Only the runtime calls it.
func (Kubernetes) RulesFor(subject string) []*check.Rule { return rules.For(subject) }

// RemedyFor says how to fill a required field. Only the runtime calls it.
func (Kubernetes) RemedyFor(subject, field string) string { return rules.RemedyFor(subject, field) }

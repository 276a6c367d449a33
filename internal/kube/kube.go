// Package kube hands the generator what the packages below it know about Kubernetes.
package kube

import (
	"strings"

	"github.com/kubesynth/kubesynth/internal/kube/facts"
	"github.com/kubesynth/kubesynth/internal/kube/families"
	"github.com/kubesynth/kubesynth/internal/profile"
)

// Source and Version name the provider from which the committed packages are generated.
const (
	Source  = "hashicorp/kubernetes"
	Version = "3.1.0"
)

// Profile returns the profile for any version of hashicorp/kubernetes, from any registry, and nil for other providers.
func Profile(source string) *profile.Profile {
	if !strings.HasSuffix("/"+strings.ToLower(source), "/"+Source) {
		return nil
	}
	return &profile.Profile{
		Subject:  families.Subject,
		Families: families.Packages,
		Describe: families.Describe,
		Facts:    facts.Of,
		RuleSet:  "github.com/kubesynth/kubesynth/kubernetes/rules.Kubernetes",
	}
}

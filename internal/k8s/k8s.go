// Package k8s hands the generator what the packages below it know about Kubernetes.
package k8s

import (
	"strings"

	"github.com/kubesynth/kubesynth/internal/gen/profile"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
)

// Source and Version name the provider from which the committed packages are generated.
const (
	Source  = "hashicorp/kubernetes"
	Version = "3.1.0"
)

// defaultsAtSynth takes the place of a default of the provider's that synth corrects or refuses. "" is no fixed one.
var defaultsAtSynth = map[[2]string]string{
	{"storage_class", "allow_volume_expansion"}: "false",
	{"rbac.Subject", "namespace"}:               "",
	{"podspec.SeccompProfile", "type"}:          "",
}

// Profile returns the profile for any version of hashicorp/kubernetes, from any registry, and nil for other providers.
func Profile(source string) *profile.Profile {
	if !strings.HasSuffix("/"+strings.ToLower(source), "/"+Source) {
		return nil
	}
	return &profile.Profile{
		Subject:  fields.Subject,
		Families: fields.Families,
		Describe: fields.Describe,
		Facts: func(subject, field string) profile.Facts {
			facts := fields.Facts(subject, field)
			if written, differs := defaultsAtSynth[[2]string{fields.Kind(subject), field}]; differs {
				facts.Default = written
			}
			if fields.Kind(subject) != "service.spec.port" || field != "target_port" { // Synth never leaves that one unset.
				facts.Updates = updateNote(subject, field)
			}
			return facts
		},
		// These speak of a Pod or of the API, and are untrue of a template or of the provider.
		Misleading:     []string{"Cannot be updated.", "This cannot be updated."},
		TakesAnyObject: fields.ManifestType,
		RuleSet:        "github.com/kubesynth/kubesynth/kubernetes/rules.Kubernetes",
	}
}

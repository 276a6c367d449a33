package plugin

import (
	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/check"
	"github.com/kubesynth/kubesynth/internal/k8s/apprules"
	"github.com/kubesynth/kubesynth/internal/k8s/guard"
	"github.com/kubesynth/kubesynth/internal/k8s/rules"
	"github.com/kubesynth/kubesynth/internal/k8s/updates"
)

// Rules is the one list of the Kubernetes rules, in the order of the docs.
func (kubernetes) Rules() []check.Section {
	return append(rules.Sections(),
		check.Section{Title: "Between objects", Rules: apprules.Rules()},
		check.Section{Title: "Custom resources", Rules: []*check.Rule{
			CustomDefinition, CustomVersion, CustomDeprecated, CustomMetadata, CustomField, CustomValue, CustomConversion, CustomProvider, CustomCEL, CustomUpdate,
		}},
		check.Section{Title: "Charts", Rules: []*check.Rule{UnstableChart, ReleaseChart}},
		check.Section{Title: "Package kube", Rules: []*check.Rule{KubeHandle, KubePort, KubeArgument, KubeTraffic}},
		check.Section{Title: "Moves", Rules: []*check.Rule{movedType}},
		check.Section{Title: "Guards", Rules: guard.Rules},
		check.Section{Title: "Changes, in `kubesynth check`", Rules: updates.Rules()},
	)
}

// The rules below are checked by packages that not every program compiles.

// These are checked by package custom.
var (
	CustomDefinition = &check.Rule{Name: "custom-definition", Summary: "A loaded CustomResourceDefinition passes the API server's validation."}
	CustomVersion    = &check.Rule{Name: "custom-version", Summary: "A custom resource has a version that its definition serves."}
	CustomDeprecated = &check.Rule{Name: "custom-deprecated", Severity: diag.Warning, Summary: "A custom resource's version is not deprecated."}
	CustomMetadata   = &check.Rule{Name: "custom-metadata", Summary: "A custom resource has valid metadata, and a namespace unless its kind is cluster-wide."}
	CustomField      = &check.Rule{Name: "custom-field", Summary: "A custom resource has only the fields that its schema declares or leaves open."}
	CustomValue      = &check.Rule{Name: "custom-value", Summary: "A custom resource, with its defaults, fits its schema: required fields, types, formats, bounds and list keys."}
	CustomConversion = &check.Rule{Name: "custom-conversion", Severity: diag.Warning,
		Summary: "A custom resource has no value that is valid only since Terraform converts it, such as `\"3\"` for a number."}
	CustomProvider = &check.Rule{Name: "custom-provider",
		Summary: "A custom resource has nothing that [the provider cannot send](yaml.md#what-the-provider-cannot-send), though kubectl can."}
	CustomCEL    = &check.Rule{Name: "custom-cel", Summary: "A custom resource passes the CEL rules of its schema."}
	CustomUpdate = &check.Rule{Name: "custom-update", Summary: "In `kubesynth check`, a change to a custom resource passes the CEL rules on `oldSelf`."}
)

// UnstableChart is checked by package manifest.
var UnstableChart = &check.Rule{
	Name:    "unstable-chart",
	Summary: "A chart renders a Secret the same each time, so that no apply overwrites a password. Of any other object it only warns.",
}

// ReleaseChart is checked there too.
var ReleaseChart = &check.Rule{
	Name: "release-chart", Mandatory: true,
	Summary: "Helm finds a release's chart, and renders it with its values. What only the cluster or a reference can decide is a warning.",
}

// These find what package kube cannot put into a config. The rules on configs find the rest.
var (
	KubeHandle   = &check.Rule{Name: "kube-handle", Mandatory: true, Summary: "A handle is not zero, and is used in the namespace and the stack that it is from."}
	KubePort     = &check.Rule{Name: "kube-port", Mandatory: true, Summary: "A port's name is that of exactly one port of the pod."}
	KubeArgument = &check.Rule{Name: "kube-argument", Mandatory: true, Summary: "An argument can be turned into Kubernetes fields, and agrees with the other calls on its object."}
	KubeTraffic  = &check.Rule{Name: "kube-traffic", Summary: "No limit on traffic cuts an Ingress's route, or a workload's way to an address that it is given."}
)

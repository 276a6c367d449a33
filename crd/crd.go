// Package crd is what the packages from "kubesynth generate crd" share: the types of the fields that
// every custom resource has, and the check of an object against its definition.
package crd

import (
	"github.com/kubesynth/kubesynth/kubernetes/manifest"
)

// IntOrString holds a whole number or text, such as 80 or "http", or a reference to either.
// The provider sends text that has only digits as a number.
type IntOrString any

// Quantity holds an amount such as "500m", "1Gi" or 2, or a reference to one.
type Quantity any

// These are the blocks of kubernetes_manifest, which each custom resource is to Terraform.
type (
	Wait                        = manifest.ManifestWait
	WaitCondition               = manifest.ManifestWaitCondition
	WaitOutputReference         = manifest.ManifestWaitOutputReference
	Timeouts                    = manifest.ManifestTimeouts
	TimeoutsOutputReference     = manifest.ManifestTimeoutsOutputReference
	FieldManager                = manifest.ManifestFieldManager
	FieldManagerOutputReference = manifest.ManifestFieldManagerOutputReference
)

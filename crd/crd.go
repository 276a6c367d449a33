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

// Wait says what an apply waits for. It is a block of kubernetes_manifest, which each custom resource is to Terraform.
type Wait = manifest.ManifestWait

// WaitCondition is one condition of the object's status to wait for.
type WaitCondition = manifest.ManifestWaitCondition

// WaitOutputReference reads and sets a resource's [Wait].
type WaitOutputReference = manifest.ManifestWaitOutputReference

// Timeouts limits how long an operation may take.
type Timeouts = manifest.ManifestTimeouts

// TimeoutsOutputReference reads and sets a resource's [Timeouts].
type TimeoutsOutputReference = manifest.ManifestTimeoutsOutputReference

// FieldManager names the manager for server-side apply, and may force conflicts.
type FieldManager = manifest.ManifestFieldManager

// FieldManagerOutputReference reads and sets a resource's [FieldManager].
type FieldManagerOutputReference = manifest.ManifestFieldManagerOutputReference

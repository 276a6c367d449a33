package kube

import (
	"github.com/aws/constructs-go/constructs/v10"

	"github.com/kubesynth/kubesynth/internal/core/bridge"
)

// StableAddresses makes the Kubernetes resources that are created in scope from now on take their
// Terraform address from their provider's alias, kind, namespace and name, as in
// kubernetes_deployment_v1.deployment_shop_web. Renaming or moving a construct within its stack then changes nothing.
//
// Each such resource gets a moved block from the address that its construct's path gives, so turning
// this on replaces nothing. Apply that edit by itself, before you move any construct.
//
// A resource keeps the address of its path if only Terraform knows its name or namespace, and if it
// changes an object that something else creates, as kubernetes_labels does. OverrideLogicalId still decides.
// The address is fixed when something first refers to the resource, and at the latest before aspects run.
func StableAddresses(scope constructs.IConstruct) { bridge.MakeAddressesStable(scope) }

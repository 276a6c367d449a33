package kube

import (
	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/internal/core/bridge/resolvable"
)

// SkipWaits makes an apply end without waiting for rollouts, Jobs, claims, load balancers and releases, those of
// generated resources in the same scope included. A cluster with no nodes needs that.
func (c *Cluster) SkipWaits() {
	c.mustExist("SkipWaits")
	resolvable.Serially(func() { cdktf.Aspects_Of(c.scope).Add(&waitSkipper{}) })
}

// waitSkipper has a size, since jsii tells objects apart by their address.
type waitSkipper struct{ _ byte }

func (*waitSkipper) Visit(node constructs.IConstruct) {
	switch resource := node.(type) {
	case interface{ SetWaitForRollout(*bool) }:
		resource.SetWaitForRollout(new(false))
	case interface{ SetWaitForCompletion(*bool) }:
		resource.SetWaitForCompletion(new(false))
	case interface{ SetWaitUntilBound(*bool) }:
		resource.SetWaitUntilBound(new(false))
	case interface{ SetWait(*bool) }: // A release.
		resource.SetWait(new(false))
	case interface{ SetWaitForLoadBalancer(*bool) }:
		resource.SetWaitForLoadBalancer(new(false))
	}
}

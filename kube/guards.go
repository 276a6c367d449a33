package kube

import (
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/internal/core/bridge"
	"github.com/kubesynth/kubesynth/internal/core/caller"
	"github.com/kubesynth/kubesynth/internal/core/inspect"
	"github.com/kubesynth/kubesynth/internal/k8s/guard"
	"github.com/kubesynth/kubesynth/internal/k8s/plugin"
)

// HoldsData guards a resource of any provider as a claim is guarded: Terraform refuses a plan that
// would delete or replace it. Claims, volumes, StatefulSets with claim templates, CRDs and custom
// resources that ask for storage need no call.
func HoldsData(resource cdktf.TerraformResource) {
	if isNil(resource) {
		stopAtNil("HoldsData", "resource", "Pass one that the program declares. An existing object has none, and needs no guard.")
	}
	addGuardSetting(fromCdktf(resource.CdktfStack), guard.HoldsData, func() string { return *resource.TerraformResourceType() + "." + *resource.FriendlyUniqueId() })
}

// AllowDataLoss lets a plan delete or replace one guarded object. The address is the one in the guard's
// message, such as "kubernetes_persistent_volume_claim_v1.data". With a key, it names one instance of
// a count or a for_each. Remove the call once every environment has deployed it.
func AllowDataLoss(stack cdktf.TerraformStack, address string) {
	addGuardSetting(stack, guard.AllowDataLoss, func() string { return address })
}

// Forget leaves an object in the cluster, and takes it out of Terraform's state. The address is the
// one that it had until it left the program. While the call stays, all of the app's namespaces are
// guarded, since the object would go with its own.
func Forget(stack cdktf.TerraformStack, address string) {
	addGuardSetting(stack, guard.Forget, func() string { return address })
}

func addGuardSetting(stack cdktf.TerraformStack, verb guard.Verb, address func() string) {
	if isNil(stack) {
		stopAtNil(string(verb), "stack", "Pass the stack that has the object, or had it.")
	}
	app, path := bridge.Locate(stack)
	app.Add(inspect.Setting{Scope: path, Value: guard.Call{Verb: verb, Address: address, At: caller.Position()}})
}

func stopAtNil(function, what, remedy string) {
	stop(plugin.KubeArgument.About(function, "has a nil "+what, remedy))
}

package kube

import (
	"cmp"

	"github.com/kubesynth/kubesynth/internal/k8s/plugin"
	"github.com/kubesynth/kubesynth/kubernetes/limitrangev1"
	"github.com/kubesynth/kubesynth/kubernetes/resourcequotav1"
)

// Quota limits what the namespace's pods may request together. Each container must then request
// those resources, by itself or through [Namespace.DefaultResources]. It declares the ResourceQuota "quota".
func (ns Namespace) Quota(requests Resources) Object[*resourcequotav1.ResourceQuotaV1Config, *resourcequotav1.ResourceQuotaV1] {
	defer lock()()
	t := ns.declare("Quota", "ResourceQuota", "quota")
	if requests == (Resources{}) {
		t.in("requests").refuse(plugin.KubeArgument, "", "is empty", "Set an amount, or remove the call.")
	}
	return create(t.object, resourcequotav1.NewResourceQuotaV1, &resourcequotav1.ResourceQuotaV1Config{
		Metadata: t.object.metadata(), Spec: &resourcequotav1.ResourceQuotaV1Spec{Hard: requests.build(t.to("Spec.Hard", "requests"), "requests.")},
	})
}

// DefaultResources gives requests and limits to each container of the namespace that lacks them, from its pod's next start on.
// A limit stands in for a request that is not given. It declares the LimitRange "defaults".
func (ns Namespace) DefaultResources(requests, limits Resources) Object[*limitrangev1.LimitRangeV1Config, *limitrangev1.LimitRangeV1] {
	defer lock()()
	t := ns.declare("DefaultResources", "LimitRange", "defaults")
	if requests == (Resources{}) && limits == (Resources{}) {
		t.in("requests").refuse(plugin.KubeArgument, "", "is empty, and so are the limits", "Set an amount, or remove the call.")
	}
	// The server would fill those in, and the provider would then keep them.
	requests = Resources{cmp.Or(requests.CPU, limits.CPU), cmp.Or(requests.Memory, limits.Memory), cmp.Or(requests.EphemeralStorage, limits.EphemeralStorage)}
	item := &limitrangev1.LimitRangeV1SpecLimit{
		Type: new("Container"), DefaultRequest: requests.build(t.to("Spec.Limit[0].DefaultRequest", "requests"), ""), Default: limits.build(t.to("Spec.Limit[0].Default", "limits"), ""),
	}
	ns.held.defaults = t.object
	return create(t.object, limitrangev1.NewLimitRangeV1, &limitrangev1.LimitRangeV1Config{
		Metadata: t.object.metadata(), Spec: &limitrangev1.LimitRangeV1Spec{Limit: []*limitrangev1.LimitRangeV1SpecLimit{item}},
	})
}

package mapping

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	networkingv1 "k8s.io/api/networking/v1"
)

func tidyService(service *corev1.Service, s *scene) {
	if spec := &service.Spec; s.exported && spec.ClusterIP != "" && spec.ClusterIP != corev1.ClusterIPNone {
		spec.ClusterIP, spec.ClusterIPs = "", nil
		s.droppedAssigned("spec.clusterIP")
	}
}

// adaptEndpointConditions writes what an unset condition counts as, where the provider would send false.
func adaptEndpointConditions(conditions *discoveryv1.EndpointConditions, _ *scene) {
	conditions.Ready = cmp.Or(conditions.Ready, new(true))
	conditions.Serving = cmp.Or(conditions.Serving, new(true))
	conditions.Terminating = cmp.Or(conditions.Terminating, new(false))
}

func adaptNetworkPolicy(policy *networkingv1.NetworkPolicy, _ *scene) {
	if spec := &policy.Spec; len(spec.PolicyTypes) == 0 {
		spec.PolicyTypes = []networkingv1.PolicyType{networkingv1.PolicyTypeIngress}
		if len(spec.Egress) > 0 {
			spec.PolicyTypes = append(spec.PolicyTypes, networkingv1.PolicyTypeEgress)
		}
	}
}

package mapping

import (
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
)

func tidyService(service *corev1.Service, m *mapper) {
	if spec := &service.Spec; m.exported && spec.ClusterIP != "" && spec.ClusterIP != corev1.ClusterIPNone {
		spec.ClusterIP, spec.ClusterIPs = "", nil
		m.droppedAssigned("spec.clusterIP")
	}
	if service.Spec.SessionAffinity != corev1.ServiceAffinityClientIP {
		service.Spec.SessionAffinityConfig = nil // As the server does.
	}
}

func adaptNetworkPolicy(policy *networkingv1.NetworkPolicy, _ *mapper) {
	if spec := &policy.Spec; len(spec.PolicyTypes) == 0 {
		spec.PolicyTypes = []networkingv1.PolicyType{networkingv1.PolicyTypeIngress}
		if len(spec.Egress) > 0 {
			spec.PolicyTypes = append(spec.PolicyTypes, networkingv1.PolicyTypeEgress)
		}
	}
}

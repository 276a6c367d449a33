package defaults

import (
	"github.com/kubesynth/kubesynth/kubernetes/ingressclassv1"
	"github.com/kubesynth/kubesynth/kubernetes/servicev1"
)

func service(config *servicev1.ServiceV1Config) {
	spec := in(config.Spec)
	switch valueOf(spec.Type, "ClusterIP") {
	case "NodePort", "LoadBalancer":
		unsetTo(&spec.ExternalTrafficPolicy, "Cluster")
		unsetTo(&spec.InternalTrafficPolicy, "Cluster")
	case "ClusterIP":
		if spec.ExternalIps != nil && len(*spec.ExternalIps) > 0 && !isExpression(spec.ExternalIps) {
			unsetTo(&spec.ExternalTrafficPolicy, "Cluster")
		}
		unsetTo(&spec.InternalTrafficPolicy, "Cluster")
	}
	if valueOf(spec.SessionAffinity, "None") == "ClientIP" {
		unsetTo(&inNew(&inNew(&spec.SessionAffinityConfig).ClientIp).TimeoutSeconds, 10800)
	}
}

func ingressClass(config *ingressclassv1.IngressClassV1Config) {
	for _, parameters := range inEach(in(config.Spec).Parameters) {
		unsetTo(&parameters.Scope, "Cluster")
	}
}

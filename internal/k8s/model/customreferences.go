package model

import (
	"cmp"
	"slices"
)

const (
	certManager = "cert-manager.io"
	gateways    = "gateway.networking.k8s.io"
	keda        = "keda.sh"
	monitoring  = "monitoring.coreos.com"
)

// The custom kinds that other packages ask for.
var (
	ClusterIssuer  = Kind{certManager, "ClusterIssuer"}
	HTTPRoute      = Kind{gateways, "HTTPRoute"}
	Issuer         = Kind{certManager, "Issuer"}
	PodMonitor     = Kind{monitoring, "PodMonitor"}
	ScaledObject   = Kind{keda, "ScaledObject"}
	ServiceMonitor = Kind{monitoring, "ServiceMonitor"}
)

var (
	gateway               = Kind{gateways, "Gateway"}
	gatewayClass          = Kind{gateways, "GatewayClass"}
	authentication        = Kind{keda, "TriggerAuthentication"}
	clusterAuthentication = Kind{keda, "ClusterTriggerAuthentication"}

	customClusterWide = []Kind{ClusterIssuer, gatewayClass, clusterAuthentication}
)

// customReferences is [references] for the common custom kinds. It leaves out the Secrets that they make,
// and those of cluster-wide ones, which lie in their controller's namespace.
func customReferences() map[Kind][]reference {
	backend := namesBy("name", RoutesTo, kindOr(Service)).in("namespace")
	route := slices.Concat(
		under("spec.parentRefs[].", namesBy("name", BelongsTo, kindOr(gateway)).in("namespace")),
		under("spec.rules[].backendRefs[].", backend), under("spec.rules[].filters[].requestMirror.backendRef.", backend))
	credentials := []reference{
		names("basicAuth.username.name", Uses, Secret), names("basicAuth.password.name", Uses, Secret),
		names("authorization.credentials.name", Uses, Secret), names("bearerTokenSecret.name", Uses, Secret), names("tlsConfig.keySecret.name", Uses, Secret),
	}
	monitors := func(kind Kind) reference {
		r := selects("spec.selector", Scrapes, kind)
		r.namespace = monitoredNamespace
		return r
	}
	triggers := namesBy("spec.triggers[].authenticationRef.name", Uses, kindOr(authentication))
	table := map[Kind][]reference{
		gateway: {
			names("spec.gatewayClassName", Uses, gatewayClass),
			namesBy("spec.listeners[].tls.certificateRefs[].name", Uses, kindOr(Secret)).in("namespace"),
		},

		{certManager, "Certificate"}: {namesBy("spec.issuerRef.name", Uses, kindOr(Issuer))},
		Issuer:                       {names("spec.ca.secretName", Uses, Secret)},

		ServiceMonitor: append(under("spec.endpoints[].", credentials...), monitors(Service)),
		PodMonitor:     append(under("spec.podMetricsEndpoints[].", credentials...), monitors(Workloads)),

		ScaledObject:        {namesBy("spec.scaleTargetRef.name", Scales, scaledKind), triggers},
		{keda, "ScaledJob"}: append(under("spec.jobTargetRef.template.spec.", podSpec()...), triggers),
		authentication:      {names("spec.secretTargetRef[].name", Uses, Secret), names("spec.configMapTargetRef[].name", Uses, ConfigMap)},
	}
	for _, protocol := range []string{"GRPC", "HTTP", "TCP", "TLS", "UDP"} {
		table[Kind{gateways, protocol + "Route"}] = route
	}
	return table
}

// kindOr reads a group and a kind that each have a default.
func kindOr(usual Kind) func(Value) Kind {
	return func(holder Value) Kind {
		group, kind := holder.Get("group"), holder.Get("kind")
		if group.IsUnknown() || kind.IsUnknown() {
			return Kind{}
		}
		if group.IsAbsent() || group.Text() == "" && usual.Group == certManager {
			return Kind{usual.Group, cmp.Or(kind.Text(), usual.Name)}
		}
		return Kind{group.Text(), cmp.Or(kind.Text(), usual.Name)}
	}
}

func scaledKind(target Value) Kind {
	if target.Get("apiVersion").IsAbsent() {
		return kindOr(Deployment)(target)
	}
	if kind := kindInVersion(target); !target.Get("kind").IsAbsent() {
		return kind
	}
	return Deployment
}

// monitoredNamespace returns [Any] for several.
func monitoredNamespace(spec Value) Name {
	switch named := slices.Collect(spec.Get("namespaceSelector.matchNames").Items()); {
	case spec.Get("namespaceSelector.any").Is("true") != No, len(named) > 1:
		return Any
	case len(named) == 1:
		return nameOf(named[0].Node)
	}
	return ""
}

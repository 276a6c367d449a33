package kube

import (
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/k8s/plugin"
	"github.com/kubesynth/kubesynth/internal/k8s/syntax"
	"github.com/kubesynth/kubesynth/internal/tokens"
	"github.com/kubesynth/kubesynth/kubernetes/manifest"
)

const gatewayGroup = "gateway.networking.k8s.io"

// Gateway is a handle to a Gateway of the Gateway API, or to one of its listeners.
type Gateway struct {
	object   *object
	listener string
}

// ExistingGateway returns a handle to a Gateway that something else creates, such as a custom resource of the app.
func (ns Namespace) ExistingGateway(name string) Gateway {
	defer lock()()
	return Gateway{object: ns.external("ExistingGateway", "Gateway", name)}
}

// Listener returns a handle for routes that only one listener serves, such as that for HTTPS.
func (g Gateway) Listener(name string) Gateway { return Gateway{g.object, name} }

// body is a part of a manifest.
type body = map[string]any

// HTTPRoute declares routes through a Gateway, whose definitions the cluster must have. Where a workload limits its traffic,
// it accepts the Gateway's namespace. If the Gateway's pods run elsewhere, allow that too.
//
// One HTTPRoute has the same paths for all its hosts. So each further host gets one of its own, named NAME-HOST, which takes
// the same labels and edits.
func (ns Namespace) HTTPRoute(name string, gateway Gateway, routes Routes) Object[*manifest.ManifestConfig, *manifest.Manifest] {
	defer lock()()
	first := ns.declare("HTTPRoute", "HTTPRoute", name)
	parent := body{"group": gatewayGroup, "kind": "Gateway", "name": standIn}
	if gateway.object == nil {
		first.in("gateway").refuse(plugin.KubeHandle, "", isZero, zeroRemedy)
	} else if parent["name"], parent["namespace"] = text(gateway.object.name), text(gateway.object.namespace.name); gateway.listener != "" {
		parent["sectionName"] = text(gateway.listener)
	}
	var byHost map[string][]route
	for _, r := range routes.read(first.in("Routes")) {
		if put(&byHost, r.host, append(byHost[r.host], r)); r.to != nil && gateway.object != nil {
			pods, through := r.to.of.pods, peer{namespace: gateway.object.namespace}
			pods.entrances = append(pods.entrances, flow{through, r.port.number, r.port.protocol, r.from.argument})
			through.maySend(flow{peer{pods: pods}, r.port.number, r.port.protocol, r.from.argument})
		}
	}
	if byHost == nil {
		first.in("Routes").refuse(plugin.KubeArgument, "", "is empty", "Add a route.")
		put(&byHost, "", nil)
	}
	hosts := sortedKeys(byHost)
	for _, host := range hosts[1:] {
		t := ns.declare("HTTPRoute", "HTTPRoute", name+"-"+strings.ReplaceAll(host, "*", "any"))
		t.object.leader = first.object
		first.object.followers = append(first.object.followers, createRoute(t, parent, host, byHost[host]).Resource())
	}
	return createRoute(first, parent, hosts[0], byHost[hosts[0]])
}

// createRoute spells out the definition's defaults, which a plain apply cannot take from the server.
func createRoute(t cursor, parent body, host string, routes []route) Object[*manifest.ManifestConfig, *manifest.Manifest] {
	const mostRules = 16
	t.maps(`Manifest["metadata"]["name"]=name`, `Manifest["spec"]=Routes`)
	var rules []any
	for i, r := range routes {
		t.to(`Manifest["spec"]["rules"]`+entry(i), "Routes"+entry(r.key))
		switch {
		case i == mostRules:
			r.from.refuse(plugin.KubeArgument, "", "is the 17th path of its host, and an HTTPRoute takes 16", "Move some to a second HTTPRoute.")
		case i == 0 && host != "" && !tokens.InString(host) && !isHost(host):
			r.from.refuse(plugin.KubeArgument, host, "is not a host's name", `Use lowercase letters, digits, "-" and ".", with no port, and at most "*." in front.`)
		}
		rules = append(rules, body{
			"matches":     []any{body{"path": body{"type": []string{"PathPrefix", "Exact", "RegularExpression"}[r.match], "value": text(r.path)}}},
			"backendRefs": []any{body{"group": "", "kind": "Service", "name": r.serviceName, "port": r.servicePort, "weight": 1}},
		})
	}
	o, spec := t.object, body{"parentRefs": []any{parent}, "rules": rules}
	if host != "" {
		spec["hostnames"] = []any{text(host)}
	}
	return create(o, manifest.NewManifest, &manifest.ManifestConfig{Manifest: body{
		"apiVersion": gatewayGroup + "/v1", "kind": o.kind, "metadata": body{"name": text(o.name), "namespace": o.namespace.nameReference()}, "spec": spec,
	}})
}

func isHost(host string) bool {
	return !slices.ContainsFunc(strings.Split(strings.TrimPrefix(host, "*."), "."), func(label string) bool { return !syntax.IsDNSLabel(label) })
}

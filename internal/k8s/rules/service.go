package rules

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kubesynth/kubesynth/internal/k8s/syntax"
)

const serviceSpec = "core.ServiceSpec"

var serviceRules = []*rule{
	refuse("service-ports", "A Service has ports unless it is headless or an ExternalName. They are in range, differ, and have names if there are several.",
		on(serviceSpec, checkBlock(servicePorts), unique("ports", "port", "protocol"), unique("ports", "nodePort", "protocol")),
		on("core.ServicePort", inRange("port", portNumbers), inRange("nodePort", numbers(0, 65535)), optional("name", dnsLabel),
			optional("targetPort", targetPort), optional("appProtocol", qualifiedName))),
	refuse("node-port-range", "A node port is in the default range, 30000 to 32767. Turn this off for a cluster with another `--service-node-port-range`.",
		on(serviceSpec, checkBlock(nodePortsInRange))),
	refuse("service-type", "A Service sets only the fields that its type takes.",
		validator("service.spec", inRange("health_check_node_port", portNumbers)),
		on(serviceSpec, checkBlock(fieldsSuitServiceType), inRange("healthCheckNodePort", portNumbers)),
		on(serviceSpec, checkBlock(balancerOnly))),
	refuse("service-addresses", "A Service's addresses and ranges are well formed, and its cluster IPs, IP families and family policy agree.",
		quirk("service.spec", valid("cluster_ip cluster_ips", clusterIP), valid("external_ips load_balancer_ip", ipAddress), valid("load_balancer_source_ranges", cidr)),
		on(serviceSpec, valid("clusterIP clusterIPs", looseClusterIP), valid("externalIPs", looseIPAddress), valid("loadBalancerSourceRanges", sourceRange)),
		on(serviceSpec, valid("externalIPs", routableIP), maxItems("clusterIPs ipFamilies", 2), checkField("ipFamilies", noRepeats),
			checkBlock(clusterIPsAgree), checkField("clusterIPs ipFamilies", singleStack))),
	refuse("session-affinity", "A client's session has a timeout, from 1 second to a day.",
		quirk("service.spec.session_affinity_config.client_ip", inRange("timeout_seconds", sessionSeconds)),
		on(serviceSpec, checkBlock(sessionTimeout)),
		quirk("service.spec", checkBlock(sessionTimeoutSet))),
}

var (
	// A target port of 0 stands for the Service's own port.
	targetPort = format{func(text string) bool {
		number, err := strconv.Atoi(text)
		return err == nil && number == 0 || portOrName.accepts(text)
	}, portOrName.problem, portOrName.remedy}
	externalName = format{func(name string) bool { return dnsName.accepts(strings.TrimSuffix(name, ".")) }, dnsName.problem, dnsName.remedy}
	clusterIP    = format{func(text string) bool { return text == "None" || ipAddress.accepts(text) },
		ipAddress.problem, `Use an address in the cluster's Service range, or "None" for a headless Service.`}
	looseClusterIP = format{func(text string) bool { return text == "None" || looseIPAddress.accepts(text) }, clusterIP.problem, clusterIP.remedy}
	sourceRange    = format{func(text string) bool { return looseCIDR.accepts(strings.TrimSpace(text)) }, cidr.problem, cidr.remedy}
	sessionSeconds = numbers(1, 86400)
)

func sessionTimeout(spec *node, r reporter) {
	if is(spec.Get("sessionAffinity"), "ClientIP") {
		r.inRange(spec.Get("sessionAffinityConfig", "clientIP", "timeoutSeconds"), sessionSeconds)
	}
}

func balancerOnly(spec *node, r reporter) {
	for _, value := range []*node{spec.Get("allocateLoadBalancerNodePorts"), spec.Get("loadBalancerClass")} {
		if value.IsKnown() && isNot(spec.Get("type"), "LoadBalancer") {
			r.report(value, `needs the {type} "LoadBalancer"`, "Use that type, or remove it.")
		}
	}
}

func servicePorts(spec *node, r reporter) {
	if isNot(spec.Get("type"), "ExternalName") && isNot(spec.Get("clusterIP"), "None") {
		r.demand(spec.At("ports"), "is required", `Add a port, or set {clusterIP} to "None".`)
	}
	if count, _ := spec.Get("ports").Len(); count > 1 {
		eachPortNamed(spec.Get("ports").Items(), r)
		r.unique(spec.Get("ports"), "name")
	}
}

func eachPortNamed(ports []*node, r reporter) {
	for _, port := range ports {
		r.demand(port.At("name"), "is required when there are several ports", "Give each port a name.")
	}
}

func nodePortsInRange(spec *node, r reporter) {
	nodePorts := numbers(30000, 32767)
	if is(spec.Get("type"), "NodePort", "LoadBalancer") {
		for _, port := range spec.Get("ports").Items() {
			r.inRange(port.Get("nodePort"), nodePorts)
		}
	}
	if is(spec.Get("type"), "LoadBalancer") && is(spec.Get("externalTrafficPolicy"), "Local") {
		r.inRange(spec.Get("healthCheckNodePort"), nodePorts)
	}
}

func fieldsSuitServiceType(spec *node, r reporter) {
	serviceType, trafficPolicy := spec.Get("type"), spec.Get("externalTrafficPolicy")
	isClusterIP := is(serviceType, "", "ClusterIP")
	if isClusterIP {
		for _, port := range spec.Get("ports").Items() {
			r.forbid(port.Get("nodePort"), `needs the {type} "NodePort" or "LoadBalancer"`, "Use one of those, or remove it.")
		}
	}
	if is(serviceType, "LoadBalancer") {
		r.optional(spec.Get("loadBalancerClass"), qualifiedName)
	} else if isNot(serviceType, "LoadBalancer") {
		r.forbid(spec.Get("loadBalancerSourceRanges"), `needs the {type} "LoadBalancer"`, "Use that type, or remove it.")
	}
	if is(serviceType, "NodePort", "LoadBalancer") && is(spec.Get("clusterIP"), "None") {
		r.report(spec.Get("clusterIP"), `needs the {type} "ClusterIP"`, "Remove it, or declare a second, headless Service.")
	}
	if is(serviceType, "ExternalName") {
		r.required(spec.At("externalName"), externalName)
		for _, field := range []string{"clusterIP", "clusterIPs", "ipFamilies", "ipFamilyPolicy"} {
			r.forbid(spec.Get(field), "cannot be set in an ExternalName Service", "Remove it.")
		}
	}
	if is(serviceType, "ExternalName") || isClusterIP && lacks(spec.Get("externalIPs")) {
		r.forbid(trafficPolicy, "is only for a Service that is reachable from outside", `Remove it, or use the {type} "NodePort" or "LoadBalancer".`)
	}
	if isNot(serviceType, "LoadBalancer") || isNot(trafficPolicy, "Local") {
		r.forbid(spec.Get("healthCheckNodePort"), `needs the {type} "LoadBalancer" and {externalTrafficPolicy} "Local"`, "Set those, or remove it.")
	}
}

func sessionTimeoutSet(spec *node, r reporter) {
	client := spec.Get("session_affinity_config", "client_ip")
	if is(spec.Get("session_affinity"), "ClientIP") && client.Get("timeout_seconds").IsAbsent() {
		r.demand(client.At("timeout_seconds"), "is required, since the provider sends 0 otherwise", "Set it; Kubernetes' default is 10800.")
	}
}

func noRepeats(list *node, r reporter) {
	for i, item := range list.Items() {
		if slices.ContainsFunc(list.Items()[:i], func(earlier *node) bool { return same(earlier, item, "") }) {
			r.report(item, "is in the list twice", "Remove one.")
		}
	}
}

func singleStack(list *node, r reporter) {
	if count, _ := list.Len(); count == 2 && is(list.Owner().Get("ipFamilyPolicy"), "", "SingleStack") {
		r.report(list, "has two items in a single-stack Service", `Keep one, or set {ipFamilyPolicy} to "PreferDualStack" or "RequireDualStack".`)
	}
}

// familyOf returns "IPv4" or "IPv6" for a known address, and otherwise "".
func familyOf(address *node) string {
	text, _ := address.Text()
	switch ip, ok := syntax.ParseIP(syntax.Loosely(text)); {
	case !ok:
		return ""
	case ip.Is4():
		return "IPv4"
	default:
		return "IPv6"
	}
}

func clusterIPsAgree(spec *node, r reporter) {
	primary, addresses := spec.Get("clusterIP"), spec.Get("clusterIPs").Items()
	if len(addresses) > 0 && addresses[0].IsKnown() && !primary.IsUnknown() && !same(primary, addresses[0], "") {
		r.report(addresses[0], "differs from {clusterIP}", "Set {clusterIP} to the first of {clusterIPs}.")
	}
	if len(addresses) == 2 && (contains(spec.Get("clusterIPs"), "None") || familyOf(addresses[0]) != "" && familyOf(addresses[0]) == familyOf(addresses[1])) {
		r.report(addresses[1], "cannot go with the first address", "List one address, or one of each IP family.")
	}
	for i, family := range spec.Get("ipFamilies").Items() {
		address := primary
		if i > 0 {
			if i >= len(addresses) {
				return
			}
			address = addresses[i]
		}
		if name, known := family.Text(); known && familyOf(address) != "" && familyOf(address) != name {
			r.report(family, "is not the family of "+address.Where(), "List the families in the order of the addresses.")
		}
	}
}

package rules

import (
	"net"
	"strconv"
	"strings"
)

const serviceSpec = "service.spec"

var serviceRules = []Rule{
	refuse("service-ports", "A Service has ports unless it is headless or an ExternalName. They are in range, differ, and have names if there are several.",
		on(serviceSpec,
			when(and(isNot("type", "ExternalName"), isNot("cluster_ip", "None")), demands("port", "is required", `Add a port, or set ClusterIp to "None".`)),
			namedPorts, unique("port", "port", tcpByDefault), unique("port", "node_port", tcpByDefault)),
		on("service.spec.port", portNumber("port"), inRange("node_port", 0, 65535), optional("name", dnsLabel),
			optional("target_port", targetPort), optional("app_protocol", qualifiedName))),
	refuse("node-port-range", "A node port is in the default range, 30000 to 32767. Turn this off for a cluster with another `--service-node-port-range`.",
		on(serviceSpec, when(is("type", "NodePort", "LoadBalancer"), each("port", unlessZero("node_port", 30000, 32767))),
			when(checksNodeHealth, unlessZero("health_check_node_port", 30000, 32767)))),
	refuse("service-type", "A Service sets only the fields that its type takes.",
		on(serviceSpec,
			when(isClusterIP, each("port", forbids("node_port", `needs the Type "NodePort" or "LoadBalancer"`, "Use one of those, or remove it."))),
			when(isNot("type", "LoadBalancer"), forbids("load_balancer_source_ranges", `needs the Type "LoadBalancer"`, "Use that type, or remove it.")),
			when(is("type", "LoadBalancer"), optional("load_balancer_class", qualifiedName)),
			when(and(is("type", "NodePort", "LoadBalancer"), is("cluster_ip", "None")),
				rejectAt("cluster_ip", `needs the Type "ClusterIP"`, "Remove it, or declare a second, headless Service.")),
			when(is("type", "ExternalName"), needed("external_name", externalName),
				forbids("cluster_ip cluster_ips ip_families ip_family_policy", "cannot be set in an ExternalName Service", "Remove it.")),
			when(or(is("type", "ExternalName"), and(isClusterIP, isUnset("external_ips"))),
				forbids("external_traffic_policy", "is only for a Service that is reachable from outside", `Remove it, or use the Type "NodePort" or "LoadBalancer".`)),
			when(or(isNot("type", "LoadBalancer"), isNot("external_traffic_policy", "Local")),
				forbids("health_check_node_port", `needs the Type "LoadBalancer" and ExternalTrafficPolicy "Local"`, "Set those, or remove it.")),
			portNumber("health_check_node_port"))),
	refuse("service-addresses", "A Service's addresses and ranges are well formed, and its cluster IPs, IP families and family policy agree.",
		on(serviceSpec, valid("cluster_ip cluster_ips", clusterIP), valid("external_ips load_balancer_ip", ipAddress), valid("external_ips", routableIP),
			valid("load_balancer_source_ranges", cidr), atMostItems("cluster_ips ip_families", 2), noRepeats("ip_families"), clusterIPsAgree,
			when(is("ip_family_policy", "", "SingleStack"), whole("cluster_ips ip_families", singleStack)))),
	refuse("session-affinity", "A client's session has a timeout, from 1 second to a day.",
		on("service.spec.session_affinity_config.client_ip", inRange("timeout_seconds", 1, 86400)),
		on(serviceSpec, when(is("session_affinity", "ClientIP"), whole("session_affinity_config.client_ip", when(isOmitted("timeout_seconds"),
			demands("timeout_seconds", "is required, since the provider sends 0 otherwise", "Set it; Kubernetes' default is 10800.")))))),
}

var (
	tcpByDefault     = key{"protocol", "TCP"}
	isClusterIP      = is("type", "", "ClusterIP")
	checksNodeHealth = and(is("type", "LoadBalancer"), is("external_traffic_policy", "Local"))

	// A target port of 0 stands for the Service's own port.
	targetPort = format{func(text string) bool {
		number, err := strconv.Atoi(text)
		return err == nil && number == 0 || portOrName.accepts(text)
	}, portOrName.problem, portOrName.remedy}
	externalName = format{func(name string) bool { return dnsName.accepts(strings.TrimSuffix(name, ".")) }, dnsName.problem, dnsName.remedy}
	clusterIP    = format{func(text string) bool { return text == "None" || ipAddress.accepts(text) },
		ipAddress.problem, `Use an address in the cluster's Service range, or "None" for a headless Service.`}

	eachPortNamed = each("port", demands("name", "is required when there are several ports", "Give each port a name."))
	portNamesOnce = unique("port", "name")
)

func namedPorts(owner *node, r reporter) {
	if count, _ := owner.Get("port").Len(); count > 1 {
		eachPortNamed(owner, r)
		portNamesOnce(owner, r)
	}
}

func singleStack(list *node, r reporter) {
	if count, _ := list.Len(); count == 2 {
		r.report(list, "has two items in a single-stack Service", `Keep one, or set IpFamilyPolicy to "PreferDualStack" or "RequireDualStack".`)
	}
}

// familyOf returns "IPv4" or "IPv6" for a known address, and otherwise "".
func familyOf(address *node) string {
	text, _ := address.Text()
	switch ip := net.ParseIP(text); {
	case ip == nil:
		return ""
	case ip.To4() != nil:
		return "IPv4"
	default:
		return "IPv6"
	}
}

func clusterIPsAgree(spec *node, r reporter) {
	primary, addresses := spec.Get("cluster_ip"), spec.Get("cluster_ips").Items()
	if len(addresses) > 0 && addresses[0].IsKnown() && !primary.IsUnknown() && !same(primary, addresses[0], "") {
		r.report(addresses[0], "differs from ClusterIp", "Set ClusterIp to the first of ClusterIps.")
	}
	if len(addresses) == 2 && (contains(spec.Get("cluster_ips"), "None") || familyOf(addresses[0]) != "" && familyOf(addresses[0]) == familyOf(addresses[1])) {
		r.report(addresses[1], "cannot go with the first address", "List one address, or one of each IP family.")
	}
	for i, family := range spec.Get("ip_families").Items() {
		address := primary
		if i > 0 {
			if i >= len(addresses) {
				return
			}
			address = addresses[i]
		}
		if name, known := family.Text(); known && familyOf(address) != "" && familyOf(address) != name {
			r.report(family, "is not the family of "+address.Path(), "List the families in the order of the addresses.")
		}
	}
}

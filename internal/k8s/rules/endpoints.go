package rules

import "github.com/kubesynth/kubesynth/internal/k8s/syntax"

var endpointRules = []*rule{
	refuse("endpoints", "A subset of Endpoints has routable addresses and valid ports, with names if there are several.",
		on("core.EndpointSubset", atLeastOne("addresses notReadyAddresses"), checkBlock(subsetPortsNamed)),
		on("core.EndpointAddress",
			valid("ip", looseIPAddress), valid("ip", routableIP), optional("hostname", dnsLabel), optional("nodeName", dnsName)),
		on("core.EndpointPort", inRange("port", portNumbers), optional("name", dnsLabel), optional("appProtocol", qualifiedName))),
	refuse("endpoint-slice", "An EndpointSlice's addresses are of its address type, and its ports and names are well formed.",
		on("discovery.EndpointSlice", unique("ports", "name"), checkBlock(addressesSuitType)),
		on("discovery.Endpoint", required("addresses"), maxItems("addresses", 100), valid("hostname", dnsLabel), optional("nodeName", dnsName)),
		quirk("endpoint_slice.port", valid("port", countText)),
		on("discovery.EndpointPort", optional("name", dnsLabel), optional("appProtocol", qualifiedName)),
		quirk("endpoint_slice.port", required("app_protocol")),
		on("discovery.EndpointSlice", checkBlock(oneUnnamedPort)),
		on("discovery.EndpointHints", unique("forZones forNodes", "name"), maxItems("forZones forNodes", 8)),
		on("discovery.ForZone", valid("name", labelValue)),
		on("discovery.ForNode", required("name", dnsName))),
}

var fullName = format{syntax.IsFullDomainName,
	"is not a fully qualified domain name", `Use a DNS name of at least two parts, such as "db.example.com".`}

// subsetPortsNamed allows for a typed resource's ports being a set, in which unknown blocks may turn out to be one.
func subsetPortsNamed(subset *node, r reporter) {
	ports := subset.Get("ports").Items()
	for _, port := range ports {
		if a, b := port.Get("port"), ports[0].Get("port"); differ(a, b) || len(ports) > 1 && !subset.Get("ports").HoldsUnknown() {
			eachPortNamed(ports, r)
			return
		}
	}
}

func oneUnnamedPort(slice *node, r reporter) {
	unnamed := 0
	for _, port := range slice.Get("ports").Items() {
		if lacks(port.Get("name")) {
			if unnamed++; unnamed > 1 {
				r.report(port, "is a second port without a name", "Give each port a name.")
			}
		}
	}
}

func addressesSuitType(slice *node, r reporter) {
	wanted, _ := slice.Get("addressType").Text()
	for _, endpoint := range slice.Get("endpoints").Items() {
		for _, address := range endpoint.Get("addresses").Items() {
			if wanted == "FQDN" {
				r.valid(address, fullName)
			}
			if wanted != "IPv4" && wanted != "IPv6" {
				continue
			}
			if address.IsKnown() && familyOf(address) != wanted {
				r.report(address, "is not an "+wanted+" address", "Use an address of the slice's {addressType}.")
			}
			r.valid(address, routableIP)
		}
	}
}

package rules

import "github.com/kubesynth/kubesynth/internal/k8s/syntax"

var endpointRules = []rule{
	refuse("endpoints", "A subset of Endpoints has routable addresses and valid ports, with names if there are several.",
		on("endpoints.subset", atLeastOne("address not_ready_address"), checkBlock(subsetPortsNamed)),
		on("endpoints.subset.address endpoints.subset.not_ready_address",
			valid("ip", looseIPAddress), valid("ip", routableIP), optional("hostname", dnsLabel), optional("node_name", dnsName)),
		on("endpoints.subset.port", inRange("port", portNumbers), optional("name", dnsLabel), optional("appProtocol", qualifiedName))),
	refuse("endpoint-slice", "An EndpointSlice's addresses are of its address type, and its ports and names are well formed.",
		on("endpoint_slice", unique("port", "name"), checkBlock(addressesSuitType)),
		on("endpoint_slice.endpoint", required("addresses"), maxItems("addresses", 100), valid("hostname", dnsLabel), optional("node_name", dnsName)),
		inTyped("endpoint_slice.port", valid("port", countText)),
		on("endpoint_slice.port", optional("name", dnsLabel), optional("app_protocol", qualifiedName)),
		inTyped("endpoint_slice.port", required("app_protocol")),
		inManifest("endpoint_slice", checkBlock(oneUnnamedPort)),
		inManifest("discovery.EndpointHints", unique("forZones forNodes", "name"), maxItems("forZones forNodes", 8)),
		inManifest("discovery.ForZone", valid("name", labelValue)),
		inManifest("discovery.ForNode", required("name", dnsName))),
}

var fullName = format{syntax.IsFullDomainName,
	"is not a fully qualified domain name", `Use a DNS name of at least two parts, such as "db.example.com".`}

// subsetPortsNamed allows for the ports being a set, in which equal blocks are one.
func subsetPortsNamed(subset *node, r reporter) {
	ports := subset.Get("port").Items()
	for _, port := range ports {
		if a, b := port.Get("port"), ports[0].Get("port"); differ(a, b) || r.manifest && len(ports) > 1 {
			eachPortNamed(ports, r)
			return
		}
	}
}

func oneUnnamedPort(slice *node, r reporter) {
	unnamed := 0
	for _, port := range slice.Get("port").Items() {
		if lacks(port.Get("name")) {
			if unnamed++; unnamed > 1 {
				r.report(port, "is a second port without a name", "Give each port a name.")
			}
		}
	}
}

func addressesSuitType(slice *node, r reporter) {
	wanted, _ := slice.Get("address_type").Text()
	for _, endpoint := range slice.Get("endpoint").Items() {
		for _, address := range endpoint.Get("addresses").Items() {
			if wanted == "FQDN" {
				r.valid(address, fullName)
			}
			if wanted != "IPv4" && wanted != "IPv6" {
				continue
			}
			if text, known := address.Text(); known && (familyOf(address) != wanted || !r.manifest && !ipAddress.accepts(text)) {
				r.report(address, "is not an "+wanted+" address", "Use an address of the slice's AddressType.")
			}
			r.valid(address, routableIP)
		}
	}
}
